package page

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/alexedwards/scs/pgxstore"
	"github.com/alexedwards/scs/v2"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/handlers/front"
	"bursar/views/i18n"
	"bursar/views/ui"
)

const (
	sessionCookie   = "bursar_session"
	sessionLifetime = access.SessionLife
	sessionIdle     = 30 * time.Minute
	maxDraftBytes   = 32 << 10
)

// What a session holds.
const (
	keyLogin      = "login"
	keyGeneration = "generation"
	keyProof      = "proof"
	keyFlash      = "flash"
	keyDraft      = "draft"
	keyDraftURL   = "draft_url"
)

func newSessions(config Config) *scs.SessionManager {
	sessions := scs.New()
	sessions.Store = pgxstore.NewWithCleanupInterval(config.DB.Pool, 0) // admindb.SignIn clears expired ones
	sessions.HashTokenInStore = true
	sessions.Lifetime, sessions.IdleTimeout = sessionLifetime, sessionIdle
	sessions.Cookie.Name, sessions.Cookie.Secure, sessions.Cookie.Persist = sessionCookie, config.Secure, false
	return sessions
}

// servePoll reads the session and does not save it, so that a page left open does not put off its end.
func (router *Router) servePoll(w http.ResponseWriter, r *http.Request) {
	var token string
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		token = cookie.Value
	}
	ctx, err := router.sessions.Load(r.Context(), token)
	if err != nil {
		router.sessionFailed(w, r, err)
		return
	}
	router.echo.ServeHTTP(w, r.WithContext(ctx))
}

func (router *Router) sessionFailed(w http.ResponseWriter, r *http.Request, err error) {
	if front.SayOutage(w, r, languageOf(r), err) {
		return
	}
	if r.Context().Err() == nil {
		router.Log.Error("session failed", "error", err)
	}
	ctx := i18n.With(r.Context(), languageOf(r))
	http.Error(w, i18n.T(ctx, "The database does not answer. Try again in a moment."), http.StatusServiceUnavailable)
}

// proof ties a session to its token with the keys, so that one written straight
// into the database signs nobody in.
func (r *Request) proof() ref.ID {
	ctx, sessions := r.Context(), r.router.sessions
	return r.router.DB.Keys.ID("session", sessions.Token(ctx), sessions.GetString(ctx, keyLogin), strconv.Itoa(sessions.GetInt(ctx, keyGeneration)))
}

// SessionSecret returns 32 bytes that stay the same throughout this session, and are stored nowhere.
func (r *Request) SessionSecret(purpose string) []byte {
	return r.router.DB.Keys.Secret("session/" + purpose + "/" + r.router.sessions.Token(r.Context()))
}

// resumeSession finds who is signed in. Their role and state are read afresh each time.
func (r *Request) resumeSession() error {
	ctx, sessions := r.Context(), r.router.sessions
	login := sessions.GetString(ctx, keyLogin)
	if login == "" || sessions.GetString(ctx, keyProof) != r.proof().String() {
		return nil
	}
	member, err := db.Read(ctx, r.router.DB, access.System(0), func(tx *db.Tx) (access.Member, error) {
		r.setContext(i18n.WithZone(ctx, tx.Zone))
		member, err := admindb.ResumeSession(ctx, tx, admindb.Session{ID: r.proof(), Login: login, Generation: sessions.GetInt(ctx, keyGeneration)})
		if err != nil {
			return member, err
		}
		names, err := admindb.StaffNames(ctx, tx, member.Institution)
		r.setContext(ui.WithNames(r.Context(), names))
		return member, err
	})
	if errors.Is(err, db.ErrNotFound) {
		sessions.Remove(ctx, keyLogin)
		return nil
	}
	if err == nil {
		r.Actor, r.member = member.Actor(), member
	}
	return err
}

// SignIn starts the member's session, under a new token.
func (r *Request) SignIn(member access.Member) error {
	ctx, sessions := r.Context(), r.router.sessions
	if err := sessions.RenewToken(ctx); err != nil {
		return err
	}
	sessions.Put(ctx, keyLogin, member.Login)
	sessions.Put(ctx, keyGeneration, member.Generation)
	sessions.Put(ctx, keyProof, r.proof().String())
	return nil
}

// SignOut ends the session.
func (r *Request) SignOut() error {
	ctx := r.Context()
	if err := r.router.DB.Write(ctx, r.Actor, func(tx *db.Tx) error { return admindb.SignOut(ctx, tx, r.proof()) }); err != nil {
		return err
	}
	return r.router.sessions.Destroy(ctx)
}

// askToSignIn sends the browser to the sign-in page, and from there back to this one.
func (r *Request) askToSignIn() error {
	if r.fromHTMX() {
		return r.Echo.NoContent(http.StatusUnauthorized) // app.js says so, and leaves the page as it is
	}
	var next string
	if r.shell.URL != "/" && (r.Echo.Request().Method == http.MethodGet || r.keepDraft()) {
		next = r.shell.URL
	}
	return r.Redirect(ui.Href("/login", "next", next))
}

// keepDraft saves what was typed into a form whose session has ended, if it can.
func (r *Request) keepDraft() bool {
	request := r.Echo.Request()
	if _, err := r.Echo.Cookie(sessionCookie); err != nil || !r.route.isForm {
		return false
	}
	request.Body = http.MaxBytesReader(nil, request.Body, maxDraftBytes)
	if request.ParseForm() != nil || len(request.PostForm) == 0 {
		return true // too much, or a file: they get the empty form
	}
	for name := range request.PostForm {
		if strings.Contains(name, "password") {
			request.PostForm.Del(name)
		}
	}
	r.router.sessions.Put(r.Context(), keyDraftURL, r.shell.URL)
	r.router.sessions.Put(r.Context(), keyDraft, request.PostForm.Encode())
	r.Flash(ui.Notice{
		Tone: ui.Warn, Title: phrase.Say("Your sign-in has expired."),
		Detail: phrase.Say("The form was not sent. Sign in, and what you typed will be there."),
	})
	return true
}

// takeDraft returns what keepDraft saved for this page, if anything.
func (r *Request) takeDraft() url.Values {
	ctx, sessions := r.Context(), r.router.sessions
	if sessions.GetString(ctx, keyDraftURL) != r.shell.URL {
		return nil
	}
	sessions.Remove(ctx, keyDraftURL)
	draft, _ := url.ParseQuery(sessions.PopString(ctx, keyDraft)) // keepDraft encoded it
	return draft
}

// Flash shows a notice once, on the next page.
func (r *Request) Flash(notice ui.Notice) {
	encoded, _ := json.Marshal(notice) // it has only strings, numbers and flags
	r.router.sessions.Put(r.Context(), keyFlash, encoded)
}

func (r *Request) takeFlash() (notice ui.Notice) {
	if json.Unmarshal(r.router.sessions.PopBytes(r.Context(), keyFlash), &notice) != nil {
		return ui.Notice{}
	}
	return notice
}
