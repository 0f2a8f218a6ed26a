package webtest

import (
	"bytes"

	"github.com/stretchr/testify/require"

	"bursar/db/dbtest"
	"bursar/db/pgserver"
)

// Dump takes a plain pg_dump of the site's database. Each call of load puts it in a new database, and returns that one's URL.
func (s *Site) Dump() (load func() string) {
	s.t.Helper()
	dump, err := pgserver.Client(s.t.Context(), "pg_dump", s.Env["DATABASE_URL"], "--no-owner")
	require.NoError(s.t, err)
	script, err := dump.Output()
	require.NoError(s.t, err)
	return func() string {
		url := dbtest.EmptyURL(s.t)
		psql, err := pgserver.Client(s.t.Context(), "psql", url, "--quiet", "--set=ON_ERROR_STOP=1")
		require.NoError(s.t, err)
		psql.Stdin = bytes.NewReader(script)
		printed, err := psql.CombinedOutput()
		require.NoError(s.t, err, "%s", printed)
		return url
	}
}
