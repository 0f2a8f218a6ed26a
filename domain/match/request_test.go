package match_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/statement"
)

// share is an account with what a request gives it. Zero is the rest.
type share struct {
	account ledger.Account
	amount  money.Amount
}

func (w world) match(all []statement.Stored, records []string, shares ...share) (match.Decision, error) {
	request := match.Request{Records: records, Reason: "as the slip shows"}
	var accounts []ledger.Account
	for _, s := range shares {
		request.Shares, accounts = append(request.Shares, match.Share{Amount: s.amount}), append(accounts, s.account)
	}
	return w.matcher(all...).Match(request, accounts)
}

func keyOf(kind match.Kind, names ...string) (keys []string) {
	for _, name := range names {
		keys = append(keys, match.RecordKey(kind, ids(name)))
	}
	return keys
}

func TestMatchSharesOutWhatTheRecordsLeave(t *testing.T) {
	t.Parallel()
	w := with(sent("a", father, ledger.Success), sent("b", mother, ledger.Timeout), debited("c", father))
	w.Receipts = []ledger.Receipt{{ReceiptTerms: ledger.ReceiptTerms{ID: ids("r"), Account: canteen.ID, Amount: 900 * money.Yuan}}}
	w.Cash = []ledger.Transaction{{ID: ids("cash"), Kind: ledger.KindCash, Uncleared: 80 * money.Yuan}}
	for name, c := range map[string]struct {
		lines   []statement.Stored
		records []string
		shares  []share
		want    []string
	}{
		"two payouts in one line": {lines(line(-2*amount, nobody, "")), keyOf(match.KindPayout, "a", "b"), nil, []string{"clear -500.00", "clear -500.00"}},
		"one payout in two lines": {lines(line(-30000, nobody, ""), line(-20000, nobody, "")), keyOf(match.KindPayout, "a"), nil, []string{"clear -500.00"}},
		"a payout and a fee":      {lines(line(-amount-200, father, "")), keyOf(match.KindPayout, "a"), []share{{fees, 0}}, []string{"clear -500.00", "fee 2.00 from 10"}},
		"a receipt less a fee":    {lines(line(89600, nobody, "")), keyOf(match.KindReceipt, "r"), []share{{fees, 0}}, []string{"receipt 900.00 to 12", "fee 4.00 from 10"}},
		"cash with some over":     {lines(line(8100, nobody, "")), keyOf(match.KindCash, "cash"), []share{{canteen, 0}}, []string{"clear 80.00", "adjustment 1.00 to 12"}},
		"a return in two lines":   {lines(line(30000, father, ""), line(20000, father, "")), keyOf(match.KindReturn, "c"), nil, []string{"reverse"}},
		"a credit that is split":  {lines(line(amount, father, "")), nil, []share{{canteen, 12000}, {zhangs, 0}}, []string{"receipt 120.00 to 12", "deposit 380.00 to 1"}},
		"interest":                {lines(line(7, nobody, "")), nil, []share{{fees, 0}}, []string{"interest 0.07 to 10"}},
		"a prisoner's debit":      {lines(line(-7, nobody, "")), nil, []share{{zhangs, 0}}, []string{"bank_debit 0.07 from 1"}},
		"two lines that cancel":   {lines(line(-7, nobody, ""), line(7, nobody, "")), nil, nil, nil},
	} {
		decision, err := w.match(c.lines, c.records, c.shares...)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, posts(decision.Step), name)
		require.Len(t, decision.Explanations, len(c.lines), name)
		for _, e := range decision.Explanations {
			assert.True(t, e.As.Booked(), name)
			assert.True(t, match.ParseWhy(e.Why).Has(match.Decided), name)
			assert.Equal(t, len(c.lines) > 1, !e.Match.IsZero(), "%s: lines that are booked together say so", name)
			rest := e.Line.Amount
			for _, link := range e.Links {
				rest -= link.Amount
			}
			assert.True(t, rest == 0 || c.want == nil, "%s: %s of a line has no link", name, rest)
		}
	}
}

func TestMatchThatDoesNotAddUpIsRefused(t *testing.T) {
	t.Parallel()
	w := with(sent("a", father, ledger.Success), sent("b", mother, ledger.Success))
	w.Payouts[0].File, w.Payouts[1].File = "P1", "P1"
	elsewhere := fees
	elsewhere.BankAccount = 2
	for name, c := range map[string]struct {
		records []string
		shares  []share
		code    string
	}{
		"a difference that nobody takes": {keyOf(match.KindPayout, "a"), nil, "amounts_differ"},
		"a share that is too small":      {keyOf(match.KindPayout, "a"), []share{{fees, -1}}, "amounts_differ"},
		"nothing left to take":           {keyOf(match.KindPayout, "a", "b"), []share{{fees, 0}}, "nothing_left"},
		"two that take the rest":         {nil, []share{{fees, 0}, {canteen, 0}}, "invalid_match"},
		"a payout and its file":          {append(keyOf(match.KindPayout, "a"), "file:P1"), nil, "invalid_match"},
		"a record that is gone":          {keyOf(match.KindPayout, "z"), nil, "stale"},
		"another bank account":           {nil, []share{{elsewhere, 0}}, "other_bank_account"},
	} {
		_, err := w.match(lines(line(-2*amount, nobody, "")), c.records, c.shares...)
		assert.Equal(t, c.code, fault.Code(err), name)
	}
}

func TestMatchNeedsReviewIfItMovesMoneyOrOverridesAClue(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		state            ledger.State
		to               payout.Payee
		moves, overrides bool
	}{
		"it only ties a paid payout": {ledger.Success, father, false, false},
		"it ends a payout":           {ledger.Timeout, father, true, false},
		"the line has another payee": {ledger.Success, mother, false, true},
	} {
		decision, err := with(sent("a", father, c.state)).match(lines(debit(c.to)), keyOf(match.KindPayout, "a"))
		require.NoError(t, err, name)
		assert.Equal(t, c.moves, decision.MovesMoney(), name)
		assert.Equal(t, c.overrides, len(decision.Overridden()) > 0, name)
	}
}

func TestSecondPaymentIsChargedAndRememberedForItsReturn(t *testing.T) {
	t.Parallel()
	decision, err := with(debited("a", father)).match(lines(debit(father)), keyOf(match.KindRepeat, "a"), share{zhangs, 0})
	require.NoError(t, err)
	charge := decision.Orders[0].(ledger.Debit)
	assert.True(t, charge.Owe, "what the prisoner lacks becomes a debt")
	assert.Equal(t, []match.Borne{{Debit: charge.ID, Payout: ids("a")}}, decision.Borne)
}

func TestSplitCreditLeavesSuspenseFirst(t *testing.T) {
	t.Parallel()
	decision, err := world{}.match(lines(inStatus(statement.InSuspense, line(amount, father, ""))), nil, share{canteen, 100}, share{zhangs, 0})
	require.NoError(t, err)
	require.Equal(t, []string{"reverse", "receipt 1.00 to 12", "deposit 499.00 to 1"}, posts(decision.Step))
	entered := decision.Leaving[0].Credit.Entered
	assert.Equal(t, entered, decision.Orders[0].(ledger.Reverse).Original)
	assert.NotEqual(t, entered, decision.Orders[1].(ledger.Credit).ID, "it would be taken for a replay")
}

func TestRequestIsCheckedBeforeTheBooksAreRead(t *testing.T) {
	t.Parallel()
	one := []match.Seen{{ID: 1}}
	require.NoError(t, match.Request{Lines: one, Shares: []match.Share{{House: ledger.Fees}}, Reason: "r"}.Check())
	require.Error(t, match.Request{Lines: one}.Check(), "it needs a reason")
	for code, request := range map[string]match.Request{
		"required":              {Reason: "r"},
		"match_too_large":       {Lines: make([]match.Seen, 201)},
		"invalid_match":         {Lines: one, Undo: true, Records: []string{"file:P1"}},
		"two_accounts":          {Lines: one, Shares: []match.Share{{House: ledger.Fees, Prisoner: zhang}}},
		"invalid_house_account": {Lines: one, Shares: []match.Share{{House: ledger.Suspense}}},
	} {
		assert.Equal(t, code, fault.Code(request.Check()))
	}
}

func TestOnlySoundLinesOfOneBankAccountGoTogether(t *testing.T) {
	t.Parallel()
	waiting, elsewhere, broken := debit(nobody), debit(nobody), debit(nobody)
	elsewhere.BankAccount, broken.Broken = 2, true
	for code, other := range map[string]statement.Stored{
		"": inStatus(statement.AsFee, waiting), "other_bank_account": elsewhere, "broken_seal": broken, "not_matchable": inStatus(statement.Held, waiting),
	} {
		assert.Equal(t, code, fault.Code(match.CheckTogether(lines(waiting, other))))
	}
	assert.NotEqual(t, match.See(waiting), match.See(inStatus(statement.AsFee, waiting)), "a line that has changed is told from the one that was seen")
}

func TestAReturnIsNotLightlyCancelledAgainstADebitThatMayBeAPayouts(t *testing.T) {
	t.Parallel()
	mothers := sent("b", mother, ledger.Success)
	mothers.From = 2
	w, taken := with(sent("a", father, ledger.Success), mothers), debit(nobody)
	taken.Serial = "S1001"
	back := line(amount, mother, "退汇 S1001")

	ranked := w.matcher(taken, back).Suggest()[1]
	require.Equal(t, match.KindLine, ranked[0].Kind)
	assert.Nil(t, match.Favourite(ranked))
	decision, err := w.match(lines(taken, back), nil)
	require.NoError(t, err)
	assert.Len(t, decision.Overridden(), 2, "a supervisor is told of both payouts")
}

func TestADebitThatFitsTwoFailedPayoutsNeedsOneTicked(t *testing.T) {
	t.Parallel()
	w, late := with(sent("a", father, ledger.Failed), sent("b", mother, ledger.Failed)), lines(debit(nobody))
	w.Payouts[0].File, w.Payouts[1].File = "P1", "P1"
	w.Payouts[0].Attempts[0].SentAt = noon.AddDate(0, 0, -1)
	shortfall := ledger.Account{ID: 20, BankAccount: 1, Kind: ledger.Shortfall}
	for _, bearer := range []ledger.Account{zhangs, shortfall} {
		_, err := w.match(late, nil, share{bearer, 0})
		require.ErrorContains(t, err, "fits 2 failed payouts")
	}
	asFee, err := w.match(late, nil, share{fees, 0})
	require.NoError(t, err)
	assert.Empty(t, asFee.Borne)

	decision, err := w.match(late, keyOf(match.KindRepeat, "b"), share{zhangs, 0})
	require.NoError(t, err)
	require.Len(t, decision.Borne, 1)
	assert.Equal(t, ids("b"), decision.Borne[0].Payout)
}

func TestALateDebitThatMayBeTheReplacementsIsTiedWithAWarning(t *testing.T) {
	t.Parallel()
	decision, err := with(sent("a", father, ledger.Failed), sent("b", father, ledger.Timeout)).match(lines(debit(nobody)), nil, share{zhangs, 0})
	require.NoError(t, err)
	require.Len(t, decision.Borne, 1)
	assert.True(t, decision.Records[0].Clues.Has(match.MayBeOurs))
}

func TestAShortReturnRepaysWhoeverBoreASecondPayment(t *testing.T) {
	t.Parallel()
	twice := debited("a", father)
	twice.Losses = []match.Loss{{Repayment: ids("repaid"), Account: canteen.ID, Amount: amount}}
	decision, err := with(twice).match(lines(line(amount-200, father, "退汇")), keyOf(match.KindReturn, "a"))
	require.NoError(t, err)
	assert.Equal(t, []string{"return 498.00 to 12"}, posts(decision.Step))
}

func TestWhatIsMissingOfASplitPaymentsReturnFallsOnOneShare(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		his, ours, returned money.Amount
		want                []string
		short               ledger.AccountID
	}{
		"whole":                   {300_00, 200_00, 500_00, []string{"return 200.00 to 12", "return 300.00 to 1"}, 0},
		"the house waits":         {300_00, 200_00, 498_00, []string{"return 300.00 to 1", "return 198.00 to 12"}, canteen.ID},
		"his share is the charge": {3_00, 497_00, 497_00, []string{"return 3.00 to 1", "return 494.00 to 12"}, canteen.ID},
		"ours is less than that":  {497_00, 3_00, 495_00, []string{"return 3.00 to 12", "return 492.00 to 1"}, zhangs.ID},
	} {
		thrice := debited("a", father)
		thrice.Losses = []match.Loss{
			{Repayment: ids("ours"), Account: canteen.ID, Amount: c.ours, Line: 7},
			{Repayment: ids("another payment’s"), Account: fees.ID, Amount: amount, Line: 8},
			{Repayment: ids("his"), Account: zhangs.ID, Amount: c.his, Line: 7},
		}
		decision, err := with(thrice).match(lines(line(c.returned, father, "退汇")), keyOf(match.KindReturn, "a"))
		require.NoError(t, err, name)
		assert.Equal(t, c.want, posts(decision.Step), name)
		if c.short != 0 {
			require.Len(t, decision.Opens, 1, name)
			assert.Equal(t, c.short, decision.Opens[0].Account, name)
			assert.Equal(t, c.returned-amount, decision.Opens[0].Amount, name)
		}
	}
}

func TestASplitLateDebitIsTiedToItsPayout(t *testing.T) {
	t.Parallel()
	shortfall := ledger.Account{ID: 20, BankAccount: 1, Kind: ledger.Shortfall}
	w, late := with(sent("a", father, ledger.Failed), sent("b", mother, ledger.Failed)), lines(debit(nobody))
	w.Payouts[0].From = zhangs.ID + 1
	assert.Nil(t, match.Favourite(with(sent("a", father, ledger.Failed), sent("b", father, ledger.Timeout)).matcher(late...).Suggest()[0]))
	_, err := w.match(late, nil, share{fees, -2_00}, share{shortfall, 0})
	require.ErrorContains(t, err, "fits 2 failed payouts")

	decision, err := w.match(late, nil, share{zhangs, -120_00}, share{shortfall, 0})
	require.NoError(t, err)
	require.Len(t, decision.Borne, 2)
	assert.Equal(t, ids("b"), decision.Borne[1].Payout)
}

func TestADebitThatNamesItsPayoutIsTiedToItWhoeverBearsIt(t *testing.T) {
	t.Parallel()
	decision, err := with(debited("a", father)).match(lines(line(-amount, nobody, ids("a").Short())), nil, share{fees, 0})
	require.NoError(t, err)
	require.Len(t, decision.Borne, 1)
	assert.Equal(t, ids("a"), decision.Borne[0].Payout)
}

func TestADebitThatNamesItsPayoutRepeatsItWhateverTheBanksClockSays(t *testing.T) {
	t.Parallel()
	p := debited("a", father)
	p.Attempts[0].SentAt = noon.AddDate(0, 0, 2)
	assert.Empty(t, with(p).matcher(debit(father)).Open())
	open := with(p).matcher(line(-amount, father, p.ID.Short())).Open()
	require.Len(t, open, 1)
	assert.Equal(t, match.KindRepeat, open[0].Kind)
}
