package e2e_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/web/webtest"
)

const (
	fileSiteFile = `
institutions: [{ code: T01, name: 示例监狱 }]
channels:
  - code: portal
    kind: file
    format: csv
    timeout: %s
    columns: [{ field: reference, heading: 参考号 }, { field: to_account, heading: 对方卡号 }, { field: amount, heading: 发放额 }]
bank_accounts:
  - { number: "9000000001", bank: 示例银行, channel: portal, opening_date: 2020-01-31, opening_balance: "7000.00" }
accounts:
  - { number: "3301000003", name: 王五, bank_account: "9000000001", personal: "7000.00" }
settings: { review_over: "1000.00" }
`
	exportPage = "/payout-files/new/" + webtest.BankAccount
)

type fileOffice struct {
	*webtest.Site
	t     *testing.T
	clerk *webtest.Client
}

func open(t *testing.T, timeout string) fileOffice {
	t.Parallel()
	site := webtest.NewFrom(t, fmt.Sprintf(fileSiteFile, timeout))
	site.Serve()
	return fileOffice{Site: site, t: t, clerk: site.SignIn(access.Clerk)}
}

func (o fileOffice) pay(yuan money.Amount) (id ref.ID) {
	o.Write(access.Clerk, func(tx *db.Tx) error {
		payer, err := ledgerdb.Prisoner(o.t.Context(), tx, webtest.Wang)
		require.NoError(o.t, err)
		id = tx.CallerID(rand.Text())
		_, _, err = payoutdb.Create(o.t.Context(), tx, payoutdb.Request{
			ID: id, Account: payer.ID, Amount: yuan * money.Yuan, Payee: payout.Payee{Bank: "示例银行", Account: "6200000000000000017", Name: "王五家属"},
		})
		return err
	})
	return id
}

// send exports what is ready, downloads it, and returns the file's address.
func (o fileOffice) send() string {
	page := o.clerk.Get(exportPage).Submit("Export these payouts", nil)
	require.NotContains(o.t, page.Submit("Download the file", nil).Body, "COPY")
	return page.URL.Path
}

func (o fileOffice) result(rows ...string) string {
	return o.File("结果.csv", "参考号,发放额,处理结果\n"+strings.Join(rows, "\n"))
}

func (o fileOffice) preview(file string, rows ...string) *webtest.Page {
	return o.clerk.Get(file).Follow("Upload the result").Submit("Preview the result", webtest.Fields{"file": o.result(rows...)})
}

func fileRow(id ref.ID, rest string) string { return payout.Reference(id) + "," + rest }

func (o fileOffice) states() string {
	return webtest.Value[string](o.Site, `select string_agg(state, ' ' order by no) from transactions where kind = 'payout'`)
}

func (o fileOffice) discrepancies() string {
	return webtest.Value[string](o.Site, `select coalesce(string_agg(kind, ' ' order by kind), '') from discrepancies where closed_at is null`)
}

func (o fileOffice) approveFailures() *webtest.Page {
	id := webtest.Value[ref.ID](o.Site, `select id from reviews where kind = 'payout_file_failures' and state = 'pending'`)
	return o.SignIn(access.Supervisor).Get("/reviews/"+id.String()).Submit("Approve", nil)
}

func TestAPayoutLeavesInOneFileAndOneOriginal(t *testing.T) {
	o := open(t, "72h")
	first := o.pay(100)
	o.pay(2000) // awaits review
	stale := o.clerk.Get(exportPage)
	second := o.pay(200)
	fresh := stale.Submit("Export these payouts", nil).Expect("Nothing was exported", "300.00")
	require.Equal(t, "pending pending pending", o.states())

	otherTab := o.clerk.Get(exportPage)
	file := fresh.Submit("Export these payouts", nil).Expect("2 payouts, 300.00 in all")
	otherTab.Submit("Export these payouts", nil).Expect("No approved payout")
	require.Equal(t, "bank_submitted pending bank_submitted", o.states())
	require.Equal(t, 403, o.SignIn(access.Auditor).Post(file.URL.Path+"/download", nil).Status)

	original := file.Submit("Download the file", nil)
	require.Equal(t, "参考号,对方卡号,发放额\r\n"+fileRow(first, "6200000000000000017,100.00\r\n")+fileRow(second, "6200000000000000017,200.00\r\n"), original.Body)
	again := file.Submit("Download the file", nil)
	require.Contains(t, again.Header.Get("Content-Disposition"), "COPY_")
	require.Regexp(t, "^副本.*COPY", again.Body)
	o.clerk.Get(file.URL.Path).Expect("Downloaded the original", "Downloaded a copy")

	webtest.Value[int](o.Site, `update payout_files set downloads = 0 returning 1`)
	file.Submit("Download the file", nil).Expect("changed outside Bursar")
}

func TestRacingClerksMakeOneFileAndOneOriginal(t *testing.T) {
	o := open(t, "72h")
	made := o.pay(100)
	actor := access.System(webtest.Value[access.InstitutionID](o.Site, `select id from institutions`))
	var racing sync.WaitGroup
	for range 6 {
		racing.Go(func() {
			assert.NoError(t, o.DB.Write(t.Context(), actor, func(tx *db.Tx) error {
				bank, err := ledgerdb.BankAccountByNumber(t.Context(), tx, webtest.BankAccount)
				assert.NoError(t, err)
				id := tx.DerivedID("payout file", made.String())
				if _, err = payoutdb.ExportFile(t.Context(), tx, bank.ID, id); err != nil {
					assert.ErrorIs(t, err, payoutdb.ErrQueueChanged)
				}
				_, err = payoutdb.DownloadFile(t.Context(), tx, id)
				return err
			}))
		})
	}
	racing.Wait()
	require.Equal(t, 1, webtest.Value[int](o.Site, `select count(*) from audit_records where action = 'payout_file.downloaded'`))
}

func TestAResultSettlesOnlyWhatItPlainlySays(t *testing.T) {
	o := open(t, "72h")
	paid, failed, slow, short := o.pay(100), o.pay(200), o.pay(300), o.pay(400)
	file := o.send()
	o.preview(file, fileRow(ref.ID{1}, "100.00,成功")).Expect("the result of another file")

	rows := []string{fileRow(paid, "100.00,交易成功"), fileRow(failed, "200.00,失败"), fileRow(slow, "300.00,处理中"), fileRow(short, "40.00,成功")}
	preview := o.preview(file, rows...).Expect("Nothing has changed yet")
	require.Equal(t, "bank_submitted bank_submitted bank_submitted bank_submitted", o.states())
	preview.Submit("Apply this result", nil).Expect("Its failure awaits review")
	o.preview(file, rows...).Submit("Apply this result", nil).Expect("Paid: 0. Failed, and sent for review: 0.")
	require.Equal(t, "success bank_submitted bank_submitted timeout", o.states())
	require.Equal(t, "outcome_unknown", o.discrepancies())

	o.approveFailures()
	require.Equal(t, "success failed bank_submitted timeout", o.states())
	require.Equal(t, 6200*money.Yuan, webtest.Value[money.Amount](o.Site, `select personal from accounts where kind = 'prisoner'`))

	o.preview(file, fileRow(paid, "100.00,失败"), fileRow(failed, "200.00,成功"), fileRow(slow, "300.00,成功"), fileRow(short, "400.00,成功")).Submit("Apply this result", nil)
	require.Equal(t, "success failed success success", o.states())
	require.Equal(t, "channel_conflict paid_after_refund", o.discrepancies())
	o.MustRun("verify")
}

func TestALaterResultStopsAReleaseThatAwaitsReview(t *testing.T) {
	o := open(t, "72h")
	paid, doubted, failed := o.pay(100), o.pay(200), o.pay(300)
	file := o.send()
	o.preview(file, fileRow(paid, "100,失败"), fileRow(doubted, "200,失败"), fileRow(failed, "300,失败")).Submit("Apply this result", nil)
	o.preview(file, fileRow(paid, "100,成功"), fileRow(doubted, "20,成功")).Submit("Apply this result", nil)
	o.approveFailures()
	require.Equal(t, "success timeout failed", o.states())
}

func TestARestoredDatabaseLetsNoFileOutAndGivesNothingBack(t *testing.T) {
	o := open(t, "72h")
	setBehind := func(behind bool) {
		o.Write(access.Admin, func(tx *db.Tx) error { return admindb.SetBehind(t.Context(), tx, behind) })
	}
	failed := o.pay(100)
	o.preview(o.send(), fileRow(failed, "100.00,失败")).Submit("Apply this result", nil)
	o.pay(200)
	untaken := o.clerk.Get(exportPage).Submit("Export these payouts", nil)
	o.pay(300)
	ready := o.clerk.Get(exportPage)

	setBehind(true)
	const refusal = "until its recovery has been accepted"
	for _, refused := range []*webtest.Page{ready.Submit("Export these payouts", nil), untaken.Submit("Download the file", nil), o.approveFailures()} {
		refused.Expect(refusal)
	}
	require.Equal(t, "bank_submitted bank_submitted pending", o.states())
	require.Equal(t, 2, webtest.Value[int](o.Site, `select count(*) from payout_files`))

	setBehind(false)
	require.NotContains(t, untaken.Submit("Download the file", nil).Body, "COPY")
	o.send()
	o.approveFailures()
	require.Equal(t, "failed bank_submitted bank_submitted", o.states())
}

func TestAnUnsettledLineTimesOutAndCanStillBeSettled(t *testing.T) {
	o := open(t, "100ms")
	late := o.pay(100)
	file := o.send()
	o.Await("the discrepancy", func() bool { return o.discrepancies() == "outcome_unknown" })
	o.clerk.Get("/").Expect("Payout files with no result in time")
	o.preview(file, fileRow(late, "100.00,成功")).Submit("Apply this result", nil).Expect("All settled")
	require.Empty(t, o.discrepancies())
}

func TestTheStatementSettlesALineOrAWholeFile(t *testing.T) {
	o := open(t, "72h")
	o.pay(100)
	named := o.pay(100)
	o.send()
	o.pay(200)
	o.pay(300)
	o.send()
	var last payout.FileSummary
	require.NoError(t, o.DB.Pool.QueryRow(t.Context(), `select id, day from payout_files order by no desc limit 1`).Scan(&last.ID, &last.Day))
	statement := fmt.Sprintf("交易日期,流水号,借方发生额,贷方发生额,余额,摘要\n%[1]s,B1,100.00,,6900.00,%[2]s 家用\n%[1]s,B2,500.00,,6400.00,批量代付 %[3]s\n",
		last.Day, payout.Reference(named), last.Number())
	o.MustRun("statement", "import", o.File("statement.csv", statement), "--bank-account", webtest.BankAccount)
	require.Equal(t, "bank_submitted success success success", o.states())
	o.MustRun("reconcile")
}

func TestAClerkDoesItInTheBrowser(t *testing.T) {
	o := open(t, "72h")
	paid, failed, slow := o.pay(100), o.pay(200), o.pay(300)
	browser := o.Browser(access.Clerk).Go("/").Click("Payout files").Accessible().Screenshot("file-list").
		Click("Check and export").Screenshot("file-export").
		Click("Export these payouts").Expect("The portal must show 3 payouts and 600.00").Screenshot("file-new")
	file := browser.Path()
	o.clerk.Get(file).Submit("Download the file", nil)
	browser.Expect("Download a copy").Click("Upload the result").
		Upload("Result file", o.result(fileRow(paid, "100.00,交易成功"), fileRow(failed, "200.00,交易失败"), fileRow(slow, "300.00,处理中"))).
		Click("Preview the result").Screenshot("file-preview").
		Click("Apply this result").Expect("Paid: 1. Failed, and sent for review: 1.").
		Go("/language?to=zh").Go(file).Screenshot("file-zh")
}

func TestWhoeverUploadedAResultCannotApproveItsFailures(t *testing.T) {
	o := open(t, "72h")
	failed := o.pay(200)
	supervisor := o.SignIn(access.Supervisor)
	preview := supervisor.Get(o.send()).Follow("Upload the result").
		Submit("Preview the result", webtest.Fields{"file": o.result(fileRow(failed, "200.00,失败"))})
	o.clerk.Get(preview.URL.Path).Submit("Apply this result", nil)
	asked := "/reviews/" + webtest.Value[string](o.Site, `select id::text from reviews where kind = 'payout_file_failures'`)
	supervisor.Get(asked).Expect("You helped to prepare this request")

	o.AddUser("second", access.Supervisor)
	o.SignInAs("second", webtest.Password).Get(asked).Submit("Approve", nil)
	require.Equal(t, "failed", o.states())
}
