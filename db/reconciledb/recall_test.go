package reconciledb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/booktest"
	"bursar/db/statementdb"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

func match(d discrepancy.Discrepancy) reconcile.Choice {
	return reconcile.Choice{Remedy: reconcile.Match, Picks: d.Candidates[:1]}
}

func TestTheBanksReversalOfADepositIsTiedToIt(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.book("400.00", wang, zhang)
	w.book("400.00", zhao, li)
	w.clean()
	w.spend(zhang, "750")
	w.book("-400.00", wang, "冲正")
	w.statement()
	d := w.only(discrepancy.UnexplainedDebit)
	require.Equal(t, w.Account(zhang).ID, d.Account)
	require.Equal(t, reconcile.Match, reconcile.Remedies(d.Finding)[0])

	asked, err := w.ask(d, match(d))
	require.NoError(t, err)
	require.Equal(t, yuan("150"), w.Account(zhang).Book, "nothing is taken before the review")
	require.NoError(t, w.approve(asked.ID))
	require.Equal(t, ledger.Reversed, w.state(d.Transaction))
	require.Equal(t, "0.00 0.00 0.00", w.buckets(zhang))
	require.Equal(t, yuan("-250"), w.House(ledger.Shortfall).Book)
	w.clean()

	w.book("-400.00", wang, "冲正")
	w.statement()
	require.Empty(t, w.only(discrepancy.UnexplainedDebit).Candidates, "a deposit is taken back once")
}

func TestAReversalThatShowsNoPayerSettlesNoPayoutAndNamesNoPrisoner(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.book("100.00", wang, zhang)
	w.book("100.00", zhao, li)
	id := w.send(li, "100", wang, ledger.BankSubmitted)
	w.book("-100.00", nobody, "冲正")
	w.statement()
	d := w.only(discrepancy.UnexplainedDebit)
	require.Equal(t, ledger.BankSubmitted, w.state(id))
	require.Len(t, d.Candidates, 2)
	require.Zero(t, d.Account)
}

func TestAReversedCreditLeavesSuspense(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.book("60.00", wang, "生活费")
	w.book("60.00", zhao, "生活费")
	w.book("-60.00", nobody, "冲正 S10000")
	w.statement()
	for _, d := range w.Discrepancies() {
		if d.Kind == discrepancy.UnexplainedDebit {
			require.Len(t, d.Candidates, 1)
			w.remedy(d, match(d))
		}
	}
	left := w.only(discrepancy.UnidentifiedCredit).Line
	line := booktest.Get(w.Books, func(tx *db.Tx) (statement.Stored, error) { return statementdb.Line(t.Context(), tx, left) })
	require.Equal(t, zhao.Name, line.Name)
	require.Equal(t, yuan("60"), w.House(ledger.Suspense).Book)
}
