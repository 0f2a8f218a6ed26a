package web_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/web/webtest"
)

func TestTheDemoServesItsLoginsAndStartsAfresh(t *testing.T) {
	t.Parallel()
	site, realSite := webtest.Blank(t), webtest.NewFrom(t, offlineSite)
	site.Env["DATABASE_URL"] = realSite.Env["DATABASE_URL"]
	before := contents(realSite)
	var report struct {
		Logins []struct{ Login, Password string }
	}
	stop := site.Background(&report, "demo")
	require.Equal(t, before, contents(realSite), "the demo ignores DATABASE_URL")
	delete(site.Env, "DATABASE_URL")

	require.Len(t, report.Logins, len(access.Roles))
	for _, login := range report.Logins {
		site.SignInAs(login.Login, login.Password).Get("/").Expect("示例监狱")
	}
	site.MustRun("verify")
	require.Contains(t, site.Run("demo").Err, "another command is using")
	refused(t, site.Run("init", site.File("site.yaml", offlineSite)), "belongs to the demo")
	addGuest := func() int {
		return site.RunWithInput(webtest.Password, "user", "add", "guest", "--role", "auditor", "--institution", "DEMO").Status
	}
	require.Zero(t, addGuest())
	stop()

	site.Background(nil, "demo")
	require.Zero(t, addGuest(), "the last run's login is gone")
}

func TestTheDemoKeepsToItself(t *testing.T) {
	t.Parallel()
	site := webtest.NewFrom(t, offlineSite)
	refused(t, site.Run("demo"), "holds a real site")
	site.MustRun("verify")

	for _, listen := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		blank := webtest.Blank(t)
		blank.Env["BURSAR_LISTEN"] = listen
		refused(t, blank.Run("demo"), "only on loopback")
		require.NoDirExists(t, blank.Env["BURSAR_DATA"])
	}
}
