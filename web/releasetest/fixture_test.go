package releasetest_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/daydb"
	"bursar/db/dbtest"
	"bursar/db/evidencedb"
	"bursar/db/pgserver"
	"bursar/domain/access"
	"bursar/domain/day"
	"bursar/domain/ledger"
	"bursar/migrations"
	"bursar/web/webtest"
)

const (
	dumpFile  = "database.sql.gz"
	keysFile  = "keys.json"
	factsFile = "facts.json"
)

// facts are what was so when a fixture was made.
type facts struct {
	Made time.Time `json:"made"`
	// Migrations has the SHA-256 of each file.
	Migrations map[string]string `json:"migrations"`
	// Balances are by institution and account: "EX1 3301000001".
	Balances map[string]ledger.Balances `json:"balances"`
	// Vouchers are the first institution's numbered ones, by reference. Release 0.1.0 had none.
	Vouchers map[string][]ledger.JournalLine `json:"vouchers,omitempty"`
}

type fixture struct {
	facts
	dir string
}

// eachRelease runs a parallel test for each fixture.
func eachRelease(t *testing.T, test func(*testing.T, fixture)) {
	t.Helper()
	t.Parallel()
	releases, err := os.ReadDir("testdata")
	require.NoError(t, err)
	require.NotEmpty(t, releases)
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) {
			t.Parallel()
			test(t, fixtureOf(t, release.Name()))
		})
	}
}

func fixtureOf(t *testing.T, release string) fixture {
	t.Helper()
	f := fixture{dir: filepath.Join("testdata", release)}
	require.NoError(t, json.Unmarshal(f.read(t, factsFile), &f.facts))
	return f
}

func (f fixture) read(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(f.dir, name))
	require.NoError(t, err)
	return content
}

// restore returns the site, migrated and open. Its clock stands where the fixture was made, so that
// a test is the same on any date. Do not serve it: its channels name the ports of simulators that are
// long gone. The statements run before the migrations.
func (f fixture) restore(t *testing.T, statements ...string) *webtest.Site {
	t.Helper()
	site := webtest.Blank(t)
	site.Env["DATABASE_URL"] = dbtest.EmptyURL(t)
	load, err := pgserver.Client(t.Context(), "psql", site.Env["DATABASE_URL"], "--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1", "--file=-")
	require.NoError(t, err)
	dump, err := gzip.NewReader(bytes.NewReader(f.read(t, dumpFile)))
	require.NoError(t, err)
	load.Stdin = io.MultiReader(dump, strings.NewReader(strings.Join(statements, ";\n")))
	output, err := load.CombinedOutput()
	require.NoError(t, err, "%s", output)

	data := site.Env["BURSAR_DATA"]
	require.NoError(t, os.CopyFS(filepath.Join(data, evidencedb.FolderName), os.DirFS(filepath.Join(f.dir, evidencedb.FolderName))))
	require.NoError(t, os.WriteFile(filepath.Join(data, keysFile), f.read(t, keysFile), 0o600))
	site.Connect()
	site.DB = site.DB.At(f.Made)
	// It stands for the site's own database, and not for a copy, which would start a recovery.
	require.NoError(t, site.DB.Write(t.Context(), access.System(0), func(tx *db.Tx) error {
		return admindb.NoteRestore(t.Context(), tx, true)
	}))
	return site
}

// numberedVouchers returns the last half year's, of the first institution.
func numberedVouchers(t *testing.T, books *db.DB) map[string][]ledger.JournalLine {
	t.Helper()
	book, err := db.Read(t.Context(), books, access.Operator(firstInstitution), func(tx *db.Tx) (day.VoucherBook, error) {
		return daydb.Vouchers(t.Context(), tx, day.Period{From: tx.Day.MonthStart().AddMonths(-6), To: tx.ClosedThrough})
	})
	require.NoError(t, err)
	numbered := map[string][]ledger.JournalLine{}
	for _, voucher := range book.Vouchers {
		if voucher.Number > 0 {
			numbered[voucher.Reference()] = voucher.Lines
		}
	}
	return numbered
}

func migrationSums(t *testing.T) map[string]string {
	t.Helper()
	names, err := fs.Glob(migrations.FS, "*.sql")
	require.NoError(t, err)
	sums := map[string]string{}
	for _, name := range names {
		text, err := fs.ReadFile(migrations.FS, name)
		require.NoError(t, err)
		sums[name] = fmt.Sprintf("%x", sha256.Sum256(text))
	}
	return sums
}
