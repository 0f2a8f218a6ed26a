package dbtest_test

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"bursar/db/dbtest"
)

func TestEachDatabaseIsMigratedAndSeparate(t *testing.T) {
	t.Parallel()
	for range 2 {
		conn := connect(t, dbtest.URL(t))
		_, err := conn.Exec(t.Context(), `CREATE TABLE only_here AS SELECT id FROM river_job`)
		require.NoError(t, err)
	}
}

func TestEmptyDatabaseHasNoTables(t *testing.T) {
	t.Parallel()
	var tables int
	const count = `SELECT count(*) FROM pg_tables WHERE schemaname = 'public'`
	require.NoError(t, connect(t, dbtest.EmptyURL(t)).QueryRow(t.Context(), count).Scan(&tables))
	require.Zero(t, tables)
}

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	return conn
}
