package e2e_test

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/sitedb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/domain/site"
	"bursar/jobs/farmsim"
	"bursar/web/server"
	"bursar/web/webtest"
)

const firstWing = "一监区" // Zhang's and Li's

var movingPayee = payout.Payee{Bank: "KTB", Account: "6200000000000009", Name: "张母"}

type movingRig struct {
	*webtest.Site
	t *testing.T
}

func movingLoad(t *testing.T, siteFile string) movingRig {
	t.Parallel()
	return movingRig{webtest.NewFrom(t, siteFile), t}
}

func (r movingRig) try(role access.Role, work func(*db.Tx) error) error {
	institution := webtest.Value[access.InstitutionID](r.Site, `select min(id) from institutions`)
	return r.DB.Write(r.t.Context(), access.Staff(institution, string(role), role), work)
}

func (r movingRig) switchWing(to site.System, accepted int) error {
	var id ref.ID
	err := r.try(access.Clerk, func(tx *db.Tx) error {
		asked, err := sitedb.RequestSwitch(r.t.Context(), tx, rand.Text(), site.SwitchRequest{
			Switch: site.Switch{To: to, Wings: []string{firstWing}}, Reason: "按计划", Accepted: accepted,
		})
		id = asked.ID
		return err
	})
	if err != nil {
		return err
	}
	return r.try(access.Supervisor, func(tx *db.Tx) error {
		_, err := server.Desk.Approve(r.t.Context(), tx, id, "")
		return err
	})
}

func (r movingRig) pay(number string, yuan money.Amount) (id ref.ID) {
	r.Write(access.Clerk, func(tx *db.Tx) error {
		account, err := ledgerdb.Prisoner(r.t.Context(), tx, number)
		require.NoError(r.t, err)
		id = tx.CallerID(rand.Text())
		_, _, err = payoutdb.Create(r.t.Context(), tx, payoutdb.Request{ID: id, Account: account.ID, Amount: yuan * money.Yuan, Payee: movingPayee, Approved: true})
		return err
	})
	return id
}

func (r movingRig) state(id ref.ID) ledger.State {
	return webtest.Value[ledger.State](r.Site, `select state from transactions where id = $1`, id)
}

func (r movingRig) awaitPaid(id ref.ID) {
	r.Await("the payout to be paid", func() bool { return r.state(id) == ledger.Success })
}

// oldSystemPays books a debit that Bursar did not order, and imports the statement.
func (r movingRig) oldSystemPays(yuan money.Amount) {
	r.bankShows(farmsim.Movement{
		Account: webtest.BankAccount, Amount: -yuan * money.Yuan, PartyBank: movingPayee.Bank, PartyAccount: movingPayee.Account, PartyName: movingPayee.Name,
	})
}

func (r movingRig) bankShows(movement farmsim.Movement) {
	_, err := r.Farm.Book(movement)
	require.NoError(r.t, err)
	var statement strings.Builder
	require.NoError(r.t, r.Farm.WriteStatement(&statement, webtest.BankAccount))
	r.MustRun("statement", "import", r.File("statement.csv", statement.String()), "--bank-account", webtest.BankAccount)
}

func (r movingRig) today() (day string) {
	r.Write(access.Auditor, func(tx *db.Tx) error { day = tx.Day.String(); return nil })
	return day
}

func TestAParallelPayoutIsNeverSentNotEvenAfterTheSwitch(t *testing.T) {
	r := movingLoad(t, webtest.SiteFile)
	r.Serve()
	require.NoError(t, r.switchWing(site.OldSystem, 0))
	settled, cancelled := r.pay(webtest.Zhang, 100), r.pay(webtest.Li, 70)
	r.awaitPaid(r.pay(webtest.Wang, 30))
	require.Len(t, r.Farm.Payments(), 1)

	require.NoError(t, r.switchWing(site.Bursar, 0))
	r.awaitPaid(r.accept(r.pay(webtest.Zhang, 40)))
	require.Len(t, r.Farm.Payments(), 2)
	require.Equal(t, ledger.Pending, r.state(settled))
	require.Equal(t, "payout_not_ready", fault.Code(r.try(access.Clerk, func(tx *db.Tx) error {
		p, err := payoutdb.Lock(t.Context(), tx, settled)
		require.NoError(t, err)
		return payoutdb.BeginAttempt(t.Context(), tx, &p)
	})))
	r.SignIn(access.Clerk).Get("/transactions/" + settled.String()).Expect("Bursar will never send it")

	r.oldSystemPays(100)
	require.Equal(t, ledger.Success, r.state(settled))
	r.Write(access.Clerk, func(tx *db.Tx) error { return payoutdb.Cancel(t.Context(), tx, cancelled, "未付") })
	r.MustRun("reconcile")
	r.MustRun("verify")
	require.Len(t, r.Farm.Payments(), 2)

	r.oldSystemPays(70)
	require.Equal(t, "paid_after_refund", webtest.Value[string](r.Site, `select kind from discrepancies where transaction_id = $1`, cancelled))
}

func TestAPayoutEnteredAfterItsLineIsSettledByIt(t *testing.T) {
	r := movingLoad(t, webtest.SiteFile)
	require.NoError(t, r.switchWing(site.OldSystem, 0))
	r.oldSystemPays(100)
	late := r.pay(webtest.Zhang, 100)
	r.MustRun("reconcile")
	require.Equal(t, ledger.Success, r.state(late))
}

func TestAParallelPayoutIsInNoFile(t *testing.T) {
	r := movingLoad(t, byFile)
	r.Serve()
	unsent := r.pay(webtest.Zhang, 5)
	require.Equal(t, "payouts_unsent", fault.Code(r.switchWing(site.OldSystem, 0)))
	r.Write(access.Clerk, func(tx *db.Tx) error { return payoutdb.Cancel(t.Context(), tx, unsent, "改由旧系统支付") })

	require.NoError(t, r.switchWing(site.OldSystem, 0))
	r.pay(webtest.Zhang, 100)
	require.NoError(t, r.switchWing(site.Bursar, 0))
	r.accept(r.pay(webtest.Zhang, 30))
	r.SignIn(access.Clerk).Get("/payout-files/new/"+webtest.BankAccount).Submit("Export these payouts", nil).Expect("1 payout, 30.00 in all")
}

func TestDifferencesHoldTheSwitchUntilABatchMendsThem(t *testing.T) {
	r := movingLoad(t, webtest.SiteFile)
	r.Serve()
	require.NoError(t, r.switchWing(site.OldSystem, 0))
	clerk := r.SignIn(access.Clerk)
	compare := func(rows string) *webtest.Page {
		return clerk.Get("/moving/comparisons/new").Submit("Compare the balances", webtest.Fields{"day": r.today(), "file": r.File("old.csv", "编号,姓名,余额\n"+rows)})
	}
	compare("3301000001,张三,many\n").Expect("Nothing was compared", "many")
	first := compare("3301000001,张叁,1000\n3301000009,赵六,5\n").Expect("3 differences", "has this number as 张叁")
	require.NotContains(t, first.Text(), "Draft an adjustment batch")
	require.Equal(t, "differences_remain", fault.Code(r.switchWing(site.Bursar, 2)))

	const export = "3301000001,张三,1012.50\n3301000002,李四,1990.00\n3301000003,王五,1.00\n"
	second := compare(export).Expect("2 differences", "their wings: 1 row")
	require.Equal(t, "differences_remain", fault.Code(r.switchWing(site.Bursar, 1)))
	clerk.Get(first.URL.Path).Expect("There is a later comparison")

	download := r.File("repairs.xlsx", second.Follow("Download as adjustments").Body)
	clerk.Get("/batches/new?kind=adjustments").
		Submit("Check the file", webtest.Fields{"title": "差异", "against": "shortfall", "count": "2", "total": "2.50", "file": download}).Expect("12.50")
	draft := second.Follow("Draft an adjustment batch").Submit("Make the draft", nil)
	clerk.Get(draft.URL.Path+"/submit").Submit("Send for review", nil)
	id := webtest.Value[ref.ID](r.Site, `select id from reviews where kind = 'batch'`)
	r.SignIn(access.Supervisor).Get("/reviews/"+id.String()).Submit("Approve", nil)
	r.Await("the batch", func() bool {
		return webtest.Value[bool](r.Site, `select exists (select from batches where state = 'posted')`)
	})

	compare(export).Expect("0 differences")
	require.NoError(t, r.switchWing(site.Bursar, 0))
}

func TestAChangedPlanStopsPayouts(t *testing.T) {
	r := movingLoad(t, webtest.SiteFile)
	r.Serve()
	require.NoError(t, r.switchWing(site.OldSystem, 0))
	webtest.Value[int](r.Site, `insert into parallel_plans select institution_id, 2, '{}', seal from parallel_plans returning version`)
	r.SignIn(access.Clerk).Get("/").Expect("No payout can be entered")
	require.Equal(t, "broken_seal", fault.Code(r.try(access.Clerk, func(tx *db.Tx) error {
		account, err := ledgerdb.Prisoner(t.Context(), tx, webtest.Zhang)
		require.NoError(t, err)
		_, _, err = payoutdb.Create(t.Context(), tx, payoutdb.Request{ID: tx.CallerID("one"), Account: account.ID, Amount: money.Yuan, Payee: movingPayee})
		return err
	})))
}

func TestTheRunInABrowser(t *testing.T) {
	r := movingLoad(t, webtest.SiteFile)
	r.Serve()
	require.NoError(t, r.switchWing(site.OldSystem, 0))
	r.pay(webtest.Li, 70)
	clerk := r.Browser(access.Clerk)
	clerk.Go("/openings/new").Accessible().Screenshot("opening-form")
	clerk.Go("/moving").Click("Compare an export").Fill("Balances at the end of", r.today()).
		Upload("File", r.File("旧系统余额.csv", "编号,姓名,余额\n3301000001,张三,1012.50\n3301000002,李四,2000\n3301000009,赵六,5\n")).
		Click("Compare the balances").Expect("3 differences", "Compare again once the payout has ended").Screenshot("comparison")
	clerk.Go("/moving").Click("Switch to Bursar").Click("The whole institution, with its house accounts").Fill("Reason", "验收通过").
		Fill("Differences accepted", "3").Click("Continue").Expect("Bursar will never send them").Screenshot("switch").Click("Send for review")
	clerk.Go("/moving").Click("中文").Expect("并行运行").Screenshot("run-zh")
}
