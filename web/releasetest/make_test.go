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
	"bursar/db/admindb"
	"bursar/db/discrepancydb"
	"bursar/db/evidencedb"
	"bursar/db/ledgerdb"
	"bursar/db/monitordb"
	"bursar/db/pgserver"
	"bursar/db/prisonerdb"
	"bursar/db/reconciledb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/discrepancy"
	"bursar/domain/evidence"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/monitor"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/review"
	"bursar/domain/settings"
	"bursar/domain/statement"
	"bursar/web/demo"
	"bursar/web/installation"
	"bursar/web/server"
	"bursar/web/webtest"
)

var release = flag.String("release", "", "make the fixture of this release")

// notPortable are the lines of a dump that only some versions of PostgreSQL know.
var notPortable = regexp.MustCompile(`(?m)^(\\(un)?restrict |SET transaction_timeout ).*\n`)

func TestMakeFixture(t *testing.T) {
	if *release == "" {
		t.Skip(`run it with "make fixture"`)
	}
	require.Regexp(t, `^\d+\.\d+\.\d+$`, *release)
	require.NotEqual(t, firstRelease, *release, "a release that is out keeps its fixture")
	site := webtest.Blank(t)
	stop := site.Background(nil, "demo")
	uploadLists(site)
	stop()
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
		Made: time.Now().UTC(), Migrations: migrationSums(t), Vouchers: numberedVouchers(t, site.DB),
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

// uploadLists leaves a list that was read, and one whose headings are in question.
func uploadLists(site *webtest.Site) {
	clerk := site.SignInAs(string(access.Clerk), demo.Password)
	for _, heading := range []string{"金额", "甲"} {
		clerk.Get("/batches/new?kind=allowances").Submit("Check the file", webtest.Fields{
			"title": "示例", "count": "1", "total": "5", "file": site.File("零花钱.csv", "编号,姓名,"+heading+"\n3301000001,张三,5.00\n"),
		})
	}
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
	var account ledger.Account
	site.Write(access.Clerk, func(tx *db.Tx) (err error) {
		if account, err = db.Only(ledgerdb.AccountsWhere(ctx, tx, activePrisoner)); err != nil {
			return err
		}
		return statementdb.AddReading(ctx, tx, account.BankAccount, statement.Reading{At: tx.Now})
	})
	reviewed(access.Clerk, func(tx *db.Tx) (review.Review, error) {
		return reconciledb.RequestSubAccount(ctx, tx, "sub-account", reconciledb.SubAccountGrant{Account: account.Number, Number: "7700000099"})
	})
	reviewed(access.Admin, func(tx *db.Tx) (review.Review, error) {
		return monitordb.RequestThresholds(ctx, tx, "thresholds", monitor.Thresholds{monitor.OpenDays.Name: 9})
	})
	site.Write(access.Clerk, func(tx *db.Tx) error { return ledgerdb.Stop(ctx, tx, account.ID, phrase.Literal("示例")) })
	reviewed(access.Clerk, func(tx *db.Tx) (review.Review, error) {
		return evidencedb.RequestRestart(ctx, tx, evidencedb.FolderIn(site.Env["BURSAR_DATA"], site.DB.Keys), "restart", account.ID, "示例")
	})
	site.Write(access.Clerk, func(tx *db.Tx) error {
		open := webtest.Value[discrepancy.ID](site, `select min(id) from discrepancies where closed_at is null and institution_id = $1`, firstInstitution)
		return discrepancydb.Attach(ctx, tx, open, "回单（示例）.txt", []byte("示例"))
	})
	site.Write(access.Admin, func(tx *db.Tx) error {
		next := tx.Settings
		next.Categories = settings.Categories{{Code: "tobacco", Name: "香烟", Spellings: []string{"卷烟"}, House: settings.ToCanteen}}
		next.Vouchers = settings.Vouchers{
			Monthly: true, Word: "转", File: settings.VouchersInGB18030,
			Heads:   map[string]settings.GeneralAccount{string(ledger.BankHead): {Code: "100209", Name: "银行存款"}},
			Kinds:   []settings.KindAccount{{Head: "fees", Kind: "interest", GeneralAccount: settings.GeneralAccount{Code: "4609"}}},
			Columns: []settings.VoucherColumn{{Heading: "科目", Field: "code"}, {Heading: "借方", Field: "debit"}, {Heading: "贷方", Field: "credit"}, {Text: "示例"}},
		}
		return admindb.SaveSettings(ctx, tx, next)
	})
	// A loss that is over leaves its sealed record, and a new series of vouchers.
	require.NoError(t, site.DB.Write(ctx, access.System(0), func(tx *db.Tx) error {
		_, err := admindb.HoldForLoss(ctx, tx, evidence.Loss{Sign: "sample", Cause: evidence.Restored})
		return err
	}))
	require.NoError(t, admindb.EachInstitution(ctx, site.DB, func(institution admindb.Institution) error {
		return site.DB.Write(ctx, access.Operator(institution.ID), func(tx *db.Tx) error { return admindb.AcceptLoss(ctx, tx) })
	}))
	site.Write(access.Clerk, func(tx *db.Tx) error {
		_, err := prisonerdb.MakePurchase(ctx, tx, prisonerdb.Purchase{Key: "from paper", Account: "3301000003", Amount: money.Yuan, Origin: prisoner.LostAtTill})
		return err
	})
}
