package reconciledb_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/reconciledb"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/payout"
)

// pull has Farm show one line that the bank has just booked.
func (w *world) pull(amount string, party payout.Payee, memo string) {
	w.tb.Helper()
	w.book(amount, party, memo)
	line := payout.Line{
		Fingerprint: "fp-" + w.now.String(), BookedAt: w.now, Amount: yuan(amount), Name: party.Name, Account: party.Account, Memo: memo,
	}
	w.Do(w.System, func(tx *db.Tx) error {
		_, err := reconciledb.ImportPull(w.tb.Context(), tx, w.Bank.ID, []payout.Line{line})
		return err
	})
}

func TestReturnThatIsSeenBeforeItsDebitWaitsForIt(t *testing.T) {
	t.Parallel()
	for before, after := range map[ledger.State]ledger.State{ledger.Success: ledger.Reversed, ledger.Timeout: ledger.Failed} {
		w := pooled(t)
		id := w.send(zhang, "400", wang, before)
		w.book("-400.00", wang, "") // beyond the reach of the pull
		w.pull("400.00", wang, "退汇")
		w.run()
		require.Equal(t, yuan("400"), w.House(ledger.Suspense).Book)

		w.clean()
		require.Equal(t, after, w.state(id))
		require.Equal(t, "300.00 200.00 0.00", w.buckets(zhang))
	}
}

func TestShortReturnAfterAGapInTheStatementsWaitsForItsDebit(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.send(zhang, "400", wang, ledger.Success)
	w.book("-400.00", wang, "")
	w.book("398.00", wang, "退汇")
	w.load(w.rows[1:])
	require.NotZero(t, w.House(ledger.Suspense).Book)

	w.statement()
	w.only(discrepancy.ShortReturn)
	require.Equal(t, yuan("498"), w.Account(zhang).Book)
}

func TestPayoutWhoseDebitMayBeAHeldLineIsNotCalledMissing(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.send(zhang, "100", wang, ledger.Success)
	w.book("-100.00", wang, "")
	w.clean()
	card := payout.Payee{Bank: "SCB", Account: "4500000002", Name: wang.Name}
	w.send(li, "100", card, ledger.Success)
	w.pull("-100.00", card, "")
	w.wait(96 * time.Hour)
	w.book("1.00", zhao, li)
	w.load(w.rows[2:])
	w.run()
	require.Contains(t, w.kinds(), discrepancy.AmbiguousMatch)
	require.NotContains(t, w.kinds(), discrepancy.NotOnStatement)
}

func TestPulledReturnKeepsWaitingWhenAStatementWithAGapShowsIt(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.send(zhang, "400", wang, ledger.Success)
	w.book("-400.00", wang, "")
	w.pull("400.00", wang, "退汇")
	w.load(w.rows[1:])
	require.NotZero(t, w.House(ledger.Suspense).Book)

	w.clean()
	require.Equal(t, ledger.Reversed, w.state(id))
}

func TestReturnWithNoDebitOnAWholeChainGoesToSuspense(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.send(zhang, "400", wang, ledger.Success)
	w.book("400.00", wang, "退汇")
	w.statement()
	require.Equal(t, yuan("400"), w.House(ledger.Suspense).Book)
	require.NotContains(t, w.kinds(), discrepancy.AmbiguousMatch)
}
