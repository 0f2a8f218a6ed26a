package prisonerdb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/review"
)

func TestTheReserveIsFreedEarlyOnlyByTwoPeople(t *testing.T) {
	r := newSettlementRig(t)
	reserve := r.Account("1").Holds[0].ID
	_, err := r.Post(ledger.Release{ID: dbtest.NewID(), Account: r.id, Hold: reserve})
	require.Equal(t, "invalid_hold", fault.Code(err))

	ask := func(amount money.Amount) (review.Review, error) {
		return db.Write(t.Context(), r.DB, r.Clerk, func(tx *db.Tx) (review.Review, error) {
			early := ledgerdb.EarlyRelease{Account: r.id, Hold: reserve, Amount: amount, Reason: "家属重病"}
			return ledgerdb.RequestEarlyRelease(t.Context(), tx, dbtest.NewID().String(), early)
		})
	}
	_, err = ask(21 * money.Yuan)
	require.Equal(t, "invalid_amount", fault.Code(err))
	asked, err := ask(0)
	require.NoError(t, err)
	require.Equal(t, 20*money.Yuan, r.Account("1").Frozen)

	r.MustPost(ledger.Credit{
		ID: dbtest.NewID(), Kind: ledger.KindWage, Account: r.id, Amount: 50 * money.Yuan, Into: ledger.Into{Labour: 50 * money.Yuan, Reserve: 5 * money.Yuan},
	})
	require.NoError(t, r.approve(asked.ID))
	require.Equal(t, 5*money.Yuan, r.Account("1").Frozen, "only what the reviewer saw is freed")
}
