package prisonerdb_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/db/reviewdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/review"
)

func readmit(tb testing.TB, books *dbtest.Books, numbers ...string) {
	for _, number := range numbers {
		id := books.Account(number).ID
		books.Do(books.Clerk, func(tx *db.Tx) error { return prisonerdb.Readmit(tb.Context(), tx, id, prisoner.Prisoner{}) })
	}
}

func awaitingReview(tb testing.TB, books *dbtest.Books) []review.Review {
	return dbtest.Get(books, func(tx *db.Tx) ([]review.Review, error) { return reviewdb.Where(tb.Context(), tx, `state = 'pending'`) })
}

// freezeAll has a court want 100.00 more than prisoner 2 has free.
func (s *groupSite) freezeAll() ref.ID {
	return s.MustPost(ledger.Freeze{
		ID: dbtest.NewID(), Account: s.Account("2").ID, Amount: 130 * money.Yuan, Take: ledger.TakeAndWait, Terms: ledger.HoldTerms{Reason: ledger.HoldCourt, Reference: "示例冻字第2号"},
	}).ID
}

func TestReadmissionAfterAGroupsFailureResumesOrdersAndFreezes(t *testing.T) {
	s := sendingSite(t)
	s.freezeAll()
	holds := func() string { return fmt.Sprint(s.Account("1").Holds, s.Account("2").Holds, s.Account("3").Holds) }
	before := holds()
	for range 2 {
		s.cancel(s.send(threeRows).ID)
		readmit(t, s.Books, "1", "2", "3")
		require.Equal(t, before, holds())
		require.Empty(t, awaitingReview(t, s.Books))
	}
	for _, number := range []string{"2", "3"} {
		s.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindDeposit, Account: s.Account(number).ID, Amount: 110 * money.Yuan})
	}
	assert.Equal(t, "10.00 0.00 190.00, 99.00 0.00 11.00", s.buckets("2", "3"))
}

func TestReadmissionBeforeAGroupsFailureResumesAFreeze(t *testing.T) {
	s := sendingSite(t)
	s.freezeAll()
	before := s.Account("2").Holds
	g := s.send(threeRows)
	readmit(t, s.Books, "2")
	s.cancel(g.ID)
	assert.Equal(t, before, s.Account("2").Holds)
}

func TestReadmissionLeavesAFreezeThatWasLiftedMeanwhile(t *testing.T) {
	s := sendingSite(t)
	hold := s.freezeAll()
	s.cancel(s.send(threeRows).ID)
	s.MustPost(ledger.Release{ID: dbtest.NewID(), Account: s.Account("2").ID, Hold: hold})
	readmit(t, s.Books, "2")
	assert.Zero(t, s.Account("2").Owed)
}

func TestReadmissionAfterASettlementsFailureResumesItsOrderAndReserve(t *testing.T) {
	r := newSettlementRig(t)
	id := r.fine("第1号", 300, ledger.HoldTerms{Priority: 1, SharePercent: 10})
	before := r.Account("1").Balances
	r.cancel(r.settle(prisoner.SettlementTerms{Kind: prisoner.Release}).ID)
	readmit(t, r.Books, "1")
	assert.Equal(t, before, r.Account("1").Balances)
	assert.Equal(t, 300*money.Yuan, r.order(id).Wanted)
	assert.Equal(t, prisoner.OrderCollecting, r.order(id).State())
	assert.Empty(t, awaitingReview(t, r.Books))
}

func TestReadmissionFreezesAReserveThatFailedWithItsGroupAndThenAlone(t *testing.T) {
	s := sendingSite(t)
	s.cancel(s.send(threeRows).ID)
	s.approved(s.settleAlone("1", prisoner.Remainder))
	r := settlementRig{Books: s.Books, t: t, id: s.Account("1").ID}
	r.cancel(r.latest().ID)
	readmit(t, s.Books, "1")
	assert.Equal(t, "100.00 80.00 20.00", s.buckets("1"))
}

func TestAnOrderThatMayHaveBeenPaidElsewhereOnlyCollectsUntilItIsReviewed(t *testing.T) {
	r := newSettlementRig(t)
	id := r.fine("第1号", 300, ledger.HoldTerms{Priority: 1, SharePercent: 10})
	release := r.settle(prisoner.SettlementTerms{Kind: prisoner.Release})
	for _, state := range []ledger.State{ledger.BankSubmitted, ledger.Success} {
		r.MustPost(r.Transaction(release.ID).Move(state, phrase.Message{}))
	}
	readmit(t, r.Books, "1")
	r.deposit(100)
	require.Equal(t, 10*money.Yuan, r.order(id).Held)
	pay := func() error {
		return r.DB.Write(t.Context(), r.Clerk, func(tx *db.Tx) error {
			_, err := prisonerdb.PayCreditor(t.Context(), tx, dbtest.NewID().String(), id, 10*money.Yuan, creditor)
			return err
		})
	}
	require.Equal(t, "not_approved", fault.Code(pay()))
	asked := awaitingReview(t, r.Books)
	require.Len(t, asked, 1)
	assert.EqualValues(t, ledgerdb.AboutTransaction(id), asked[0].Subject)
	require.NoError(t, r.approve(asked[0].ID))
	require.NoError(t, pay())
}
