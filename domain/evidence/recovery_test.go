package evidence_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/evidence"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

var (
	friday = calendar.MustParse("2026-03-06")
	sunday = friday + 2
	found  = sunday.Start(time.UTC).Add(9 * time.Hour)
	soon   = found.Add(time.Minute)
	later  = found.Add(time.Hour)
)

func TestWhatCountsAsTheBanksConfirmation(t *testing.T) {
	through := func(day calendar.Day) statement.Coverage {
		return statement.Coverage{Gapless: []statement.Period{{From: friday - 30, Through: day}}}
	}
	broken := func(after, before calendar.Day) statement.Coverage {
		coverage := through(sunday - 1)
		coverage.Gaps = []statement.Gap{{After: after, Before: before, Missing: -money.Yuan}}
		return coverage
	}
	seen := evidence.SeenBalance{At: soon, By: "staff:clerk"}
	for name, c := range map[string]struct {
		bank  evidence.BankEvidence
		lacks string
	}{
		"only a reconciliation":           {evidence.BankEvidence{}, "Import a statement from 2026-03-06"},
		"Farm has not been asked":         {evidence.BankEvidence{Farm: true}, "Farm has not read"},
		"Farm's round":                    {evidence.BankEvidence{Farm: true, ReadAt: soon}, ""},
		"a round that fell short":         {evidence.BankEvidence{Farm: true, ReadAt: soon, PullGap: true}, "cannot read back"},
		"a round since the last run":      {evidence.BankEvidence{Farm: true, ReadAt: later.Add(time.Second)}, "not been reconciled"},
		"a statement to the day":          {evidence.BankEvidence{ImportedAt: soon, Reaches: sunday, Coverage: through(sunday - 1)}, ""},
		"one that skips Saturday":         {evidence.BankEvidence{ImportedAt: soon, Reaches: sunday, Coverage: through(friday)}, "do not show every day"},
		"one that ends on Friday":         {evidence.BankEvidence{ImportedAt: soon, Reaches: friday, Coverage: through(friday)}, "do not show every day"},
		"that, and the portal's balance":  {evidence.BankEvidence{ImportedAt: soon, Reaches: friday, Coverage: through(friday), Seen: seen}, ""},
		"no movement, and the balance":    {evidence.BankEvidence{Seen: seen}, ""},
		"a break that no balance excuses": {evidence.BankEvidence{ImportedAt: soon, Reaches: sunday, Coverage: broken(friday-1, friday), Seen: seen}, "are missing"},
		"a break of long ago":             {evidence.BankEvidence{ImportedAt: soon, Reaches: sunday, Coverage: broken(friday-20, friday-10)}, ""},
		"nothing can be paid from it":     {evidence.BankEvidence{Idle: true}, ""},
	} {
		c.bank.CheckedAt = later
		lacks := c.bank.Lacks(statement.Period{From: friday, Through: sunday})
		assert.Equal(t, c.lacks == "", lacks.IsZero(), name)
		assert.Contains(t, lacks.String(), c.lacks, name)
	}
}

func complete() evidence.Recovery {
	return evidence.Recovery{
		Gap: evidence.Gap{To: found}, Days: statement.Period{From: friday, Through: sunday},
		Banks:       []evidence.BankEvidence{{Number: "1", ReadAt: soon, CheckedAt: later}},
		MayHaveLeft: []payout.Payout{{}},
		Receipts:    prisoner.ReceiptNumbering{ConfirmedBy: "staff:a", Lost: []prisoner.LostReceipt{{No: 1, VoidedBy: "staff:b"}, {No: 2, Receipt: ref.ID{1}, EnteredBy: "staff:a"}}},
	}
}

func TestEachLackAloneStopsAcceptance(t *testing.T) {
	require.NoError(t, complete().Check())
	require.Equal(t, []string{"staff:a", "staff:b"}, complete().Claimants())
	for lacks, spoil := range map[string]func(*evidence.Recovery){
		"1 bank account":    func(c *evidence.Recovery) { c.Banks = append(c.Banks, evidence.BankEvidence{}) },
		"Farm has yet":      func(c *evidence.Recovery) { c.UnconfirmedPayouts = []payout.Payout{{}} },
		"exchange has yet":  func(c *evidence.Recovery) { c.UnconfirmedTrades = []evidence.LostTrade{{}} },
		"1 debit":           func(c *evidence.Recovery) { c.DebitCount = 1 },
		"the last on paper": func(c *evidence.Recovery) { c.Receipts.ConfirmedBy = "" },
		"1 cash receipt":    func(c *evidence.Recovery) { c.Receipts.Lost[0].VoidedBy = "" },
	} {
		c := complete()
		spoil(&c)
		assert.ErrorContains(t, c.Check(), lacks)
		assert.Len(t, c.Lacking(), 1, lacks)
	}
}

func TestClaimsChangeWithWhatStaffVouchFor(t *testing.T) {
	for name, change := range map[string]func(*evidence.Recovery){
		"another loss":   func(c *evidence.Recovery) { c.To = later },
		"a payout":       func(c *evidence.Recovery) { c.MayHaveLeft = nil },
		"a balance":      func(c *evidence.Recovery) { c.Banks[0].Seen.By = "staff:a" },
		"a void receipt": func(c *evidence.Recovery) { c.Receipts.Lost[0].No = 3 },
	} {
		c := complete()
		change(&c)
		assert.NotEqual(t, complete().Claims(), c.Claims(), name)
	}
	c := complete()
	c.Banks[0].CheckedAt = later.Add(time.Hour)
	assert.Equal(t, complete().Claims(), c.Claims(), "another reconciliation changes no claim")
}

func TestBalancesArePastedFromASpreadsheet(t *testing.T) {
	balances, err := evidence.ParseBalances("9001\t1,200.50\r\n\n9002 0\n")
	require.NoError(t, err)
	require.Equal(t, []evidence.StatedBalance{{Number: "9001", Amount: 120050}, {Number: "9002"}}, balances)
	_, err = evidence.ParseBalances("9001 5\n9002")
	require.ErrorContains(t, err, "Line 2")
}
