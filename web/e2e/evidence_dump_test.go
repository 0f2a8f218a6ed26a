package e2e_test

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

func TestAPlainDumpVerifiesBesideTheSameDataDirectory(t *testing.T) {
	s := evidenceStart(t)
	load := s.Dump()
	restore := func() { s.Env["DATABASE_URL"] = load() }
	restore()
	require.Empty(t, s.faults())

	s.AddUser("later", access.Clerk)
	restore()
	require.Contains(t, s.faults(), "it was restored from a backup")
}

func TestAnExportHasEveryRowAndNoSecret(t *testing.T) {
	s := evidenceStart(t)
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
