package prisonerdb_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/discrepancydb"
	"bursar/db/payoutdb"
	"bursar/db/prisonerdb"
	"bursar/db/reconciledb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
	"bursar/domain/review"
)

var undoing = match.Request{Undo: true}

func (s *groupSite) memoOf(g prisoner.GroupRecord) string {
	return g.Payout.Short() + " " + s.Transaction(g.Payout).Memo
}

// submit sends a group, and its payout to the bank, which answers.
func (s *groupSite) submit(rows string, answer func(context.Context, *db.Tx, *payout.Payout, phrase.Message) error) prisoner.GroupRecord {
	s.tb.Helper()
	g, ctx := s.send(rows), s.tb.Context()
	s.Do(s.System, func(tx *db.Tx) error {
		p, err := payoutdb.Lock(ctx, tx, g.Payout)
		require.NoError(s.tb, err)
		p.Suspect = false // as if two people had accepted any equal debit
		require.NoError(s.tb, payoutdb.BeginAttempt(ctx, tx, &p))
		require.NoError(s.tb, payoutdb.RecordSend(ctx, tx, &p, payout.Channel{Settings: payout.DefaultSettings(payout.ByFarm)}))
		return answer(ctx, tx, &p, phrase.Literal("示例"))
	})
	return g
}

// pay sends a group, and has the statement show its debit.
func (s *groupSite) pay(rows string) prisoner.GroupRecord {
	s.tb.Helper()
	g := s.submit(rows, payoutdb.Succeed)
	s.bankShows(-g.List.Total, nextPrison, s.memoOf(g))
	return g
}

func (s *groupSite) bankReturns(g prisoner.GroupRecord, amount money.Amount) {
	s.tb.Helper()
	s.bankShows(amount, nextPrison, "退汇 "+s.memoOf(g))
	s.giveBack()
}

func (s *groupSite) undoLast() {
	s.tb.Helper()
	s.matchLast(undoing)
	s.giveBack()
}

func (s *groupSite) rebookReturn(g prisoner.GroupRecord) {
	s.tb.Helper()
	s.matchLast(match.Request{Records: []string{match.RecordKey(match.KindReturn, g.Payout)}})
	s.giveBack()
}

func (s *groupSite) remedy(g prisoner.GroupRecord, remedy reconcile.Remedy, house ledger.AccountKind) (review.Review, error) {
	return db.Write(s.tb.Context(), s.DB, s.Clerk, func(tx *db.Tx) (review.Review, error) {
		d, err := db.Only(discrepancydb.Where(s.tb.Context(), tx, `d.transaction_id = $2 and d.closed_at is null`, g.Payout))
		if err != nil {
			return review.Review{}, err
		}
		return reconciledb.Remedy(s.tb.Context(), tx, dbtest.NewID().String(),
			reconcile.Choice{Discrepancy: d.ID, Version: d.Version, Remedy: remedy, House: house, Reason: "示例"})
	})
}

func (s *groupSite) settleAlone(number string, kind prisoner.SettlementKind) (review.Review, error) {
	account := s.Account(number).ID
	return db.Write(s.tb.Context(), s.DB, s.Clerk, func(tx *db.Tx) (review.Review, error) {
		return prisonerdb.RequestSettlement(s.tb.Context(), tx, dbtest.NewID().String(),
			prisoner.SettlementTerms{Account: account, Kind: kind, Day: tx.Day, Reference: "示例字第1号", Payee: himself})
	})
}

func (s *groupSite) cancel(id ref.ID) {
	s.Do(s.Clerk, func(tx *db.Tx) error { return payoutdb.Cancel(s.tb.Context(), tx, s.group(id).Payout, "账号有误") })
	s.giveBack()
}

func TestAGroupsReturnIsUndoneAndBookedAgain(t *testing.T) {
	s := sendingSite(t)
	g := s.pay(threeRows)
	s.bankReturns(g, 290*money.Yuan)
	for range 2 {
		assert.Equal(t, asTheyWere, s.buckets("1", "2", "3"))
		assert.Equal(t, prisoner.GroupReturned, s.group(g.ID).State)
		s.undoLast()
		assert.Equal(t, emptied, s.buckets("1", "2", "3"))
		assert.Equal(t, prisoner.GroupDone, s.group(g.ID).State)
		assert.Zero(t, s.House(ledger.Handover).Book)
		s.rebookReturn(g)
	}
	s.approved(s.payAgain(g.ID))
	assert.Equal(t, prisoner.GroupPaying, s.group(g.ID).State)
}

func TestAGroupIsNeverGivenAnothersMoney(t *testing.T) {
	s := sendingSite(t)
	small := s.pay("2,示例2\n")
	s.bankReturns(small, 90*money.Yuan)
	s.undoLast()
	large := s.pay("1,示例1\n")
	s.bankReturns(large, 190*money.Yuan)
	assert.Equal(t, emptied, s.buckets("1", "2", "3"), "one payment stands, and the other came back short")
	assert.Equal(t, prisoner.GroupOwed, s.group(large.ID).State)

	_, err := s.remedy(large, reconcile.Accept, "")
	assert.Equal(t, "group_short", fault.Code(err), "accepting would leave the rest in the house account for good")
	s.approved(s.remedy(large, reconcile.MakeGood, ledger.Shortfall))
	s.giveBack()
	assert.Equal(t, "100.00 80.00 20.00, 0.00 0.00 0.00", s.buckets("1", "2"))
	assert.Zero(t, s.House(ledger.Handover).Book)
}

func TestAGroupsShortReturnWaitsForItsOwnRemedy(t *testing.T) {
	s := sendingSite(t)
	small, large := s.pay("2,示例2\n"), s.pay("1,示例1\n")
	s.bankReturns(small, 85*money.Yuan)
	s.bankReturns(large, 190*money.Yuan)
	assert.Equal(t, emptied, s.buckets("1", "2", "3"))
	s.approved(s.remedy(large, reconcile.MakeGood, ledger.Shortfall))
	s.giveBack()
	assert.Equal(t, "100.00 80.00 20.00, 0.00 0.00 0.00", s.buckets("1", "2"))
}

func TestAGroupsReturnIsUndoneAfterOneOfThemWasPaidAlone(t *testing.T) {
	s := sendingSite(t)
	g := s.pay(threeRows)
	_, err := s.settleAlone("1", prisoner.Remainder)
	assert.Equal(t, "nothing_to_pay", fault.Code(err))
	s.bankReturns(g, 290*money.Yuan)
	s.approved(s.settleAlone("1", prisoner.Remainder))
	alone := settlementRig{Books: s.Books, t: t, id: s.Account("1").ID}.latest()
	for _, state := range []ledger.State{ledger.BankSubmitted, ledger.Success} {
		s.MustPost(s.Transaction(alone.ID).Move(state, phrase.Message{}))
	}
	readmit(t, s.Books, "1")
	s.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindDeposit, Account: s.Account("1").ID, Amount: 30 * money.Yuan})

	s.undoLast()
	assert.Equal(t, emptied, s.buckets("1", "2", "3"))
	assert.Equal(t, 170*money.Yuan, s.Account("1").Owed)
	s.rebookReturn(g)
	assert.Equal(t, "30.00 0.00 0.00, 0.00 30.00 60.00", s.buckets("1", "2"))
	assert.Zero(t, s.Account("1").Owed)
	assert.Zero(t, s.House(ledger.Shortfall).Book)
	assert.Zero(t, s.House(ledger.Handover).Book)
}

func TestAGroupsReturnIsUndoneAfterItWasPaidAgain(t *testing.T) {
	s := sendingSite(t)
	g := s.pay(threeRows)
	s.bankReturns(g, 290*money.Yuan)
	s.Do(s.Clerk, func(tx *db.Tx) error {
		return prisonerdb.Readmit(t.Context(), tx, s.Account("1").ID, prisoner.Prisoner{})
	})
	s.approved(s.payAgain(g.ID))
	_, err := s.askMatch(2, undoing)
	assert.Equal(t, "paid_again", fault.Code(err))

	s.cancel(g.ID)
	s.undoLast()
	assert.Equal(t, emptied, s.buckets("1", "2", "3"))
	stands := s.group(g.ID)
	assert.Equal(t, []any{prisoner.GroupDone, g.Payout, g.List}, []any{stands.State, stands.Payout, stands.List})
	assert.Zero(t, s.House(ledger.Handover).Book)
}

func TestAGroupsFailedPaymentLeavesAfterAll(t *testing.T) {
	s := sendingSite(t)
	g := s.submit(threeRows, payoutdb.Fail)
	s.giveBack()
	asked, err := s.payAgain(g.ID)
	require.NoError(t, err)
	s.bankShows(-g.List.Total, nextPrison, s.memoOf(g))
	assert.Equal(t, "maybe_paid", fault.Code(s.approve(asked.ID)))

	s.approved(s.remedy(g, reconcile.Charge, ledger.Handover))
	s.giveBack()
	assert.Equal(t, emptied, s.buckets("1", "2", "3"))
	assert.Equal(t, prisoner.GroupDone, s.group(g.ID).State)
	assert.Equal(t, "not_returned", fault.Code(s.approve(asked.ID)))

	s.undoLast()
	assert.Equal(t, asTheyWere, s.buckets("1", "2", "3"))
	_, err = s.askMatch(1, match.Request{Shares: []match.Share{{House: ledger.Handover}, {House: ledger.Shortfall, Amount: -money.Yuan}}})
	assert.Equal(t, "invalid_match", fault.Code(err))
	s.matchLast(match.Request{Shares: []match.Share{{House: ledger.Handover}}})
	assert.Equal(t, emptied, s.buckets("1", "2", "3"))
	s.bankReturns(g, g.List.Total)
	assert.Equal(t, asTheyWere, s.buckets("1", "2", "3"))
	assert.Zero(t, s.House(ledger.Handover).Book)
}

func TestGroupsWithEqualTotalsAreToldApart(t *testing.T) {
	here, there := sendingSite(t), otherInstallation(t)
	here.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindDeposit, Account: here.Account("2").ID, Amount: 110 * money.Yuan})
	first, second := here.pay("1,示例1\n"), here.pay("2,示例2\n")
	there.receive(first.List, "")
	there.receive(second.List, "")

	there.bankShows(200*money.Yuan, first.List.From, "转账")
	here.bankShows(200*money.Yuan, nextPrison, "退汇")
	here.giveBack()
	assert.Equal(t, "0.00 0.00 0.00, 0.00 0.00 0.00", there.buckets("1", "2"), "nothing says whose it is")
	assert.Equal(t, emptied, here.buckets("1", "2", "3"))
}

func TestAGroupsMoneyIsNotCreditedToAnotherWhoseListCameFirst(t *testing.T) {
	here, there := sendingSite(t), otherInstallation(t)
	here.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindDeposit, Account: here.Account("2").ID, Amount: 110 * money.Yuan})
	first, second := here.send("1,示例1\n"), here.send("2,示例2\n")
	there.receive(first.List, "")
	there.bankShows(200*money.Yuan, second.List.From, here.Transaction(second.Payout).Memo)
	assert.Zero(t, there.Account("1").Book, "the line names a list that has yet to be loaded")
}

func TestAGroupsReceiptIsUndoneAfterSomeOfItWasSpent(t *testing.T) {
	here, there := sendingSite(t), otherInstallation(t)
	g := here.send(threeRows)
	id := there.receive(g.List, "")
	_, err := there.settleAlone("1", prisoner.Release)
	assert.Equal(t, "not_settleable", fault.Code(err), "the money has yet to come")
	there.bankShows(g.List.Total, g.List.From, here.Transaction(g.Payout).Memo)
	there.MustPost(ledger.Transfer{ID: dbtest.NewID(), Kind: ledger.KindPurchase, From: there.Account("1").ID, To: there.House(ledger.Canteen).ID, Amount: 30 * money.Yuan})

	there.matchLast(undoing)
	assert.Equal(t, emptied, there.buckets("1", "2", "3"))
	assert.Equal(t, 30*money.Yuan, there.Account("1").Owed)
	there.matchLast(match.Request{Records: []string{match.RecordKey(match.KindReceipt, id)}})
	assert.Equal(t, "70.00 80.00 20.00, 0.00 30.00 60.00", there.buckets("1", "2"))
	assert.Zero(t, there.Account("1").Owed)
}
