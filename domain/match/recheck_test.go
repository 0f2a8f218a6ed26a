package match_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

func TestLaterEvidenceDoubtsADeposit(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		by      match.Name
		memo    string
		instead string // empty for no doubt
	}{
		"more of the same":            {match.WholeNumber, zhang + " 张三", ""},
		"another prisoner's name":     {match.WholeNumber, zhang + " 李四", li + " 李四"},
		"staff may know better":       {match.Decided, "李四", ""},
		"but not than a whole number": {match.Decided, li, li + " 李四"},
	} {
		was := booked(statement.AsDeposit, line(amount, father, c.memo), posted("d", ledger.KindDeposit, 1, amount))
		was.Why = match.Clues{{Name: c.by}}.Why()
		doubt, found := world{}.matcher(was.Stored).Contradicted(0, was)
		assert.Equal(t, c.instead != "", found, name)
		assert.Equal(t, c.instead, doubt.Instead.String(), name)
		if finding := doubt.Finding(was.Stored); found {
			assert.Equal(t, discrepancy.DoubtfulBooking, finding.Kind, name)
			assert.Zero(t, finding.Unbooked, name)
		}
	}
}

func TestEarlierBookingIsUnprovenUnlessItWouldBeMadeNow(t *testing.T) {
	t.Parallel()
	payment, back := posted("a", ledger.KindPayout, 1, -amount), posted("r", ledger.KindReturn, 1, amount)
	back.Original = payment.ID
	settled := func(to payout.Payee) match.Booked {
		was := booked(statement.AsPayout, debit(to), payment)
		was.Settled = []ref.ID{payment.ID}
		return was
	}
	receipt := func(from payout.Payee) match.Booked {
		was := booked(statement.AsReceipt, line(amount, from, ""), posted("x", ledger.KindReceipt, canteen.ID, amount))
		was.Receipts = []ledger.Receipt{{ReceiptTerms: ledger.ReceiptTerms{Account: canteen.ID, Amount: amount, Payer: mother.Name}}}
		return was
	}
	cash := posted("c", ledger.KindCash, 1, amount)
	for name, c := range map[string]struct {
		was      match.Booked
		unproven bool
	}{
		"a payout, by its payee":       {settled(father), false},
		"a payout, by its amount":      {settled(nobody), true},
		"one that the bank had paid":   {booked(statement.AsPayout, debit(nobody), payment), false},
		"a payout to someone else":     {booked(statement.AsPayout, debit(mother), payment), true},
		"a return that the bank marks": {booked(statement.AsReturn, line(amount, father, "退汇"), back), false},
		"an equal credit":              {booked(statement.AsReturn, line(amount, father, ""), back), true},
		"a receipt from its payer":     {receipt(mother), false},
		"a receipt by its amount":      {receipt(nobody), true},
		"cash":                         {booked(statement.AsReceipt, line(amount, nobody, "现金缴款"), cash), false},
		"a transfer taken for cash":    {booked(statement.AsReceipt, line(amount, mother, ""), cash), true},
	} {
		_, unproven := with(debited("a", father)).matcher(c.was.Stored).Unproven(0, c.was)
		assert.Equal(t, c.unproven, unproven, name)
	}
}
