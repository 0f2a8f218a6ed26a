package e2e_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db/pgserver"
	"bursar/web/webtest"
)

// oldSite is as the first release left it.
func oldSite(t *testing.T) *webtest.Site {
	t.Helper()
	site := backupMachine(t)
	load, err := pgserver.Client(t.Context(), "pg_restore", site.Env["DATABASE_URL"], "--no-owner", "--no-privileges", "--no-comments")
	require.NoError(t, err)
	load.Stdin = bytes.NewReader(oldEntry(t, "database.dump"))
	printed, err := load.CombinedOutput()
	require.NoError(t, err, "%s", printed)
	require.NoError(t, os.MkdirAll(inData(site), 0o700))
	require.NoError(t, os.WriteFile(inData(site, "keys.json"), oldEntry(t, "keys.json"), 0o600))
	return site
}

func TestUpgradingBursar(t *testing.T) {
	t.Parallel()
	site := oldSite(t)
	before := dump(t, site)
	file := backUp(t, site)
	require.Equal(t, before, dump(t, site), "a newer Bursar's backup changes nothing")
	require.NoDirExists(t, inData(site, "checkpoints"))

	stop := site.Serve()
	site.Visitor().Get("/login").Expect("Sign in")
	stop()
	site.MustRun("verify")
	require.False(t, isHeld(site))

	back := backupMachine(t)
	back.MustRun("restore", file, "--keys", copyOfKeys(t, site), "--current")
	require.False(t, isHeld(back))
}

// The steps are the same whichever version makes the new cluster.
func TestUpgradingThePrivatePostgreSQL(t *testing.T) {
	t.Parallel()
	site := webtest.Blank(t)
	site.MustRun("init", backupSiteFile)
	file, signed := backUp(t, site), site.MustRun("verify", "--json")
	require.NoError(t, os.Rename(inData(site, "postgres"), inData(site, "postgres.old")))

	require.Equal(t, signed, site.MustRun("restore", file, "--current", "--json"))
	require.False(t, isHeld(site))
	require.Contains(t, site.MustRun("verify", "--json"), `"notices":[]`, "the series of checkpoints goes on")
}
