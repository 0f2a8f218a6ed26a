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
	"bursar/domain/payout"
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
		asked := awaitingReview(t, s.Books)
		require.Len(t, asked, 1, "the other side may have collected, whatever became of the payment")
		require.NoError(t, s.approve(asked[0].ID))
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
	assert.Len(t, awaitingReview(t, r.Books), 1, "a failed payout does not show that the prisoner never left")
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
	require.Equal(t, "not_approved", fault.Code(r.tryPaying(id, 10)))
	asked := awaitingReview(t, r.Books)
	require.Len(t, asked, 1)
	assert.EqualValues(t, ledgerdb.AboutTransaction(id), asked[0].Subject)
	require.NoError(t, r.approve(asked[0].ID))
	require.NoError(t, r.tryPaying(id, 10))
}

func (r settlementRig) tryPaying(id ref.ID, yuan money.Amount) error {
	return r.DB.Write(r.t.Context(), r.Clerk, func(tx *db.Tx) error {
		_, err := prisonerdb.PayCreditor(r.t.Context(), tx, dbtest.NewID().String(), id, yuan*money.Yuan, creditor)
		return err
	})
}

func (r settlementRig) approveAll() {
	for _, asked := range awaitingReview(r.t, r.Books) {
		require.NoError(r.t, r.approve(asked.ID))
	}
}

func (r settlementRig) orders() []prisoner.Order {
	return dbtest.Get(r.Books, func(tx *db.Tx) ([]prisoner.Order, error) {
		return prisonerdb.Orders(r.t.Context(), tx, prisonerdb.OrderFilter{}, db.Page{Limit: 5})
	})
}

// failedTransfer has prisoner 1 leave with a fine of 300.00, and returns the destination.
func (r settlementRig) failedTransfer() settlementRig {
	there := newGroupSite(r.t, r.Another("P02", nextPrison.Account))
	r.fine("第1号", 300, ledger.HoldTerms{Priority: 1, SharePercent: 100})
	r.cancel(r.settle(prisoner.SettlementTerms{Kind: prisoner.Transfer, Destination: there.Bank.Number}).ID)
	return settlementRig{Books: there.Books, t: r.t, id: there.Account("1").ID}
}

func TestACreditorIsPaidOnceThoughBothEndsOfAFailedTransferHaveTheOrder(t *testing.T) {
	here := newSettlementRig(t)
	there := here.failedTransfer()
	own, copied := here.orders()[0].ID, there.orders()[0].ID
	there.deposit(150)
	require.NoError(t, there.tryPaying(copied, 100))

	readmit(t, here.Books, "1")
	here.approveAll()
	here.deposit(300)
	assert.Equal(t, 200*money.Yuan, here.order(own).Held)
	assert.Equal(t, "collected_elsewhere", fault.Code(here.tryPaying(own, 200)))
	assert.Equal(t, "collected_elsewhere", fault.Code(there.tryPaying(copied, 50)))

	there.Do(there.Clerk, func(tx *db.Tx) error {
		_, err := prisonerdb.RequestEndOrder(t.Context(), tx, "end", copied, "未调入")
		return err
	})
	there.approveAll()
	require.NoError(t, here.tryPaying(own, 200))
}

func TestAFailedTransferIsMadeAgainAfterReadmission(t *testing.T) {
	here := newSettlementRig(t)
	there := here.failedTransfer()
	readmit(t, here.Books, "1")
	here.approveAll()
	again := here.settle(prisoner.SettlementTerms{Kind: prisoner.Transfer, Destination: there.Bank.Number})

	(&groupSite{Books: there.Books, tb: t}).bankShows(200*money.Yuan, payout.Payee{Name: "示例监狱P01", Account: here.Bank.Number}, here.Transaction(again.ID).Memo)
	assert.Equal(t, ledger.Balances{Personal: 100 * money.Yuan, Labour: 80 * money.Yuan, Frozen: 20 * money.Yuan, Book: 200 * money.Yuan}, there.Account("1").Balances)
	assert.Equal(t, 300*money.Yuan, there.Account("1").Owed)
}

func TestAReserveThatNeverLeftIsFrozenAgain(t *testing.T) {
	r := newSettlementRig(t).withCash(500, 90)
	before := r.Account("1").Balances
	r.settle(releaseWith(200, 0))
	r.Do(r.Clerk, func(tx *db.Tx) error {
		_, err := prisonerdb.CountCash(t.Context(), tx, r.Bank.ID, 500*money.Yuan)
		return err
	})
	readmit(t, r.Books, "1")
	assert.Equal(t, before, r.Account("1").Balances)
}

func TestReadmissionWaitsForAReserveInTransit(t *testing.T) {
	r := newSettlementRig(t)
	before := r.Account("1").Balances
	done := r.settle(release)
	require.Equal(t, "reserve_in_transit",
		fault.Code(r.DB.Write(t.Context(), r.Clerk, func(tx *db.Tx) error { return prisonerdb.Readmit(t.Context(), tx, r.id, prisoner.Prisoner{}) })))
	r.cancel(done.ID)
	readmit(t, r.Books, "1")
	assert.Equal(t, before, r.Account("1").Balances)
}

// leaveInDebt writes off 30.00, and has a refund of 10.00 reach the closed account.
func (r settlementRig) leaveInDebt() {
	mistaken := r.deposit(50)
	bought := r.MustPost(ledger.Transfer{ID: dbtest.NewID(), Kind: ledger.KindPurchase, From: r.id, To: r.House(ledger.Canteen).ID, Amount: 10 * money.Yuan})
	r.MustPost(ledger.Transfer{ID: dbtest.NewID(), Kind: ledger.KindPurchase, From: r.id, To: r.House(ledger.Canteen).ID, Amount: 220 * money.Yuan})
	r.MustPost(ledger.Reverse{ID: dbtest.NewID(), Original: mistaken.ID, Against: r.House(ledger.Suspense).ID})
	r.settle(prisoner.SettlementTerms{Kind: prisoner.Release, WriteOff: true})
	r.MustPost(ledger.Reverse{ID: dbtest.NewID(), Original: bought.ID})
}

func TestADebtThatWasWrittenOffOnLeavingIsOwedAgain(t *testing.T) {
	r := newSettlementRig(t)
	r.leaveInDebt()
	readmit(t, r.Books, "1")
	assert.Equal(t, 20*money.Yuan, r.Account("1").Owed)

	r.settle(prisoner.SettlementTerms{Kind: prisoner.Release, WriteOff: true})
	readmit(t, r.Books, "1")
	r.deposit(100)
	assert.Equal(t, 80*money.Yuan, r.Account("1").Book)
	assert.Zero(t, r.House(ledger.Shortfall).Book)
}

func TestADebtThatSomeoneMayHavePaidStaysWrittenOff(t *testing.T) {
	r := newSettlementRig(t)
	r.leaveInDebt()
	r.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindReceipt, Account: r.House(ledger.Shortfall).ID, Amount: 30 * money.Yuan})
	readmit(t, r.Books, "1")
	assert.Zero(t, r.Account("1").Owed)
	assert.Equal(t, 10*money.Yuan, r.Account("1").Book)
}

func TestATransferNamesTheInstitutionWhoseBoxMustBeCounted(t *testing.T) {
	there := newSettlementRig(t).withCash(500, 90)
	there.settle(releaseWith(200, 0))
	here := newGroupSite(t, there.Another("P02", nextPrison.Account, dbtest.Prisoner("1", "5", "0")))
	r := settlementRig{Books: here.Books, t: t, id: here.Account("1").ID}
	asked, err := r.request(prisoner.SettlementTerms{Kind: prisoner.Transfer, Destination: there.Bank.Number})
	if err == nil {
		err = r.approve(asked.ID)
	}
	require.ErrorContains(t, err, "示例监狱P01: 200.00 in cash")
}
