package reconciledb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/match"
)

func TestTheBanksReversalOfADepositWaitsForTwoPeople(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.book("400.00", wang, zhang)
	w.book("400.00", zhao, li)
	w.clean()
	w.spend(zhang, "750")
	w.book("-400.00", wang, "冲正")
	w.statement()
	require.Contains(t, w.only(discrepancy.UnexplainedDebit).Summary.String(), "reversal of an earlier credit")
	require.Equal(t, yuan("150"), w.Account(zhang).Book)

	w.match(match.Request{Records: []string{w.likeliest(2)}}, 2)
	require.Equal(t, "0.00 0.00 0.00", w.buckets(zhang))
	require.Equal(t, yuan("-250"), w.House(ledger.Shortfall).Book)
	w.clean()

	w.book("-400.00", wang, "冲正")
	w.statement()
	require.NotContains(t, w.only(discrepancy.UnexplainedDebit).Summary.String(), "reversal", "a deposit is taken back once")
}

func TestAReversedCreditLeavesSuspense(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.book("60.00", wang, "生活费")
	w.book("60.00", zhao, "生活费")
	w.book("-60.00", nobody, "冲正 S10000")
	w.statement()
	w.match(match.Request{Records: []string{w.likeliest(2)}}, 2)
	require.Equal(t, w.line(1).ID, w.only(discrepancy.UnidentifiedCredit).Line)
	require.Equal(t, yuan("60"), w.House(ledger.Suspense).Book)
}
