package reconciledb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/reviewdb"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/reconcile"
	"bursar/domain/review"
	"bursar/domain/settings"
)

func TestSyncTakesPersonalLabourFrozenAndLinesTakeItsPlace(t *testing.T) {
	t.Parallel()
	w := dedicated(t)
	w.book("-100.00", nobody, "取款")
	w.book("-60.00", nobody, "取款")
	run := w.reading("20")
	require.True(t, run.Clean())
	require.Contains(t, run.Repairs[0].String(), "took 160.00")
	require.Equal(t, "0.00 0.00 20.00", w.buckets(zhang))
	require.True(t, w.reading("20").Clean())

	w.book("-5.00", nobody, "取款")
	w.clean()
	require.Equal(t, "0.00 0.00 15.00", w.buckets(zhang))
}

func TestMisreadBalanceIsGivenBack(t *testing.T) {
	t.Parallel()
	w := dedicated(t)
	w.book("-30.00", nobody, "取款")
	w.reading("15")
	require.Equal(t, "0.00 0.00 15.00", w.buckets(zhang))
	w.statement()
	require.True(t, w.reading("150").Clean())
	require.Equal(t, "70.00 50.00 30.00", w.buckets(zhang))
}

func TestRiseInTheBalanceCreditsNobody(t *testing.T) {
	t.Parallel()
	w := dedicated(t)
	w.book("40.00", wang, "")
	w.reading("220")
	w.only(discrepancy.Unaccounted)
	require.Equal(t, "100.00 50.00 30.00", w.buckets(zhang))
	w.clean()
}

func TestReadingIsNotUsedWhileAPayoutIsWithTheBank(t *testing.T) {
	t.Parallel()
	w := dedicated(t)
	w.send(zhang, "40", wang, ledger.BankSubmitted)
	w.book("-40.00", wang, "")
	require.False(t, w.reading("140").Figure.IsReading())
	w.clean()
	require.Equal(t, "60.00 50.00 30.00", w.buckets(zhang))
}

func TestSyncThatFallsShortPostsNothing(t *testing.T) {
	t.Parallel()
	w := dedicated(t)
	w.spend(zhang, "150")
	w.book("-50.00", nobody, "取款")
	w.reading("130")
	w.only(discrepancy.SyncShortfall)
	require.Equal(t, "0.00 0.00 30.00", w.buckets(zhang))

	w.statement() // the line says the same, and takes over from the reading
	w.remedy(w.only(discrepancy.SyncShortfall), reconcile.Choice{Remedy: reconcile.Charge, Prisoner: zhang})
	w.clean()
	require.Equal(t, yuan("20"), w.Account(zhang).Owed)
}

func TestSyncThatLeftADebtIsGivenBackToo(t *testing.T) {
	t.Parallel()
	w := dedicated(t)
	w.spend(zhang, "150")
	w.reading("130")
	w.remedy(w.only(discrepancy.SyncShortfall), reconcile.Choice{Remedy: reconcile.TakeSync})
	require.Equal(t, yuan("20"), w.Account(zhang).Owed)
	require.True(t, w.reading("180").Clean())
	require.Zero(t, w.Account(zhang).Owed)
	require.Equal(t, yuan("30"), w.Account(zhang).Book)
}

func TestSyncUnderReviewIsNeverDeductedBesideItsLine(t *testing.T) {
	t.Parallel()
	w := dedicated(t)
	w.Set(func(s *settings.Settings) { s.ReviewSyncs = true })
	request := func() review.Review {
		d := w.only(discrepancy.SyncToReview)
		asked, err := db.Read(t.Context(), w.DB, w.Clerk, func(tx *db.Tx) ([]review.Review, error) {
			return reviewdb.Where(t.Context(), tx, `subject = $2 and state = 'pending'`, discrepancydb.About(d.ID))
		})
		require.NoError(t, err)
		require.Len(t, asked, 1)
		return asked[0]
	}
	w.book("-10.00", nobody, "取款")
	w.reading("170")
	require.Equal(t, "100.00 50.00 30.00", w.buckets(zhang))
	require.NoError(t, w.approve(request().ID))
	require.Equal(t, "90.00 50.00 30.00", w.buckets(zhang))

	w.book("-20.00", nobody, "取款")
	w.reading("150")
	overtaken := request()
	w.load(w.rows)
	require.Error(t, w.approve(overtaken.ID))
	w.clean()
	require.Equal(t, "70.00 50.00 30.00", w.buckets(zhang))
}

func TestSyncIsNotGivenBackWhileAHeldLineReportsTheSameMoney(t *testing.T) {
	t.Parallel()
	w := dedicated(t)
	w.send(zhang, "40", wang, ledger.Failed)
	w.book("-40.00", wang, "")
	w.reading("140")
	w.statement()
	require.Equal(t, "60.00 50.00 30.00", w.buckets(zhang))
	w.remedy(w.only(discrepancy.PaidAfterRefund), reconcile.Choice{Remedy: reconcile.Charge, Prisoner: zhang})
	w.clean()
	require.Equal(t, "60.00 50.00 30.00", w.buckets(zhang))
}
