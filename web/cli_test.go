package web_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db/dbtest"
	"bursar/domain/access"
	"bursar/web/webtest"
)

// refused requires the status for bad input, and a message with the cause.
func refused(t *testing.T, result webtest.Result, cause string) {
	t.Helper()
	require.Equal(t, 2, result.Status, "%s%s", result.Out, result.Err)
	require.Contains(t, result.Err, cause)
}

func TestHelpAndVersionNeedNoSite(t *testing.T) {
	t.Parallel()
	site := webtest.Blank(t)
	require.Regexp(t, `(?s)demo.*init.*DATABASE_URL.*Exit status`, site.MustRun("--help"))
	require.Contains(t, site.MustRun("user", "add", "--help"), "--role=ROLE")
	require.Regexp(t, `^bursar \S+ \(go`, site.MustRun("--version"))
	require.NoDirExists(t, site.Env["BURSAR_DATA"])
}

func TestBadUsageChangesNothing(t *testing.T) {
	t.Parallel()
	site := webtest.Blank(t)
	for command, cause := range map[string]string{
		"":                           "Usage:",
		"serv":                       "did you mean",
		"init":                       "SITE.yaml",
		"init missing.yaml":          "missing.yaml: no such file",
		"init .":                     "is a directory",
		"user add zhang":             "--role",
		"user add zhang --role boss": `"auditor"`,
		"serve":                      `Run "bursar init`,
	} {
		result := site.Run(strings.Fields(command)...)
		refused(t, result, cause)
		require.Empty(t, result.Out, command)
	}
	require.NoDirExists(t, site.Env["BURSAR_DATA"])
}

func TestAFailureIsOneJSONValueToo(t *testing.T) {
	t.Parallel()
	site := webtest.Blank(t)
	require.Regexp(t, `^\{"error":\{"code":"not_set_up","message":".+"\}\}\n$`, site.Run("serve", "--json").Out)
	require.Regexp(t, `^\{"error":\{"code":"bad_input","message":".+"\}\}\n$`, site.Run("init", "--json").Out)
}

func TestBadVariablesAreNamed(t *testing.T) {
	t.Parallel()
	for name, value := range map[string]string{"BURSAR_LISTEN": "8080", "BURSAR_PUBLIC_URL": "bursar.example"} {
		site := webtest.Blank(t)
		site.Env[name] = value
		refused(t, site.Run("serve"), name)
	}
}

func TestAMissingDatabaseIsAFailureThatKeepsThePasswordQuiet(t *testing.T) {
	t.Parallel()
	site := webtest.Blank(t)
	site.Env["DATABASE_URL"] = "postgres://bursar:hush-hush@/books?host=" + t.TempDir()
	result := site.Run("serve")
	require.Equal(t, 1, result.Status)
	require.Contains(t, result.Err, "connect to the database")
	require.NotContains(t, result.Err, "hush-hush")
}

func TestUserAdd(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	add := func(input string, args ...string) webtest.Result {
		return site.RunWithInput(input, append([]string{"user", "add", "--role", "clerk"}, args...)...)
	}
	refused(t, add("", "clerk1"), "standard input")
	refused(t, add("short\n", "clerk1"), "at least")
	refused(t, add(webtest.Password, "clerk1", "--institution", "T02"), "must be one of T01")
	require.Zero(t, webtest.Value[int](site, `select count(*) from staff`))

	require.JSONEq(t, `{"login": "clerk1", "role": "clerk"}`, add(webtest.Password+"\r\n", "clerk1", "--json").Out)
	refused(t, add("another "+webtest.Password, "clerk1"), "taken")
	site.SignInAs("clerk1", webtest.Password)

	refused(t, add(webtest.Password, "clerk2", "--name", strings.Repeat("名", 65)), "64")
	require.Zero(t, add(webtest.Password, "clerk2", "--name", " 示例出纳 ").Status)
	require.Equal(t, "示例出纳", webtest.Value[string](site, `select name from staff where login = 'clerk2'`))
}

func TestServeHasNoDefaultLogin(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	require.Equal(t, http.StatusOK, site.Visitor().Get("/healthz").Status)
	require.Equal(t, "/login", site.Visitor().Get("/").URL.Path)
	require.Zero(t, webtest.Value[int](site, `select count(*) from staff`))

	site.Env["BURSAR_LISTEN"] = strings.TrimPrefix(site.URL, "http://")
	second := site.Run("serve")
	require.Equal(t, 1, second.Status)
	require.Contains(t, second.Err, "set BURSAR_LISTEN")
}

func TestASessionOutlivesAKilledServerOnThePrivateDatabase(t *testing.T) {
	t.Parallel()
	site := webtest.Blank(t)
	site.MustRun("init", site.File("site.yaml", offlineSite))
	first := site.ServeProcess()
	added := site.RunWithInput(webtest.Password, "user", "add", "clerk", "--role", string(access.Clerk))
	require.Zero(t, added.Status, added.Err)
	clerk := site.SignInAs("clerk", webtest.Password)

	first.Kill()
	second := site.ServeProcess()
	require.Equal(t, "/", clerk.Get("/").URL.Path)
	require.Zero(t, second.Stop())
	require.NoFileExists(t, site.Env["BURSAR_DATA"]+"/postgres/data/postmaster.pid", "the last command stops PostgreSQL")
}

func TestBooksAreOpenedOnlyWithTheirOwnKeys(t *testing.T) {
	t.Parallel()
	site, other := webtest.Blank(t), webtest.New(t)
	site.Env["DATABASE_URL"] = dbtest.EmptyURL(t)
	file, keys := site.File("site.yaml", offlineSite), site.Env["BURSAR_DATA"]+"/keys.json"
	refused(t, site.Run("serve"), "no site is set up")
	site.MustRun("init", file)
	info, err := os.Stat(keys)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode().Perm())

	require.NoError(t, os.Remove(keys))
	refused(t, site.Run("init", file), "keys.json is missing")
	require.NoFileExists(t, keys)

	require.NoError(t, os.Rename(other.Env["BURSAR_DATA"]+"/keys.json", keys))
	refused(t, site.Run("init", file), "another site's")
	refused(t, site.Run("serve"), "another site's")
}
