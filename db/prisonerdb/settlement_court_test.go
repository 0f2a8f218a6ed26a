package prisonerdb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/prisonerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/prisoner"
	"bursar/domain/review"
	"bursar/domain/settings"
)

func TestCourtOrdersCollectInTurnAndBlockReleaseUntilPaid(t *testing.T) {
	r := newSettlementRig(t)
	r.Set(func(s *settings.Settings) { s.ReviewOver = 1000 * money.Yuan })
	second := r.fine("第2号", 500, ledger.HoldTerms{Priority: 2, SharePercent: 50, Floor: 200 * money.Yuan})
	first := r.fine("第1号", 60, ledger.HoldTerms{Priority: 1, SharePercent: 70})
	r.deposit(100)
	// The first takes all it wants, and the second stops at the protected balance.
	require.Equal(t, prisoner.OrderCollected, r.order(first).State())
	require.Equal(t, 20*money.Yuan, r.order(second).Held)

	_, err := r.request(prisoner.SettlementTerms{Kind: prisoner.Release})
	require.ErrorContains(t, err, "Pay it to the creditor")
	_, err = r.Post(ledger.Release{ID: dbtest.NewID(), Account: r.id, Hold: first})
	require.ErrorContains(t, err, "needs a review")

	pay := func(yuan money.Amount, to payout.Payee) (payout.Payout, error) {
		return db.Write(t.Context(), r.DB, r.Clerk, func(tx *db.Tx) (payout.Payout, error) {
			return prisonerdb.PayCreditor(t.Context(), tx, dbtest.NewID().String(), first, yuan*money.Yuan, to)
		})
	}
	_, err = pay(61, creditor)
	require.Equal(t, "insufficient_funds", fault.Code(err))
	usual, err := pay(40, creditor)
	require.NoError(t, err)
	other, err := pay(20, himself)
	require.NoError(t, err)
	require.True(t, usual.Approved)
	require.False(t, other.Approved)
	r.cancel(other.ID)
	require.Equal(t, []money.Amount{40 * money.Yuan, 20 * money.Yuan}, []money.Amount{r.order(first).Paying, r.order(first).Held})

	asked, err := db.Write(t.Context(), r.DB, r.Clerk, func(tx *db.Tx) (review.Review, error) {
		return prisonerdb.RequestEndOrder(t.Context(), tx, "end", second, "再审撤销")
	})
	require.NoError(t, err)
	require.Equal(t, prisoner.OrderCollecting, r.order(second).State())
	require.NoError(t, r.approve(asked.ID))
	require.Equal(t, prisoner.OrderEnded, r.order(second).State())
	require.Equal(t, 220*money.Yuan, r.Account("1").Available())
}
