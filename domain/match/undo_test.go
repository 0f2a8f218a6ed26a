package match_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// posted returns a transaction that accounts for so much of a line: into the account, or out of it.
func posted(name string, kind ledger.Kind, account ledger.AccountID, link money.Amount) match.Posted {
	t := ledger.Transaction{ID: ids(name), Kind: kind, State: ledger.Success, Amount: link.Abs(), To: account}
	if link < 0 {
		t.From, t.To, t.Paid = account, 0, ledger.Parts{{Personal: -link}}
	}
	return match.Posted{Transaction: t, Link: link}
}

func booked(as statement.Status, line statement.Stored, all ...match.Posted) match.Booked {
	return match.Booked{Stored: inStatus(as, line), Posted: all}
}

func undo(lines ...match.Booked) (match.Step, error) {
	return match.Undo(lines, suspense.ID, ids, "in error")
}

func TestUndoTakesBackWhatWasPosted(t *testing.T) {
	t.Parallel()
	credit, deposit := line(amount, father, ""), posted("d", ledger.KindDeposit, 1, amount)
	inDebt, reversed := posted("x", ledger.KindBankDebit, 1, -amount), deposit
	inDebt.Paid = nil
	reversed.State, reversed.UndoneBy = ledger.Reversed, ledger.Transaction{Kind: ledger.KindReversal, From: 1, To: canteen.ID}
	for name, c := range map[string]struct {
		line match.Booked
		want string
	}{
		"a deposit":                  {booked(statement.AsDeposit, credit, deposit), "reverse"},
		"one that a house now holds": {booked(statement.AsDeposit, credit, reversed), "adjustment 500.00 from 12"},
		"a debit that left a debt":   {booked(statement.AsBankDebit, debit(nobody), inDebt), "adjustment 500.00 to 1"},
		"a return":                   {booked(statement.AsReturn, credit, posted("r", ledger.KindReturn, 1, amount)), "adjustment 500.00 from 1"},
		"a payout's debit":           {booked(statement.AsPayout, debit(father), posted("a", ledger.KindPayout, 1, -amount)), "unclear -500.00"},
		"banked cash":                {booked(statement.AsReceipt, credit, posted("c", ledger.KindCash, 1, amount)), "unclear 500.00"},
	} {
		step, err := undo(c.line)
		require.NoError(t, err, name)
		assert.Equal(t, []string{c.want}, posts(step), name)
		assert.Empty(t, step.Opens, name)
		after := step.Explanations[0].Explained()
		assert.Equal(t, statement.Unexplained, after.Status, name)
		assert.Equal(t, 1, after.Round, name)
		assert.True(t, match.ParseWhy(after.Why).Has(match.Undone), name)
	}
}

func TestUndoGivesBeforeItTakesAndReversesASharedPostingOnce(t *testing.T) {
	t.Parallel()
	half := posted("d", ledger.KindDeposit, 1, amount)
	half.Link = amount / 2
	step, err := undo(
		booked(statement.AsDeposit, line(amount/2, father, ""), half), booked(statement.AsDeposit, line(amount/2, father, ""), half),
		booked(statement.AsFee, line(-7, nobody, ""), posted("fee", ledger.KindFee, 1, -7)))
	require.NoError(t, err)
	var originals []ref.ID
	for _, order := range step.Orders {
		originals = append(originals, order.(ledger.Reverse).Original)
	}
	assert.Equal(t, []ref.ID{ids("fee"), ids("d")}, originals)
}

func TestUndoOfAnAssignmentLeavesTheCreditInSuspense(t *testing.T) {
	t.Parallel()
	assignment := posted("assignment", ledger.KindAssignment, 1, amount)
	assignment.Link = 0
	step, err := undo(booked(statement.Assigned, line(amount, father, ""), posted("d", ledger.KindDeposit, suspense.ID, amount), assignment))
	require.NoError(t, err)
	require.Len(t, step.Orders, 1)
	assert.Equal(t, assignment.ID, step.Orders[0].(ledger.Reverse).Original)
}

func TestPayoutThatOnlyTheLineSettledIsThenMissing(t *testing.T) {
	t.Parallel()
	paid := booked(statement.AsPayout, debit(father), posted("a", ledger.KindPayout, 1, -amount))
	paid.Settled = []ref.ID{ids("a")}
	step, err := undo(paid)
	require.NoError(t, err)
	require.Len(t, step.Opens, 1)
	assert.Equal(t, discrepancy.NotOnStatement, step.Opens[0].Kind)
	assert.Equal(t, -amount, step.Opens[0].Amount)
}

func TestUndoNeverGivesBackTwice(t *testing.T) {
	t.Parallel()
	repaid := posted("x", ledger.KindBankDebit, 1, -amount)
	repaid.Repaid = true
	for code, line := range map[string]match.Booked{
		"taken_back":      booked(statement.AsBankDebit, debit(father), repaid),
		"not_booked":      booked(statement.Unexplained, debit(father)),
		"restored_credit": booked(statement.AsReturn, line(amount, father, ""), posted("r", ledger.KindReturn, suspense.ID, amount)),
	} {
		_, err := undo(line)
		assert.Equal(t, code, fault.Code(err))
	}
}

func TestRefundThatCameBackShortReturnsToSuspenseForWhatCameBack(t *testing.T) {
	t.Parallel()
	waiting := inStatus(statement.InSuspense, line(amount, father, ""))
	released := match.Release(match.SuspenseCredit{Line: waiting, Amount: amount - 200, Entered: ids("return")}, suspense, ids)
	assert.Equal(t, []string{"adjustment 498.00 from 11"}, posts(released))

	step, err := undo(booked(statement.AsDeposit, waiting, posted("entered", ledger.KindDeposit, suspense.ID, amount),
		posted("exit", ledger.KindAdjustment, suspense.ID, 200-amount), posted("d", ledger.KindDeposit, 1, amount-200)))
	require.NoError(t, err)
	assert.Equal(t, []ref.ID{ids("exit"), ids("d")}, step.Undone)
	assert.Equal(t, amount-200, step.Suspended[0].Amount)
	assert.Equal(t, statement.InSuspense, step.Explanations[0].As)
}
