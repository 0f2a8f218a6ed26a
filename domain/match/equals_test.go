package match_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/payout"
	"bursar/domain/statement"
)

// paidBy returns a payout that was given the debit, under the serial.
func paidBy(from ledger.AccountID, name string, to payout.Payee, serial string, debit statement.Stored) match.Payout {
	p := debited(name, to)
	p.From, debit.Serial = from, serial
	p.NoteDebit(&debit)
	return p
}

func TestASerialNamesEachPayoutThatCouldHaveHadItsDebit(t *testing.T) {
	t.Parallel()
	zhangs := paidBy(1, "a", father, "S1001", debit(father))
	later := paidBy(2, "b", father, "S1002", debit(father))
	later.Attempts = []payout.Attempt{{OpenSends: 1, SentAt: noon.AddDate(0, 0, 1)}}
	unseen := sent("b", father, ledger.Success)
	unseen.From = 2
	back := line(amount-500, father, "退汇 S1001")
	for name, c := range map[string]struct {
		world world
		want  string
	}{
		"another prisoner's equal payout": {with(zhangs, paidBy(2, "b", father, "S1002", debit(father))), "deposit 495.00 to 11"},
		"the same prisoner's":             {with(zhangs, paidBy(1, "b", father, "S1002", debit(father))), "reverse"},
		"to another payee":                {with(zhangs, paidBy(2, "b", mother, "S1002", debit(mother))), "reverse"},
		"sent after that debit":           {with(zhangs, later), "reverse"},
		"whose debit is still to come":    {with(zhangs, unseen), "deposit 495.00 to 11"},
		"whose debit names it":            {with(zhangs, paidBy(2, "b", father, "S1002", line(-amount, father, ids("b").Short()))), "reverse"},
	} {
		assert.Equal(t, []string{c.want}, posts(c.world.plan(back)...), name)
	}

	asked := with(zhangs, paidBy(2, "b", father, "S1002", debit(father))).matcher(back).Open()
	for i, payer := range []string{zhang, li} {
		assert.Contains(t, asked[i].Party, payer)
		assert.Equal(t, "The line carries the reference S1001.", asked[i].Clues[0].Say().String())
	}

	blank := with(paidBy(1, "a", mother, "S1001", debit(nobody)), paidBy(2, "b", father, "S1002", debit(nobody)))
	assert.Equal(t, ids("b"), blank.plan(back)[0].Orders[0].(ledger.Reverse).Original, "the payee tells what the debits did not")

	lis := sent("b", father, ledger.Success)
	lis.From = 2
	first, second := debit(father), debit(father)
	first.Serial, second.Serial = "S1001", "S1002"
	assert.Equal(t, []string{"payout 0", "payout 1", "suspense"}, with(sent("a", father, ledger.Success), lis).outcomes(first, second, back), "in one statement")
}

func TestAClueQuotesTheReferenceThatTheLineHas(t *testing.T) {
	t.Parallel()
	p := paidBy(1, "a", father, "S1001", debit(father))
	p.Attempts[0].Reference = "BANK-77001"
	for _, reference := range []string{"S1001", "BANK-77001", p.ID.Short()} {
		open := with(p).matcher(line(amount, father, "退汇 "+reference)).Open()
		assert.Equal(t, "The line carries the reference "+reference+".", open[0].Clues[0].Say().String())
	}
}

func TestAReturnWaitsWhileAnEqualDebitHasNoPayout(t *testing.T) {
	t.Parallel()
	w := with(paidBy(1, "a", father, "S1001", debit(father)))
	assert.Equal(t, "suspense", w.outcomes(debit(father), line(amount-500, father, "退汇 S1001"))[1])
	named := line(amount-500, father, "退汇 "+ids("a").Short())
	assert.Equal(t, "suspense", w.outcomes(debit(father), named)[1], "it may be the return of a second payment")
	assert.Equal(t, "suspense", w.outcomes(debit(nobody), named)[1])

	w.Strays = lines(inStatus(statement.AsBankDebit, debit(father)))
	assert.Equal(t, []string{"return"}, w.outcomes(named), "staff have said that the debit is none")
	back := line(amount, father, "退汇 S1001")
	assert.Equal(t, []string{"suspense"}, w.outcomes(back))
	assert.Nil(t, match.Favourite(w.matcher(back).Suggest()[0]))

	w.Strays = lines(inStatus(statement.AsBankDebit, debit(nobody)))
	assert.Equal(t, []string{"return"}, w.outcomes(back), "this bank shows a payout's payee")
	w.Payouts = []match.Payout{paidBy(1, "a", father, "S1001", debit(nobody))}
	assert.Equal(t, []string{"suspense"}, w.outcomes(back), "this one shows none")
}

func TestAPayoutEnteredAfterLostWorkCanComeBack(t *testing.T) {
	t.Parallel()
	entered := debited("a", father)
	entered.Attempts = nil
	assert.Equal(t, []string{"return"}, with(entered).outcomes(line(amount, father, "退汇")))

	open := with(entered).matcher(line(amount, father, "")).Open()
	require.Len(t, open, 1)
	assert.Equal(t, entered.ID, open[0].Transaction)
}
