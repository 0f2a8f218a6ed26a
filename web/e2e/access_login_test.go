package e2e_test

import (
	"net/http"
	"regexp"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/web/webtest"
)

const chosen = "a password of my own"

func accessStart(t *testing.T) (site *webtest.Site, admin, supervisor *webtest.Client) {
	t.Helper()
	t.Parallel()
	site = webtest.Start(t)
	return site, site.SignIn(access.Admin), site.SignIn(access.Supervisor)
}

// approve presses Approve on the review that a request led to.
func approve(reviewer *webtest.Client, asked *webtest.Page) *webtest.Page {
	return reviewer.Get(asked.Expect("Sent for review").URL.Path).Submit("Approve", nil)
}

func signIn(site *webtest.Site, login, password, code string) *webtest.Page {
	return site.Visitor().Get("/login").Submit("Sign in", webtest.Fields{"login": login, "password": password, "code": code})
}

func signedOut(client *webtest.Client) bool { return client.Get("/me").URL.Path == "/login" }

func findOnPage(t *testing.T, page *webtest.Page, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(page.Text())
	require.NotNil(t, match, page.Text())
	return match[1]
}

func execSQL(t *testing.T, site *webtest.Site, sql string) {
	t.Helper()
	_, err := site.DB.Pool.Exec(t.Context(), sql)
	require.NoError(t, err)
}

func TestNobodyMakesTheirOwnSecondPerson(t *testing.T) {
	site, admin, supervisor := accessStart(t)
	asked := admin.Get("/staff/new").Submit("Send for review", webtest.Fields{"login": "Second", "role": "supervisor", "reason": "new post"})
	path := asked.URL.Path
	assert.Equal(t, http.StatusForbidden, admin.Post(path+"/approve", map[string][]string{"_key": {"own"}}).Status)
	approve(supervisor, asked).Expect("Approved")

	first := findOnPage(t, admin.Get(path), `first half of the first password is (\w{8})`)
	second := findOnPage(t, supervisor.Get(path), `second half of the first password is (\w{8})`)
	assert.NotContains(t, admin.Get(path).Body, second)
	assert.NotContains(t, supervisor.Get(path).Body, first)
	assert.NotContains(t, site.SignIn(access.Auditor).Get(path).Text(), "half of the first password is")
	signIn(site, "second", first, "").Expect("password is wrong")

	newcomer := site.SignInAs("second", first+second)
	form := newcomer.Get("/accounts").Expect("Choose a password of your own")
	form.Submit("Change the password", webtest.Fields{"current_password": first + second, "password": chosen, "password_again": chosen}).Expect("Sign in with the new one")
	site.SignInAs("second", chosen).Get("/accounts").Expect("张三")
	assert.NotContains(t, admin.Get(path).Body, first)

	// A reset takes two others, and changes nothing until then.
	reset := admin.Get("/staff/logins/second/reset").Submit("Send for review", webtest.Fields{"reason": "forgotten"})
	owner := site.SignInAs("second", chosen)
	approve(owner, reset).Expect("your own login")
	approve(supervisor, reset).Expect("Approved")
	assert.True(t, signedOut(owner))
	signIn(site, "second", chosen, "").Expect("password is wrong")
	admin.Get("/staff/logins/"+site.Login(access.Admin)+"/role").Submit("Send for review", webtest.Fields{"role": "supervisor", "reason": "mine"}).Expect("your own login")
}

func TestAnEndedSessionStaysEndedThoughARequestWritesItBack(t *testing.T) {
	site, admin, supervisor := accessStart(t)
	for login, end := range map[string]func(*webtest.Client){
		"moved": func(*webtest.Client) {
			approve(supervisor, admin.Get("/staff/logins/moved/role").Submit("Send for review", webtest.Fields{"role": "auditor", "reason": "moved"}))
		},
		"gone": func(*webtest.Client) {
			admin.Get("/staff/logins/gone/disable").Submit("Disable the login", webtest.Fields{"reason": "left"})
			signIn(site, "gone", webtest.Password, "").Expect("password is wrong")
		},
		"changed": func(*webtest.Client) {
			site.SignInAs("changed", webtest.Password).Get("/me/password").
				Submit("Change the password", webtest.Fields{"current_password": webtest.Password, "password": chosen, "password_again": chosen})
		},
		"out": func(own *webtest.Client) { own.Get("/").Submit("Sign out", nil) },
	} {
		site.AddUser(login, access.Clerk)
		own := site.SignInAs(login, webtest.Password)
		home := own.Get("/").URL
		cookies := own.HTTP.Jar.Cookies(home)
		require.False(t, signedOut(own))
		execSQL(t, site, `create table in_flight as select * from sessions`)
		end(own)
		execSQL(t, site, `insert into sessions select * from in_flight on conflict (token) do update set data = excluded.data; drop table in_flight`)
		own.HTTP.Jar.SetCookies(home, cookies)
		assert.True(t, signedOut(own), login)
	}
}

func TestAnIdleSessionExpires(t *testing.T) {
	site, admin, _ := accessStart(t)
	assert.True(t, webtest.Value[bool](site, `select bool_and(expiry between now() + '20 minutes' and now() + '30 minutes') from sessions`))
	execSQL(t, site, `update sessions set expiry = expiry - interval '15 minutes'`)
	require.False(t, signedOut(admin))
	execSQL(t, site, `update sessions set expiry = expiry - interval '20 minutes'`)
	require.False(t, signedOut(admin), "using it began the half hour again")
	execSQL(t, site, `update sessions set expiry = expiry - interval '31 minutes'`)
	assert.True(t, signedOut(admin))
}

func TestARoleCanBeMadeToUseAnAuthenticator(t *testing.T) {
	site, admin, supervisor := accessStart(t)
	clerk, login := site.SignIn(access.Clerk), site.Login(access.Clerk)
	approve(supervisor, changeSettings(admin, "/settings/sign-in", webtest.Fields{"authenticator_roles": "clerk"}))

	form := clerk.Get("/accounts").Expect("Scan this")
	secret, now := findOnPage(t, form, `([A-Z2-7]{32})`), time.Now()
	code := func(steps int) string {
		made, err := totp.GenerateCode(secret, now.Add(time.Duration(steps)*30*time.Second))
		require.NoError(t, err)
		return made
	}
	form.Submit("Set up the authenticator", webtest.Fields{"code": code(-10), "current_password": webtest.Password}).Expect("code is wrong").
		Submit("Set up the authenticator", webtest.Fields{"code": code(0), "current_password": webtest.Password}).Expect("Authenticator set up")
	clerk.Get("/accounts").Expect("张三")
	assert.NotContains(t, clerk.Get("/me/authenticator").Body, secret)

	signIn(site, login, webtest.Password, "").Expect("Enter the code")
	signIn(site, login, webtest.Password, code(0)).Expect("has been used")
	assert.Equal(t, "/", signIn(site, login, webtest.Password, code(1)).URL.Path)
	signIn(site, login, webtest.Password, code(1)).Expect("has been used")

	require.Zero(t, site.RunWithInput(chosen, "user", "reset", login, "--authenticator").Status)
	assert.True(t, signedOut(clerk))
	assert.Equal(t, "/me/password", signIn(site, login, chosen, "").URL.Path)
	assert.Equal(t, 2, site.RunWithInput(chosen, "user", "reset", "nobody").Status)
}

func TestTheTrailHasSignInsRefusalsAndExports(t *testing.T) {
	site, admin, supervisor := accessStart(t)
	signIn(site, site.Login(access.Admin), "a wrong password", "")
	admin.Get("/accounts")
	supervisor.Get("/accounts?export=csv")

	auditor := site.SignIn(access.Auditor)
	auditor.Get("/audit?action=sign-ins").Expect("Signed in from", "Sign-in refused")
	auditor.Get("/audit?action=exports").Expect("Downloaded")
	own := auditor.Get("/audit?action=refusals&actor=" + site.Login(access.Admin)).Expect("Refused at /accounts")
	assert.NotContains(t, own.Text(), "Sign-in refused")
	assert.NotContains(t, auditor.Get("/audit?record="+webtest.Zhang).Expect("Account: "+webtest.Zhang).Text(), "Signed in")
	auditor.Get("/audit?to=2020-01-01").Expect("No record matches")
	assert.Contains(t, auditor.Get("/audit?from=2020-01-01&export=csv").Body, "access.refused")

	for range 50 {
		admin.Get("/audit")
	}
	auditor.Get("/audit?action=refusals").Follow("Next page").Expect("Refused at /accounts")
	assert.NotContains(t, auditor.Get("/audit").Text(), "Changed outside Bursar")
	execSQL(t, site, `alter table audit_records disable trigger append_only; update audit_records set actor = 'staff:other' where action = 'export.downloaded'`)
	auditor.Get("/audit?action=exports").Expect("Changed outside Bursar")
}
