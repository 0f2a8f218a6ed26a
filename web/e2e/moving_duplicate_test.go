package e2e_test

import (
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/prisonerdb"
	"bursar/db/reconciledb"
	"bursar/db/sitedb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/bankfile"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/site"
	"bursar/jobs/farmsim"
	"bursar/web/server"
	"bursar/web/webtest"

	"github.com/stretchr/testify/require"
)

var byFile = strings.NewReplacer("channels:\n", "channels:\n  - { code: portal, kind: file }\n", "channel: farm", "channel: portal").Replace(webtest.SiteFile)

func (r movingRig) approve(role access.Role, id ref.ID) error {
	return r.try(role, func(tx *db.Tx) error {
		_, err := server.Desk.Approve(r.t.Context(), tx, id, "")
		return err
	})
}

func (r movingRig) pending(kind string) ref.ID {
	return webtest.Value[ref.ID](r.Site, `select id from reviews where kind = $1 and state = 'pending'`, kind)
}

// accept has two people say that a stopped payout is another payment.
func (r movingRig) accept(id ref.ID) ref.ID {
	r.Write(access.Clerk, func(tx *db.Tx) error {
		_, err := payoutdb.AskToAccept(r.t.Context(), tx, rand.Text(), id, "已向家属核实")
		return err
	})
	require.NoError(r.t, r.approve(access.Supervisor, r.pending("payout_duplicate")))
	return id
}

func (r movingRig) stopped(id ref.ID) bool {
	return webtest.Value[bool](r.Site, `select suspect from payouts where id = $1`, id)
}

// settle has two people match a payout to the one unexplained debit.
func (r movingRig) settle(id ref.ID) {
	r.Write(access.Clerk, func(tx *db.Tx) error {
		line, err := db.Only(statementdb.LinesWhere(r.t.Context(), tx, `l.status = 'unexplained'`))
		require.NoError(r.t, err)
		_, err = reconciledb.Match(r.t.Context(), tx, rand.Text(),
			match.Request{Lines: []match.Seen{match.See(line)}, Records: []string{"payout:" + id.String()}, Reason: "旧系统已付"})
		return err
	})
	require.NoError(r.t, r.approve(access.Supervisor, r.pending("match")))
	require.Equal(r.t, ledger.Success, r.state(id))
	require.False(r.t, r.stopped(id))
}

func TestADebitStopsItsPayoutAndSettlesIt(t *testing.T) {
	r := movingLoad(t, webtest.SiteFile)
	early := r.pay(webtest.Zhang, 250)
	r.oldSystemPays(250)
	r.Serve()
	r.Await("the payout to be stopped", func() bool { return r.stopped(early) })
	clerk := r.SignIn(access.Clerk)
	clerk.Get("/").Expect("Payouts stopped as possible duplicates")
	clerk.Get("/transactions/"+early.String()).Expect("The bank may have paid this already", "Ask to send it all the same")
	clerk.Get("/match?record=payout:" + early.String()).Expect("250.00")
	r.settle(early)

	r.oldSystemPays(60)
	var unapproved payout.Payout
	r.Write(access.Clerk, func(tx *db.Tx) error {
		account, err := ledgerdb.Prisoner(t.Context(), tx, webtest.Li)
		require.NoError(t, err)
		unapproved, _, err = payoutdb.Create(t.Context(), tx, payoutdb.Request{
			ID: tx.CallerID("late"), Account: account.ID, Amount: 60 * money.Yuan, Payee: movingPayee, AlwaysReview: true,
		})
		return err
	})
	require.True(t, unapproved.Suspect)
	r.settle(unapproved.ID)
	require.Zero(t, webtest.Value[int](r.Site, `select count(*) from reviews where state = 'pending'`))
	require.Empty(t, r.Farm.Payments())
	r.MustRun("reconcile")
	r.MustRun("verify")
}

func TestADebitThatComesAfterTheAttemptStopsTheSend(t *testing.T) {
	r := movingLoad(t, webtest.SiteFile)
	id := r.pay(webtest.Zhang, 250)
	r.Write(access.Clerk, func(tx *db.Tx) error { return payoutdb.StartTransfer(t.Context(), tx, id) })
	r.oldSystemPays(250)
	r.Serve()
	r.Await("the payout to be stopped", func() bool { return r.stopped(id) })
	r.awaitPaid(r.pay(webtest.Li, 30))
	require.Len(t, r.Farm.Payments(), 1)

	r.SignIn(access.Clerk).Get("/payouts/"+id.String()+"/accept").Submit("Continue", webtest.Fields{"reason": "另一笔"}).Submit("Send for review", nil)
	require.NoError(t, r.approve(access.Supervisor, r.pending("payout_duplicate")))
	r.awaitPaid(id)
	r.SignIn(access.Clerk).Get("/transactions/" + id.String()).Expect("Accepted as another payment (另一笔)")
}

func TestAFileTakesAPayoutOnlyPastTheVeryDebitsAccepted(t *testing.T) {
	r := movingLoad(t, byFile)
	queued := func() (count int) {
		r.Write(access.Clerk, func(tx *db.Tx) error {
			bank, err := ledgerdb.BankAccountByNumber(t.Context(), tx, webtest.BankAccount)
			require.NoError(t, err)
			queue, _, err := payoutdb.ExportQueue(t.Context(), tx, bank)
			count = len(queue.Payouts)
			return err
		})
		return count
	}
	id := r.pay(webtest.Zhang, 250)
	require.Equal(t, 1, queued())
	r.oldSystemPays(250)
	require.Zero(t, queued())
	r.accept(id)
	require.Equal(t, 1, queued())
	r.oldSystemPays(250)
	require.Zero(t, queued())
}

func TestAPayoutNearASwitchOrAMoveAsksWhoPaid(t *testing.T) {
	r := movingLoad(t, webtest.SiteFile)
	require.NoError(t, r.switchWing(site.OldSystem, 0))
	left := r.pay(webtest.Li, 70)
	r.Write(access.Clerk, func(tx *db.Tx) error {
		li, err := ledgerdb.Prisoner(t.Context(), tx, webtest.Li)
		require.NoError(t, err)
		return prisonerdb.MoveToWing(t.Context(), tx, li.ID, "九监区")
	})
	moved, again := r.pay(webtest.Li, 20), r.pay(webtest.Li, 70)
	require.NoError(t, r.switchWing(site.Bursar, 0))
	switched, paid := r.pay(webtest.Zhang, 40), r.pay(webtest.Zhang, 250)
	for _, id := range []ref.ID{moved, again, switched, paid} {
		require.True(t, r.stopped(id))
	}
	require.False(t, r.stopped(r.pay(webtest.Wang, 5)), "his wing was never the old system’s")

	// Days later, a statement that runs past the switch shows what the old system paid.
	later := time.Now().AddDate(0, 0, 3)
	r.oldSystemPays(250)
	_, err := r.Farm.Book(farmsim.Movement{At: later, Account: webtest.BankAccount, Amount: money.Yuan, Memo: "利息"})
	require.NoError(t, err)
	var statement strings.Builder
	require.NoError(t, r.Farm.WriteStatement(&statement, webtest.BankAccount))
	r.DB = r.DB.At(later.Add(time.Hour))
	r.Write(access.Clerk, func(tx *db.Tx) error {
		bank, err := ledgerdb.BankAccountByNumber(t.Context(), tx, webtest.BankAccount)
		require.NoError(t, err)
		_, err = reconciledb.ImportFile(t.Context(), tx, bank.ID, "later.csv", []byte(statement.String()), bankfile.Options{})
		return err
	})
	for id, stopped := range map[ref.ID]bool{moved: false, switched: false, again: true, paid: true} {
		r.Write(access.Clerk, func(tx *db.Tx) error {
			p, err := payoutdb.Lock(t.Context(), tx, id)
			require.NoError(t, err)
			return payoutdb.Screen(t.Context(), tx, &p)
		})
		require.Equal(t, stopped, r.stopped(id))
	}
	r.settle(paid)
	require.True(t, webtest.Value[bool](r.Site, `select parallel and attempts = 0 from payouts where id = $1`, left))
}

func TestASecondOpeningLeavesSwitchedWingsSwitched(t *testing.T) {
	r := movingLoad(t, byFile)
	require.NoError(t, r.switchWing(site.OldSystem, 0))
	require.NoError(t, r.switchWing(site.Bursar, 0))
	r.MustRun("opening", "import", r.File("more.csv", "编号,姓名,监区,余额\n3301000021,赵六,一监区,10\n3301000022,钱七,九监区,20\n"),
		"--bank-account", "9000000002", "--bank", "示例银行", "--channel", "portal", "--day", (calendar.MustParse(r.today()) - 1).String(),
		"--balance", "30", "--count", "2", "--total", "30", "--parallel")
	r.Write(access.Auditor, func(tx *db.Tx) error {
		plan, err := payoutdb.ParallelPlan(t.Context(), tx)
		require.False(t, plan.Parallel(firstWing))
		require.True(t, plan.Parallel("九监区"))
		return err
	})
}

func TestASwitchShowsItsReviewerTheDifferencesThatItAccepts(t *testing.T) {
	r := movingLoad(t, webtest.SiteFile)
	r.Serve()
	require.NoError(t, r.switchWing(site.OldSystem, 0))
	compare := func(balance string) {
		r.SignIn(access.Clerk).Get("/moving/comparisons/new").Submit("Compare the balances",
			webtest.Fields{"day": r.today(), "file": r.File("old.csv", "编号,余额\n3301000002,2000\n3301000001,"+balance)})
	}
	compare("1012.50")
	r.Write(access.Clerk, func(tx *db.Tx) error {
		_, err := sitedb.RequestSwitch(t.Context(), tx, "one", site.SwitchRequest{
			Switch: site.Switch{To: site.Bursar, Wings: []string{firstWing}}, Reason: "按计划", Accepted: 1,
		})
		return err
	})
	r.SignIn(access.Supervisor).Get("/reviews/"+r.pending("switch").String()).Expect("3301000001 张三", "1,012.50 in the old system")
	compare("9000")
	require.Equal(t, "differences_remain", fault.Code(r.approve(access.Supervisor, r.pending("switch"))))
}

func TestAPayoutStoppedForADebtGoesOnOnceThatIsPaid(t *testing.T) {
	r := movingLoad(t, webtest.SiteFile)
	take := func(key string) (taken prisoner.CashReceipt) {
		r.Write(access.Clerk, func(tx *db.Tx) (err error) {
			taken, err = prisonerdb.TakeCash(t.Context(), tx, key, prisonerdb.CashDeposit{Account: webtest.Zhang, Amount: 500 * money.Yuan, Payer: "赵六"})
			return err
		})
		return taken
	}
	mistaken := take("another’s")
	id := r.pay(webtest.Zhang, 1200)
	r.Write(access.Supervisor, func(tx *db.Tx) error {
		_, err := ledgerdb.Reverse(t.Context(), tx, ledgerdb.Reversal{Transaction: mistaken.ID, Reason: "录错"})
		return err
	})
	r.Serve()
	r.Await("the payout to be stopped", func() bool { return r.stopped(id) })
	clerk := r.SignIn(access.Clerk)
	clerk.Get("/payouts").Expect("Stopped for a debt")
	shown := clerk.Get("/transactions/"+id.String()).Expect("owes 200.00 to the pool", "Cancel it")
	require.NotContains(t, shown.Text(), "Ask to send it all the same")
	require.Empty(t, r.Farm.Payments())
	take("his own")
	r.awaitPaid(id)
}
