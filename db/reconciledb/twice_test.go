package reconciledb_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/payoutdb"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/payout"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
	"bursar/domain/review"
)

// stopped screens what the sweep would, and reports whether that leaves the payout stopped.
func (w *world) stopped(id ref.ID) bool {
	w.tb.Helper()
	ctx := w.tb.Context()
	w.Do(w.System, func(tx *db.Tx) error {
		due, err := payoutdb.ToScreen(ctx, tx)
		for _, one := range due {
			p, err := payoutdb.Lock(ctx, tx, one.ID)
			require.NoError(w.tb, err)
			require.NoError(w.tb, payoutdb.Screen(ctx, tx, &p))
		}
		return err
	})
	return dbtest.Get(w.Books, func(tx *db.Tx) (payout.Payout, error) { return payoutdb.Get(ctx, tx, id) }).Suspect
}

func (w *world) askToSend(id ref.ID) (review.Review, error) {
	return db.Write(w.tb.Context(), w.DB, w.Clerk, func(tx *db.Tx) (review.Review, error) {
		return payoutdb.AskToAccept(w.tb.Context(), tx, dbtest.NewID().String(), id, "the family says so")
	})
}

func (w *world) cancel(id ref.ID) {
	w.Do(w.Clerk, func(tx *db.Tx) error { return payoutdb.Cancel(w.tb.Context(), tx, id, "not due") })
}

func TestAnUnsentPayoutOfMoneyThatNeverExistedIsStopped(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	mistyped := w.takeCash("5000")
	large, small := w.send(zhang, "4000", wang, ledger.Pending), w.send(zhang, "100", zhao, ledger.Pending)
	other := w.send(li, "4000", wang, ledger.Pending)
	w.reverse(mistyped.ID, "")
	require.Equal(t, yuan("3600"), w.Account(zhang).Owed)
	require.Equal(t, []bool{true, true, false}, []bool{w.stopped(large), w.stopped(small), w.stopped(other)})
	_, err := w.askToSend(large)
	require.Equal(t, "payer_in_debt", fault.Code(err))

	w.cancel(large)
	require.False(t, w.stopped(small))
	require.Equal(t, yuan("400"), w.Account(zhang).Available())
	require.Zero(t, w.House(ledger.Shortfall).Book)
}

func TestAPayoutOfADepositThatWasAnothersIsStopped(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.book("900.00", wang, zhang)
	w.clean()
	id := w.send(zhang, "1000", zhao, ledger.Pending)
	w.match(match.Request{Shares: []match.Share{{Prisoner: li}}}, 0)
	require.True(t, w.stopped(id))

	w.takeCash("500")
	require.False(t, w.stopped(id), "it is his own money now")
}

func TestADebitThatThePayerHasBorneStopsItsPayout(t *testing.T) {
	t.Parallel()
	w := dedicated(t)
	w.book("-40.00", wang, "")
	w.clean()
	again := w.send(zhang, "40", wang, ledger.Pending)
	require.True(t, w.stopped(again))
	require.False(t, w.stopped(w.send(zhang, "40", zhao, ledger.Pending)))

	w.match(records(match.KindPayout, again), 0)
	require.Equal(t, ledger.Success, w.state(again))
	require.Equal(t, yuan("70"), w.Account(zhang).Available(), "150.00, less Wang’s once and Zhao’s")

	w.book("-10.00", wang, "")
	w.statement()
	w.wait(6 * week)
	require.False(t, w.stopped(w.send(zhang, "10", wang, ledger.Pending)), "it is long ago")
}

func TestAPayoutEnteredAgainStaysStoppedOnceItsLateDebitIsCharged(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.end(w.send(zhang, "200", wang, ledger.Timeout), ledger.Failed)
	again, other := w.send(zhang, "200", wang, ledger.Pending), w.send(li, "200", wang, ledger.Pending)
	w.book("-200.00", wang, "")
	w.statement()
	require.True(t, w.stopped(again))
	w.remedy(w.only(discrepancy.PaidAfterRefund), reconcile.Choice{Remedy: reconcile.Charge, Prisoner: zhang})
	require.Equal(t, []bool{true, false}, []bool{w.stopped(again), w.stopped(other)})

	asked, err := w.askToSend(again)
	require.NoError(t, err)
	require.NoError(t, w.approve(asked.ID))
	require.False(t, w.stopped(again))
}

func TestWhoeverEnteredAStoppedPayoutDoesNotSendItOn(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.book("-40.00", wang, "")
	w.statement()
	id, from := dbtest.NewID(), w.Account(zhang).ID
	w.Do(w.Supervisor, func(tx *db.Tx) error {
		_, _, err := payoutdb.Create(t.Context(), tx, payoutdb.Request{ID: id, Account: from, Amount: yuan("40"), Payee: wang, Approved: true})
		return err
	})
	asked, err := w.askToSend(id)
	require.NoError(t, err)
	require.Equal(t, "own_request", fault.Code(w.approve(asked.ID)))
}

func TestADebitToAnotherPayeeIsMatchedOnlyUnderReview(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.send(li, "500", wang, ledger.Success)
	w.book("-500.00", zhao, "")
	w.statement()
	asked, err := w.askMatch(records(match.KindPayout, id), 0)
	require.NoError(t, err)
	require.Contains(t, fmt.Sprint(asked.Content), zhao.Name)
	require.NotEmpty(t, asked.Warnings)
	require.Equal(t, yuan("-500"), w.Transaction(id).Uncleared)
	require.NotEmpty(t, w.Discrepancies())
	require.NoError(t, w.approve(asked.ID))
	w.clean()
}

func TestLostCashThatTurnsUpRepaysTheHouseAndNotThePrisoner(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	taken := w.takeCash("80")
	w.wait(3 * week)
	w.run()
	w.remedy(w.only(discrepancy.CashOverdue), reconcile.Choice{Remedy: reconcile.BearLoss, House: ledger.Shortfall})
	w.book("80", nobody, "现金存入 "+taken.Batch.Short())
	w.statement()
	w.only(discrepancy.UnidentifiedCredit)
	w.match(match.Request{Shares: []match.Share{{House: ledger.Shortfall}}}, 0)
	w.clean()
	require.Equal(t, yuan("580"), w.Account(zhang).Book)
	require.Zero(t, w.House(ledger.Shortfall).Book)
}
