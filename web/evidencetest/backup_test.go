package evidencetest_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/web/webtest"
)

func (s scene) backup() string {
	file := filepath.Join(s.t.TempDir(), "site.backup")
	s.MustRun("backup", file)
	return file
}

func TestABackupRestoresIntoAnEmptyDataDirectory(t *testing.T) {
	s := setup(t)
	file := s.backup()
	require.Equal(t, 2, s.Run("backup", file).Status, "it never overwrites")

	elsewhere := scene{Site: webtest.Blank(t), t: t}
	require.Contains(t, elsewhere.MustRun("restore", file, "--json"), `"ok":true`)
	elsewhere.Connect()
	require.NoError(t, elsewhere.buy(webtest.Zhang))
	require.Equal(t, 97000, webtest.Value[int](elsewhere.Site, `select book from accounts where id = `+zhang))
	require.True(t, webtest.Value[bool](elsewhere.Site, `select behind_since is not null from institutions`), "payouts are held")
	require.Empty(t, elsewhere.faults("--public-key", s.publicKey))

	again := elsewhere.Run("restore", file)
	require.Equal(t, 2, again.Status)
	require.Contains(t, again.Err, "never overwrites")
}

func TestADamagedBackupChangesNothing(t *testing.T) {
	s := setup(t)
	whole, err := os.ReadFile(s.backup())
	require.NoError(t, err)
	flipped := bytes.Clone(whole)
	flipped[len(flipped)/2] ^= 1

	for _, content := range [][]byte{flipped, whole[:len(whole)-100], []byte("not a backup")} {
		elsewhere := webtest.Blank(t)
		result := elsewhere.Run("restore", elsewhere.File("site.backup", string(content)))
		require.Equal(t, 2, result.Status)
		require.Contains(t, result.Err, "is not a whole backup")
		require.NoDirExists(t, elsewhere.Env["BURSAR_DATA"])
	}
}

func TestAPlainDumpVerifiesBesideTheSameDataDirectory(t *testing.T) {
	s := setup(t)
	load := s.Dump()
	restore := func() { s.Env["DATABASE_URL"] = load() }
	restore()
	require.Empty(t, s.faults())

	s.AddUser("later", access.Clerk)
	restore()
	require.Contains(t, s.faults(), "it was restored from a backup")
}

func TestAnExportHasEveryRowAndNoSecret(t *testing.T) {
	s := setup(t)
	s.Login(access.Clerk)
	dir := filepath.Join(t.TempDir(), "out")
	var manifest struct {
		Tables []struct {
			Name, File string
			Rows       int
		}
	}
	require.NoError(t, json.Unmarshal([]byte(s.MustRun("export", dir, "--json")), &manifest))

	var everything strings.Builder
	for _, table := range manifest.Tables {
		content, err := os.ReadFile(filepath.Join(dir, table.File))
		require.NoError(t, err)
		require.Equal(t, webtest.Value[int](s.Site, `select count(*) from `+table.Name), bytes.Count(content, []byte("\n")), table.Name)
		everything.Write(content)
	}
	require.Contains(t, everything.String(), `"name": "张三"`)
	require.Contains(t, everything.String(), `"login": "clerk"`)
	require.NotContains(t, everything.String(), "argon2")
}
