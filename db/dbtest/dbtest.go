package dbtest

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	_ "github.com/jackc/pgx/v5/stdlib" // pgtestdb speaks database/sql
	"github.com/peterldowns/pgtestdb"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/pgserver"
	"bursar/migrations"
)

// Variable names the environment variable that holds the URL of a server for tests. Its user must be able to
// create roles and databases.
const Variable = "BURSAR_TEST_DATABASE_URL"

// URL returns the address of a new, migrated database. Its user owns it and is no superuser, as at a site.
func URL(tb testing.TB) string {
	tb.Helper()
	return pgtestdb.Custom(tb, server(tb), migrator{}).URL()
}

// EmptyURL returns the address of a new database with no tables, as a site has before its first command.
func EmptyURL(tb testing.TB) string {
	tb.Helper()
	return pgtestdb.Custom(tb, server(tb), pgtestdb.NoopMigrator{}).URL()
}

func server(tb testing.TB) pgtestdb.Config {
	tb.Helper()
	address := os.Getenv(Variable)
	if address == "" {
		// The directory outlasts the run, so that the next one finds its template ready.
		dir := filepath.Join(os.TempDir(), "bursar-test-postgres-"+strconv.Itoa(os.Geteuid()))
		private, err := pgserver.Open(tb.Context(), dir, pgserver.Options{Disposable: true})
		require.NoError(tb, err)
		tb.Cleanup(func() { require.NoError(tb, private.Close()) })
		address = private.URL()
	}
	parsed, err := pgconn.ParseConfig(address)
	require.NoError(tb, err, Variable)
	_, query, _ := strings.Cut(address, "?")
	config := pgtestdb.Config{
		DriverName: "pgx",
		Host:       parsed.Host,
		Port:       strconv.Itoa(int(parsed.Port)),
		User:       parsed.User,
		Password:   url.QueryEscape(parsed.Password),
		Database:   parsed.Database,
		Options:    query,

		ForceTerminateConnections: true,
	}
	if filepath.IsAbs(parsed.Host) {
		config.Host = "localhost" // a socket's directory stays in the query, which wins
	}
	return config
}

// migrator builds the template that every test's database is copied from, once for each state of the migrations.
type migrator struct{}

func (migrator) Hash() (string, error) {
	hash := sha256.New()
	err := fs.WalkDir(migrations.FS, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(migrations.FS, path)
		fmt.Fprintf(hash, "%s %d %s", path, len(text), text)
		return err
	})
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

func (migrator) Migrate(ctx context.Context, _ *sql.DB, template pgtestdb.Config) error {
	return db.Migrate(ctx, template.URL())
}
