package e2e_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

// pay enters a payout as a program would, so that the same key gives the same id.
func (m recoveryMachine) pay(key string, yuan money.Amount) (id ref.ID) {
	m.Write(access.Clerk, func(tx *db.Tx) error {
		payer, err := ledgerdb.Prisoner(m.t.Context(), tx, webtest.Wang)
		require.NoError(m.t, err)
		id = tx.CallerID(key)
		_, _, err = payoutdb.Create(m.t.Context(), tx, payoutdb.Request{
			ID: id, Account: payer.ID, Amount: yuan * money.Yuan, Payee: payout.Payee{Bank: "KTB", Account: payeeAccount, Name: "王五家属"},
		})
		return err
	})
	return id
}

const payeeAccount = "6200000000000000017"

// awaitStates waits for the payouts' states, in the order of their amounts. One whose debit is matched has a star.
func (m recoveryMachine) awaitStates(want string) {
	m.t.Helper()
	var found string
	defer func() { require.Equal(m.t, want, found) }()
	m.Await("payouts to be "+want, func() bool {
		found = webtest.Value[string](m.Site, `
			select string_agg(state || case when state = 'success' and uncleared = 0 then '*' else '' end, ' ' order by amount) from transactions where kind = 'payout'`)
		return found == want
	})
}

// statement imports debits of today, each as "amount,payee's account,memo".
func (m recoveryMachine) statement(debits ...string) {
	text, today := "交易日期,支出金额,对方账号,摘要\n", calendar.Of(time.Now(), time.FixedZone("", 8*60*60))
	for _, debit := range debits {
		text += fmt.Sprintf("%s,%s\n", today, debit)
	}
	m.MustRun("statement", "import", m.File("明细.csv", text), "--bank-account", webtest.BankAccount)
}

func (m recoveryMachine) accept() {
	m.Write(access.Supervisor, func(tx *db.Tx) error { return admindb.AcceptLoss(m.t.Context(), tx) })
}

func TestTheLineOfAForgottenFileSettlesItsPayouts(t *testing.T) {
	for name, debits := range map[string][]string{
		"a line each":      {"50.00," + payeeAccount + ",转账", "70.00," + payeeAccount + ",转账"},
		"the file’s total": {"120.00,,批量代发"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, dbtest.URL(t))
			m.pay("second", 70)
			after := m.copied().on(m.Dump()())
			after.watch()
			after.statement(debits...)
			after.awaitStates("success* success*")
		})
	}
}

func TestALostPayoutThatIsEnteredAgainIsPaidByItsDebit(t *testing.T) {
	t.Parallel()
	m := newMachine(t, dbtest.URL(t))
	after := m.copied().on(m.Dump()())
	after.Serve()
	after.statement("90.00," + payeeAccount + ",转账")
	after.pay("again", 90)
	after.awaitStates("pending success*")
}

func TestAnExportThatOnlyTheDataDirectoryRemembersIsNotRepeated(t *testing.T) {
	t.Parallel()
	m := newMachine(t, dbtest.URL(t))
	load := m.Dump()
	require.NoError(t, m.export())

	after := m.on(load())
	after.Serve()
	after.awaitStates("timeout")
	after.accept()
	require.Error(t, after.export())
	after.statement("50.00," + payeeAccount + ",转账")
	after.awaitStates("success*")
}

func TestFarmSaysWhatBecameOfEachOpenPayout(t *testing.T) {
	t.Parallel()
	m := recoveryMachine{webtest.NewFrom(t, webtest.SiteFile+"\nsettings: { review_over: \"1000.00\" }\n"), t}
	m.pay("paid at the second attempt", 10)
	m.pay("never approved", 1500)
	m.pay("approved later", 2000)
	load, lastNight := m.Dump(), m.copied()

	m.Farm.Script(farmsim.ReviewMismatch)
	stop := m.Serve()
	m.awaitStates("success pending pending")
	review := webtest.Value[string](m.Site, `select id::text from reviews where amount = 200000`)
	m.SignIn(access.Supervisor).Get("/reviews/"+strings.ReplaceAll(review, "-", "")).Submit("Approve", nil)
	m.pay("lost, and sent again by its program", 30)
	m.awaitStates("success success pending success")
	stop()

	after := lastNight.on(load())
	after.Serve()
	var file strings.Builder
	require.NoError(t, m.Farm.WriteStatement(&file, webtest.BankAccount))
	after.MustRun("statement", "import", after.File("明细.csv", file.String()), "--bank-account", webtest.BankAccount)
	after.pay("lost, and sent again by its program", 30)
	after.awaitStates("success* success* pending success*")
	after.awaitFarmsAnswers()
	require.Len(t, m.Farm.Payments(), 3)
	require.Equal(t, 700000-1000-3000-150000-200000, webtest.Value[int](after.Site, `select personal from accounts where number = $1`, webtest.Wang))
}

func TestACallbackAboutALostSendDoesNotKeepItsRecallGoing(t *testing.T) {
	t.Parallel()
	m := farmMachine(t)
	m.pay("of unknown outcome", 10)
	load, lastNight := m.Dump(), m.copied()
	m.Farm.Script(farmsim.UnknownUnpaid)
	stop := m.Serve()
	m.awaitStates("timeout")
	stop()

	after := lastNight.on(load())
	channel := webtest.Value[string](m.Site, `select channel from payouts`)
	task := webtest.Value[string](m.Site, `select task_id from payout_attempts`)
	require.NoError(t, after.DB.Write(t.Context(), access.System(0), func(tx *db.Tx) error {
		return payoutdb.HandleCallback(t.Context(), tx, channel, task, "{}")
	}))
	after.watch()
	after.Serve()
	after.awaitStates("timeout")
	after.Await("the recall to end", func() bool {
		return webtest.Value[bool](after.Site, `select coalesce(bool_and(due_at is null), false) from farm_tasks where purpose = 'recall'`)
	})
	require.Equal(t, 1, webtest.Value[int](after.Site, `
		select sum(times)::int from farm_calls where task = (select id from farm_tasks where purpose = 'recall')`))
}
