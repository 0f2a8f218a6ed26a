package releasetest_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/db/ledgerdb"
	"bursar/db/monitordb"
	"bursar/db/pgserver"
	"bursar/db/reconciledb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/monitor"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/statement"
	"bursar/web/installation"
	"bursar/web/server"
	"bursar/web/webtest"
)

var release = flag.String("release", "", "make the fixture of this release")

// notPortable are the lines of a dump that only some versions of PostgreSQL know.
var notPortable = regexp.MustCompile(`(?m)^(\\(un)?restrict |SET transaction_timeout ).*\n`)

func TestMakeFixture(t *testing.T) {
	if *release == "" {
		t.Skip("only with -release")
	}
	require.Regexp(t, `^\d+\.\d+\.\d+$`, *release)
	site := webtest.Blank(t)
	site.Background(nil, "demo")()
	data := site.Env["BURSAR_DATA"]
	opened, err := installation.Open(t.Context(), installation.Place{Dir: data})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, opened.Close()) })
	site.DB = opened.DB
	addWhatTheDemoLacks(t, site)
	require.NoError(t, evidencedb.TakeCheckpoint(t.Context(), site.DB, evidencedb.FolderIn(data, site.DB.Keys)))
	site.MustRun("verify")

	_, err = site.DB.Pool.Exec(t.Context(), `update river_job set attempted_by = null`) // it names this machine
	require.NoError(t, err)
	dump, err := pgserver.Client(t.Context(), "pg_dump", opened.DatabaseURL, "--no-owner", "--no-privileges", "--no-comments", "--exclude-table-data=sessions")
	require.NoError(t, err)
	sql, err := dump.Output()
	require.NoError(t, err)
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	_, err = packer.Write(notPortable.ReplaceAll(sql, nil))
	require.NoError(t, err)
	require.NoError(t, packer.Close())
	keys, err := site.DB.Keys.Export()
	require.NoError(t, err)
	known, err := json.MarshalIndent(facts{
		Made: time.Now().UTC(), Migrations: migrationSums(t),
		Balances: webtest.Value[map[string]ledger.Balances](site, `
			select json_object_agg(i.code || ' ' || a.number, json_build_object('personal', (personal / 100.0)::numeric(20, 2)::text,
				'labour', (labour / 100.0)::numeric(20, 2)::text, 'frozen', (frozen / 100.0)::numeric(20, 2)::text,
				'book', (book / 100.0)::numeric(20, 2)::text, 'in_transit', (in_transit / 100.0)::numeric(20, 2)::text))
			from accounts a join institutions i on i.id = a.institution_id`),
	}, "", "\t")
	require.NoError(t, err)

	dir := filepath.Join("testdata", *release)
	require.NoError(t, os.RemoveAll(dir))
	require.NoError(t, os.CopyFS(filepath.Join(dir, evidencedb.FolderName), os.DirFS(filepath.Join(data, evidencedb.FolderName))))
	for name, content := range map[string][]byte{dumpFile: packed.Bytes(), keysFile: keys, factsFile: known} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	t.Log("tables with no row:", webtest.Value[[]string](site, `
		select array_agg(tablename::text order by tablename) from pg_tables where schemaname = current_schema()
			and query_to_xml(format('select 1 from %I limit 1', tablename), false, true, '')::text = ''`))
}

func addWhatTheDemoLacks(t *testing.T, site *webtest.Site) {
	t.Helper()
	ctx := t.Context()
	reviewed := func(maker access.Role, ask func(*db.Tx) (review.Review, error)) {
		var asked review.Review
		site.Write(maker, func(tx *db.Tx) (err error) {
			asked, err = ask(tx)
			return err
		})
		site.Write(access.Supervisor, func(tx *db.Tx) error {
			_, err := server.Desk.Approve(ctx, tx, asked.ID, "")
			return err
		})
	}
	var prisoner ledger.Account
	site.Write(access.Clerk, func(tx *db.Tx) (err error) {
		if prisoner, err = db.Only(ledgerdb.AccountsWhere(ctx, tx, activePrisoner)); err != nil {
			return err
		}
		return statementdb.AddReading(ctx, tx, prisoner.BankAccount, statement.Reading{At: tx.Now})
	})
	reviewed(access.Clerk, func(tx *db.Tx) (review.Review, error) {
		return reconciledb.RequestSubAccount(ctx, tx, "sub-account", reconciledb.SubAccountGrant{Account: prisoner.Number, Number: "7700000099"})
	})
	reviewed(access.Admin, func(tx *db.Tx) (review.Review, error) {
		return monitordb.RequestThresholds(ctx, tx, "thresholds", monitor.Thresholds{monitor.OpenDays.Name: 9})
	})
	site.Write(access.Clerk, func(tx *db.Tx) error { return ledgerdb.Stop(ctx, tx, prisoner.ID, phrase.Literal("示例")) })
	reviewed(access.Clerk, func(tx *db.Tx) (review.Review, error) {
		return evidencedb.RequestRestart(ctx, tx, evidencedb.FolderIn(site.Env["BURSAR_DATA"], site.DB.Keys), "restart", prisoner.ID, "示例")
	})
}
