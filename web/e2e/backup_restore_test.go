package e2e_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/pgserver"
	"bursar/domain/access"
	"bursar/web/installation"
	"bursar/web/webtest"
)

const (
	backupSiteFile = "testdata/site.yaml"
	oldBackup      = "testdata/0.1.0.zip"
)

// backupMachine has an empty database of its own.
func backupMachine(t *testing.T) *webtest.Site {
	t.Helper()
	site := webtest.Blank(t)
	site.Env["DATABASE_URL"] = dbtest.EmptyURL(t)
	return site
}

func inData(site *webtest.Site, names ...string) string {
	return filepath.Join(site.Env["BURSAR_DATA"], filepath.Join(names...))
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func copyOfKeys(t *testing.T, site *webtest.Site) string {
	t.Helper()
	return site.File("keys.json", readFile(t, inData(site, "keys.json")))
}

func backUp(t *testing.T, site *webtest.Site) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "site.backup")
	site.MustRun("backup", file)
	return file
}

func requireRefused(t *testing.T, result webtest.Result, why string) {
	t.Helper()
	require.Equal(t, 2, result.Status, result.Err)
	require.Contains(t, result.Err, why)
}

// isHeld confirms the date first, since a fixture is as old as it is.
func isHeld(site *webtest.Site) bool {
	site.Connect()
	site.MustRun("clock", "confirm", webtest.Value[string](site, `select (now() at time zone time_zone)::date::text from installation`))
	return webtest.Value[bool](site, `select behind_since is not null from institutions`)
}

// dump is the whole database as SQL, but for the random key on the lines that start with a backslash.
func dump(t *testing.T, site *webtest.Site) string {
	t.Helper()
	command, err := pgserver.Client(t.Context(), "pg_dump", site.Env["DATABASE_URL"])
	require.NoError(t, err)
	script, err := command.Output()
	require.NoError(t, err)
	var kept strings.Builder
	for line := range strings.Lines(string(script)) {
		if !strings.HasPrefix(line, `\`) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func oldEntry(t *testing.T, name string) []byte {
	t.Helper()
	archive, err := zip.OpenReader(oldBackup)
	require.NoError(t, err)
	defer archive.Close()
	content, err := fs.ReadFile(archive, name)
	require.NoError(t, err)
	return content
}

// oldBackupWith returns a sound zip file in which one entry has other content.
func oldBackupWith(t *testing.T, name string, content []byte) string {
	t.Helper()
	old, err := zip.OpenReader(oldBackup)
	require.NoError(t, err)
	defer old.Close()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, entry := range old.File {
		if entry.Name != name {
			require.NoError(t, archive.Copy(entry))
		}
	}
	entry, err := archive.Create(name)
	require.NoError(t, err)
	_, err = entry.Write(content)
	require.NoError(t, errors.Join(err, archive.SetComment(old.Comment), archive.Close()))
	return file.String()
}

func TestABackupOpensWithAnyCopyOfTheKeysAndShowsNothingWithout(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	first := copyOfKeys(t, site)
	site.MustRun("keys", "rotate")
	second, file := copyOfKeys(t, site), backUp(t, site)
	requireRefused(t, site.Run("backup", file), "never overwrites")
	site.MustRun("keys", "rotate")
	third := copyOfKeys(t, site)

	beside, err := os.ReadDir(filepath.Dir(file))
	require.NoError(t, err)
	require.Len(t, beside, 1)
	for _, plain := range []string{"keys.json", "database.dump", "PGDMP", "CREATE TABLE"} {
		require.Contains(t, readFile(t, oldBackup), plain)
		require.NotContains(t, readFile(t, file), plain)
	}

	for given, newest := range map[string]string{first: second, third: third} {
		elsewhere := backupMachine(t)
		require.Contains(t, elsewhere.MustRun("restore", file, "--keys", given, "--json"), `"ok":true`)
		require.Equal(t, readFile(t, newest), readFile(t, inData(elsewhere, "keys.json")))
		require.True(t, isHeld(elsewhere))
		elsewhere.AddUser("later", access.Clerk)
		elsewhere.MustRun("verify", "--public-key", strings.TrimSpace(site.MustRun("keys", "public")))
		requireRefused(t, elsewhere.Run("restore", file), "never overwrites")
	}
}

func TestABackupThatIsRefusedChangesNothing(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	keys, whole := copyOfKeys(t, site), readFile(t, backUp(t, site))
	flipped := []byte(whole)
	flipped[len(flipped)/2] ^= 1
	oldDump := oldEntry(t, "database.dump")
	unloadable := oldBackupWith(t, "database.dump", oldDump[:len(oldDump)-500])

	elsewhere := backupMachine(t)
	empty := dump(t, elsewhere)
	for _, bad := range []struct{ content, keys, why string }{
		{whole, "", "with --keys"},
		{whole, site.File("keys.json", string(oldEntry(t, "keys.json"))), "another site's"},
		{whole, site.File("keys.json", "{"), "the key file is damaged"},
		{string(flipped), keys, "is not a whole backup"},
		{whole[:len(whole)-100], keys, "is not a whole backup"},
		{whole[:40], keys, "is not a whole backup"},
		{"", keys, "is not a whole backup"},
		{readFile(t, oldBackup)[:5000], "", "is not a whole backup"},
		{oldBackupWith(t, "about.json", []byte(`{"schema": 9999}`)), "", "made by a later Bursar"},
		{unloadable, "", "could not load"},
	} {
		requireRefused(t, elsewhere.Run("restore", site.File("site.backup", bad.content), "--keys="+bad.keys), bad.why)
		require.NoDirExists(t, elsewhere.Env["BURSAR_DATA"], bad.why)
	}
	require.Equal(t, empty, dump(t, elsewhere))

	private := webtest.Blank(t)
	requireRefused(t, private.Run("restore", site.File("site.backup", unloadable)), "could not load")
	require.NoDirExists(t, private.Env["BURSAR_DATA"])
}

func TestAPlainBackupOfTheFirstReleaseRestoresWithoutKeys(t *testing.T) {
	t.Parallel()
	site := backupMachine(t)
	require.Contains(t, site.MustRun("restore", oldBackup, "--json"), `"ok":true`)
	require.True(t, isHeld(site))
	require.Equal(t, 100000, webtest.Value[int](site, `select book from accounts where name = '张三'`))
}

// The first release's books have no sealed identity, so only the restore itself can tell that they are a copy.
func TestAnInterruptedRestoreOpensToNothingButAnother(t *testing.T) {
	t.Parallel()
	site := backupMachine(t)
	file, err := os.Open(oldBackup)
	require.NoError(t, err)
	defer file.Close()
	crash := errors.New("the last commit never comes")
	place := installation.Place{Dir: site.Env["BURSAR_DATA"], DatabaseURL: site.Env["DATABASE_URL"]}
	_, err = installation.Restore(t.Context(), place, file, nil, func(*db.Tx) error { return crash })
	require.ErrorIs(t, err, crash)

	requireRefused(t, site.Run("serve"), "was interrupted")
	requireRefused(t, site.Run("init", backupSiteFile), "was interrupted")
	requireRefused(t, site.Run("restore", site.File("other.zip", oldBackupWith(t, "database.dump", []byte("another")))), "never overwrites")
	site.MustRun("restore", oldBackup)
	require.True(t, isHeld(site))
}

func TestANewerPgDumpIsRefused(t *testing.T) {
	site := webtest.New(t)
	before, dir := dump(t, site), t.TempDir()
	newer := site.File("pg_dump", "#!/bin/sh\necho 'pg_dump (PostgreSQL) 99.1'\n")
	require.NoError(t, os.Chmod(newer, 0o700))
	t.Run("only that one is installed", func(t *testing.T) {
		t.Setenv(pgserver.BinVariable, filepath.Dir(newer))
		requireRefused(t, site.Run("backup", filepath.Join(dir, "site.backup")), "what pg_dump 99 writes")
	})
	written, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Empty(t, written)
	require.Equal(t, before, dump(t, site))
}
