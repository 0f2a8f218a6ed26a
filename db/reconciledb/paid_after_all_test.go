package reconciledb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/payoutdb"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/payout"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
)

// requirePaid checks all that could lead a clerk to pay the payout again.
func (w *world) requirePaid(id ref.ID, paid bool) {
	w.tb.Helper()
	ctx := w.tb.Context()
	w.Do(w.Clerk, func(tx *db.Tx) error {
		again, err := payoutdb.Get(ctx, tx, id)
		require.NoError(w.tb, err)
		require.Equal(w.tb, paid, again.PaidAfterAll)
		again.ID = dbtest.NewID()

		notices, err := payoutdb.Notices(ctx, tx)
		require.NoError(w.tb, err)
		repeats, err := payoutdb.Repeats(ctx, tx, again)
		require.NoError(w.tb, err)
		histories, err := payoutdb.Histories(ctx, tx, again.Account)
		require.NoError(w.tb, err)
		_, listed := histories[again.Account].Repeated(payout.Terms{Payee: again.Payee, Amount: again.Amount}, 0, tx.Day)

		if paid {
			require.Equal(w.tb, []int{0, 1}, []int{len(notices), len(repeats)})
		} else {
			require.Equal(w.tb, []int{1, 0}, []int{len(notices), len(repeats)})
		}
		require.Equal(w.tb, paid, listed)
		return nil
	})
}

func TestAPayoutWhoseReturnWasUndoneCountsAsPaidUntilItTrulyComesBack(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.returned("400.00")
	for range 2 {
		w.requirePaid(id, false)
		w.match(undo, 1)
		w.requirePaid(id, true)
		w.match(records(match.KindReturn, id), 1)
	}
	w.requirePaid(id, false)
}

func TestAFailedPayoutThatTheBankPaidCountsAsPaid(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.send(zhang, "400", wang, ledger.Failed)
	w.book("-400.00", wang, "")
	w.statement()
	w.requirePaid(id, false)
	charge := func() {
		w.remedy(w.only(discrepancy.PaidAfterRefund), reconcile.Choice{Remedy: reconcile.Charge, Prisoner: zhang})
	}
	charge()
	w.requirePaid(id, true)

	w.match(undo, 0)
	w.requirePaid(id, false)
	w.run()
	charge()
	w.book("400.00", wang, "退汇")
	w.statement()
	w.requirePaid(id, false)
}

func TestTheReturnOfOneOfTwoEqualPayoutsIsNotGivenByTheirOrder(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.send(zhang, "55", wang, ledger.Success)
	lis := w.send(li, "55", wang, ledger.Success)
	w.book("-55.00", wang, "")
	w.book("-55.00", wang, "")
	w.statement()
	before := w.buckets(zhang)

	w.book("50.00", payout.Payee{}, "退汇 S10000")
	w.statement()
	require.Equal(t, before, w.buckets(zhang), "the bank may have taken Li's first")

	w.match(records(match.KindReturn, lis), 2)
	require.Equal(t, ledger.Reversed, w.state(lis))
	require.Equal(t, before, w.buckets(zhang))
}
