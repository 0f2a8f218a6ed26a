package reconcile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/prisoner"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

var house = ledger.Account{ID: 10, BankAccount: 1, Kind: ledger.Shortfall}

func finding(kind discrepancy.Kind, cause string, line int64, unbooked money.Amount) discrepancy.Finding {
	return discrepancy.Finding{Key: discrepancy.Key{Kind: kind, Cause: cause}, Line: line, Unbooked: unbooked, Account: 1}
}

func TestRemediesOfEachSort(t *testing.T) {
	t.Parallel()
	type remedies = []reconcile.Remedy
	ofSuspense := finding(discrepancy.ShortReturn, "line:7", 7, 0)
	ofSuspense.Account = 0
	for name, c := range map[string]struct {
		finding discrepancy.Finding
		want    remedies
	}{
		"an unexplained debit":        {finding(discrepancy.UnexplainedDebit, "line:7", 7, 5), remedies{reconcile.Charge}},
		"a second payment":            {finding(discrepancy.PaidTwice, "p", 7, 5), remedies{reconcile.Charge}},
		"no known cause":              {leftOver(discrepancy.Unaccounted, 5), remedies{reconcile.WriteOff}},
		"a sync that fell short":      {leftOver(discrepancy.SyncShortfall, 5), remedies{reconcile.TakeSync}},
		"cash":                        {finding(discrepancy.CashOverdue, "", 0, 0), remedies{reconcile.BearLoss}},
		"an expected receipt":         {finding(discrepancy.ReceiptOverdue, "", 0, 0), remedies{reconcile.GiveUp}},
		"not on the statement":        {discrepancy.Finding{Key: match.MissingKey(ledger.Transaction{})}, remedies{reconcile.NeverPaid}},
		"a booking in doubt":          {finding(discrepancy.DoubtfulBooking, "line:7:0", 7, 0), remedies{reconcile.Accept}},
		"a short return":              {finding(discrepancy.ShortReturn, "line:7", 7, 0), remedies{reconcile.MakeGood, reconcile.Accept}},
		"a short return to suspense":  {ofSuspense, remedies{reconcile.Accept}},
		"inconsistent books":          {finding(discrepancy.BooksInconsistent, "", 0, 0), remedies{reconcile.Accept}},
		"a broken line":               {finding(discrepancy.BrokenSeal, "line:7", 7, 5), nil},
		"a stopped account":           {finding(discrepancy.BrokenSeal, "account:1", 0, 0), nil},
		"an unknown outcome":          {finding(discrepancy.OutcomeUnknown, "", 0, 0), nil},
		"a possible duplicate":        {reconcile.PossibleDuplicate(stored(7, statement.Held, 5)), nil},
		"a gap with money missing":    {reconcile.Gaps(bank.ID, []statement.Gap{{Missing: 5}})[0], nil},
		"an omitted line that counts": {finding(discrepancy.StatementConflict, discrepancy.OmittedPrefix, 7, 5), nil},
	} {
		assert.Equal(t, c.want, reconcile.Remedies(c.finding), name)
		for _, remedy := range c.want {
			assert.NotEmpty(t, remedy.Label(), name)
			assert.NotEmpty(t, remedy.Does(), name)
		}
	}
	for _, kind := range discrepancy.Kinds {
		assert.NotEmpty(t, reconcile.Advice(kind), kind)
	}
}

func TestChoiceMustSuitTheDiscrepancyAsItStands(t *testing.T) {
	t.Parallel()
	d := discrepancy.Discrepancy{Finding: leftOver(discrepancy.Unaccounted, 5)}
	for code, choice := range map[string]reconcile.Choice{
		"":                      {Remedy: reconcile.WriteOff, House: ledger.Fees, Reason: "r"},
		"stale":                 {Remedy: reconcile.WriteOff, Version: 1},
		"no_such_remedy":        {Remedy: reconcile.Accept},
		"two_accounts":          {Remedy: reconcile.WriteOff, House: ledger.Fees, Prisoner: "4401000011"},
		"invalid_house_account": {Remedy: reconcile.WriteOff, Prisoner: "4401000011"},
		"required":              {Remedy: reconcile.WriteOff, House: ledger.Fees},
	} {
		assert.Equal(t, code, fault.Code(choice.Check(d)))
	}
	assert.NoError(t, reconcile.Choice{Remedy: reconcile.TakeSync}.Check(discrepancy.Discrepancy{Finding: leftOver(discrepancy.SyncToReview, 5)}))
}

func TestChargeOfASecondPaymentNamesItsPayout(t *testing.T) {
	t.Parallel()
	d := discrepancy.Discrepancy{Finding: discrepancy.Finding{Key: discrepancy.Key{Kind: discrepancy.PaidTwice}, Transaction: ids("payout")}}
	assert.Equal(t, match.Request{Records: []string{match.RecordKey(match.KindRepeat, ids("payout"))}, Shares: []match.Share{{House: ledger.Fees}}},
		reconcile.Choice{House: ledger.Fees}.AsMatch(d))
}

func caseOf(finding discrepancy.Finding) reconcile.Case {
	return reconcile.Case{Discrepancy: discrepancy.Discrepancy{Finding: finding}, Bank: bank, IDs: ids, LeftOver: finding.Unbooked, Prisoner: 1}
}

func orders(t *testing.T, c reconcile.Case, remedy reconcile.Remedy, account ledger.Account) []ledger.Order {
	t.Helper()
	step, err := c.Decide(reconcile.Choice{Remedy: remedy}, account)
	require.NoError(t, err)
	return step.Orders
}

func refusal(c reconcile.Case, remedy reconcile.Remedy, account ledger.Account) string {
	_, err := c.Decide(reconcile.Choice{Remedy: remedy}, account)
	return fault.Code(err)
}

func TestWriteOffBringsTheBooksToTheBank(t *testing.T) {
	t.Parallel()
	less, more := caseOf(leftOver(discrepancy.Unaccounted, 30)), caseOf(leftOver(discrepancy.Unaccounted, -30))
	debit := orders(t, less, reconcile.WriteOff, house)[0].(ledger.Debit)
	assert.Equal(t, ledger.Debit{ID: debit.ID, Kind: ledger.KindAdjustment, Account: house.ID, Amount: 30, Owe: true}, debit)
	assert.EqualValues(t, 30, orders(t, more, reconcile.WriteOff, house)[0].(ledger.Credit).Amount)

	assert.Equal(t, "required", refusal(less, reconcile.WriteOff, ledger.Account{}))
	assert.Equal(t, "other_bank_account", refusal(less, reconcile.WriteOff, ledger.Account{ID: 20, BankAccount: 2}))
	less.Version++
	assert.NotEqual(t, debit.ID, orders(t, less, reconcile.WriteOff, house)[0].(ledger.Debit).ID, "a discrepancy that comes back is another case")
	less.LeftOver++
	assert.Equal(t, "stale", refusal(less, reconcile.WriteOff, house))
}

func TestSyncNeedsAFreshReadingAndLeavesADebtOnlyAfterAShortfall(t *testing.T) {
	t.Parallel()
	for kind, owe := range map[discrepancy.Kind]bool{discrepancy.SyncToReview: false, discrepancy.SyncShortfall: true} {
		c := caseOf(leftOver(kind, 30))
		assert.Equal(t, "stale", refusal(c, reconcile.TakeSync, ledger.Account{}))
		c.Books.Figure = read(0)
		assert.Equal(t, []ledger.Order{ledger.Debit{
			ID: reconcile.Sync(bank, read(0), 1, 99, ids).ID, Kind: ledger.KindSync, Account: 1, Amount: 30,
			IntoHolds: true, Provisional: true, Owe: owe, Details: ledger.Details{ValueDay: day},
		}}, orders(t, c, reconcile.TakeSync, ledger.Account{}), "one reading gives one sync, whatever its amount")
	}
}

func TestSyncsAreGivenBackNewestFirst(t *testing.T) {
	t.Parallel()
	sync := func(name string, amount, paid money.Amount) ledger.Transaction {
		return ledger.Transaction{ID: ids(name), From: 1, State: ledger.Success, Amount: amount, Uncleared: -amount, Paid: ledger.Parts{{Personal: paid}}}
	}
	back := reconcile.GiveBack([]ledger.Transaction{sync("oldest", 70, 70), sync("older", 50, 50), sync("with a debt", 30, 10)}, 40, ids)
	require.Len(t, back, 3)
	assert.EqualValues(t, -30, back[0].(ledger.Clear).Amount)
	assert.EqualValues(t, 30, back[1].(ledger.Credit).Amount)
	refund := back[2].(ledger.Refund)
	assert.Equal(t, ledger.Refund{ID: refund.ID, Original: ids("older"), Amount: 10}, refund)
}

func TestNeverPaidRepaysWhoeverIsOutOfPocketOnce(t *testing.T) {
	t.Parallel()
	c := caseOf(discrepancy.Finding{Amount: -500, Transaction: ids("payout")})
	c.Unseen.Payout = sent(ledger.Success)
	given := orders(t, c, reconcile.NeverPaid, ledger.Account{})
	assert.EqualValues(t, -500, given[0].(ledger.Clear).Amount)
	assert.Equal(t, ledger.Reverse{ID: match.RepaymentID(ids, ids("payout")), Original: ids("payout"), Returned: 500}, given[1], "it has the id that a return would")

	c.Unseen.State = ledger.Reversed
	assert.Equal(t, "taken_back", refusal(c, reconcile.NeverPaid, ledger.Account{}))

	c.Unseen.Losses = []match.Loss{{Account: house.ID, Amount: 500, OwnDebit: true}}
	assert.Equal(t, ledger.Credit{Kind: ledger.KindReturn, Account: house.ID, Amount: 500, Carried: true}, orders(t, c, reconcile.NeverPaid, ledger.Account{})[1])
}

func TestHouseAccountBearsShortReturnsAndLostCash(t *testing.T) {
	t.Parallel()
	rest := orders(t, caseOf(discrepancy.Finding{Amount: -2, Account: 1}), reconcile.MakeGood, house)[0].(ledger.Transfer)
	assert.Equal(t, ledger.Transfer{ID: rest.ID, Kind: ledger.KindAdjustment, From: house.ID, To: 1, Amount: 2}, rest)

	c := caseOf(discrepancy.Finding{Amount: 100})
	for _, uncleared := range []money.Amount{80, 0, 20} {
		c.Cash = append(c.Cash, prisoner.CashReceipt{Transaction: ledger.Transaction{Uncleared: uncleared}})
	}
	lost := orders(t, c, reconcile.BearLoss, house)
	require.Len(t, lost, 3)
	assert.Equal(t, []money.Amount{80, 20, 100}, []money.Amount{lost[0].(ledger.Clear).Amount, lost[1].(ledger.Clear).Amount, lost[2].(ledger.Debit).Amount})

	c.Cash = c.Cash[1:]
	assert.Equal(t, "stale", refusal(c, reconcile.BearLoss, house), "some has been banked since")
	assert.Equal(t, "stale", refusal(c, reconcile.GiveUp, ledger.Account{}), "nothing is awaited")
}
