package sitepages

import (
	"net/http"

	"golang.org/x/sync/semaphore"

	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/handlers/page"
	"bursar/views/i18n"
	"bursar/views/ui"
)

// maxSigningIn keeps a flood of sign-ins from using up the database connections of staff at work.
const maxSigningIn = 4

// RegisterLogin adds only what signs staff in and out.
func RegisterLogin(router *page.Router) {
	slots := semaphore.NewWeighted(maxSigningIn)
	router.Public("/login", func(r *page.Request) error { return signIn(router, slots, r) }, http.MethodGet, http.MethodPost)
	router.Handle("/logout", access.UseOwnLogin, signOut, http.MethodPost).Always()
	router.Public("/language", setLanguage, http.MethodGet)
	router.Get(page.OwnLoginPath, access.UseOwnLogin, showOwnLogin)
	router.Form(page.PasswordPath, access.UseOwnLogin, changePassword).Always().AsksPassword()
	router.Form(page.AuthenticatorPath, access.UseOwnLogin, addAuthenticator).Always().AsksPassword()
	router.Form(page.AuthenticatorPath+"/remove", access.UseOwnLogin, removeAuthenticator).Always().AsksPassword()
}

func signIn(router *page.Router, slots *semaphore.Weighted, r *page.Request) error {
	var given admindb.Credentials
	form := ui.Form{
		Action: ui.Href("/login", "next", r.Query("next")),
		Submit: "Sign in",
		Fields: ui.Fields{
			ui.TextField("login", "Login", &given.Login).Autocomplete("username").Focused(),
			ui.PasswordField("password", "Password", &given.Password).Autocomplete("current-password"),
			authenticatorCodeField(&given.Code).Optional().Hint("Only if you have set up an authenticator app."),
		},
	}
	if r.Echo.Request().Method == http.MethodGet {
		return r.Render(http.StatusOK, ui.DoorForm("Sign in", form))
	}
	posted, err := r.Posted()
	if err != nil {
		return err
	}
	if !form.Fields.Read(posted.Values) {
		return r.Render(http.StatusUnprocessableEntity, ui.DoorForm("Sign in", form))
	}
	if err := slots.Acquire(r.Context(), 1); err != nil {
		return err
	}
	member, err := func() (access.Member, error) {
		defer slots.Release(1)
		return admindb.SignIn(r.Context(), router.DB, given, r.Echo.RealIP())
	}()
	if refusal, ok := fault.As(err); ok {
		form.Problem = refusal.Message
		return r.Render(page.Status(refusal), ui.DoorForm("Sign in", form))
	}
	if err != nil {
		return err
	}
	if err := r.SignIn(member); err != nil {
		return err
	}
	return r.Redirect(r.Query("next"))
}

func signOut(r *page.Request) error {
	if err := r.SignOut(); err != nil {
		return err
	}
	return r.Redirect("/login")
}

func setLanguage(r *page.Request) error {
	r.SetLanguage(i18n.Match(r.Query("to")))
	return r.Redirect(r.Query("next"))
}
