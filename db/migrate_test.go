package db_test

import (
	"net/url"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/pgserver"
)

func TestADatabaseOfALaterReleaseIsRefused(t *testing.T) {
	t.Parallel()
	address := dbtest.URL(t)
	require.NoError(t, db.Migrate(t.Context(), address))
	database, err := db.Open(t.Context(), address, nil)
	require.NoError(t, err)
	defer database.Close()
	_, err = database.Pool.Exec(t.Context(), `insert into goose_db_version (version_id, is_applied) values (9999, true)`)
	require.NoError(t, err)
	require.ErrorContains(t, db.Migrate(t.Context(), address), "use a later release")
}

func TestADatabaseInAnotherEncodingIsRefused(t *testing.T) {
	t.Parallel()
	server, err := pgserver.Open(t.Context(), t.TempDir(), pgserver.Options{Disposable: true})
	require.NoError(t, err)
	defer func() { require.NoError(t, server.Close()) }()
	admin, err := pgx.Connect(t.Context(), server.URL())
	require.NoError(t, err)
	defer admin.Close(t.Context())
	_, err = admin.Exec(t.Context(), `create database bytes encoding 'SQL_ASCII' template template0`)
	require.NoError(t, err)

	address, err := url.Parse(server.URL())
	require.NoError(t, err)
	address.Path = "/bytes"
	require.ErrorContains(t, db.Migrate(t.Context(), address.String()), "encoding is SQL_ASCII")
}
