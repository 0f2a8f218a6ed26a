package payout_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/ref"
)

func TestAnAcceptanceLiftsOnlyTheVeryReasonsShown(t *testing.T) {
	twin, day := ref.ID{9}, march(10)
	all := []payout.Suspicion{
		{Line: 7, Day: day}, {Twin: twin, Day: day}, {Unknown: twin, Day: day}, {Recovered: twin, Day: day}, {Late: twin, Day: day},
		{Exported: true, Day: day}, {Day: day},
	}
	said := map[string]bool{}
	for i, shown := range all {
		// It is stored in the review, and read back on each screening.
		stored, err := json.Marshal([]payout.Suspicion{shown})
		require.NoError(t, err)
		var accepted []payout.Suspicion
		require.NoError(t, json.Unmarshal(stored, &accepted))

		assert.Equal(t, append(all[:i:i], all[i+1:]...), payout.Unaccepted(all, accepted))
		said[shown.Say().String()] = true
	}
	assert.Len(t, said, len(all), "a reviewer can tell the reasons apart")
}

func TestADebtCannotBeStoredAsAccepted(t *testing.T) {
	debt := []payout.Suspicion{{Debt: 100, Day: march(10)}}
	stored, err := json.Marshal(debt)
	require.NoError(t, err)
	var accepted []payout.Suspicion
	require.NoError(t, json.Unmarshal(stored, &accepted))
	assert.Equal(t, debt, payout.Unaccepted(debt, accepted))
}

func TestUnsent(t *testing.T) {
	assert.True(t, approved(ledger.Pending).Unsent())
	assert.True(t, approved(ledger.BankSubmitted, void, refused).Unsent())
	assert.False(t, approved(ledger.BankSubmitted, unanswered).Unsent())
	assert.False(t, approved(ledger.Failed).Unsent())
	assert.False(t, parallel(approved(ledger.Pending)).Unsent())
}

func TestAPayoutFromAHoldIsKnownByItsParts(t *testing.T) {
	p := approved(ledger.Pending)
	p.Paid = []ledger.Part{{}}
	assert.False(t, p.FromHold())
	p.Paid = append(p.Paid, ledger.Part{Hold: ref.ID{3}})
	assert.True(t, p.FromHold())
}

func TestARecoveredTwinIsNamedOnceAndOtherReasonsStay(t *testing.T) {
	twin, other := ref.ID{8}, ref.ID{9}
	assert.Equal(t,
		[]payout.Suspicion{{Unknown: other}, {Line: 7}, {Recovered: twin}, {Exported: true}},
		payout.WithLostWork([]payout.Suspicion{{Unknown: twin}, {Unknown: other}, {Line: 7}}, []payout.Suspicion{{Recovered: twin}, {Exported: true}}))
}

func TestWhatMayReplaceALatePayment(t *testing.T) {
	first := payout.Payout{
		Transaction: ledger.Transaction{From: 1, Amount: 40000, CreatedAt: time.Date(2026, 3, 10, 9, 0, 0, 0, time.UTC)},
		Payee:       payout.Payee{Name: "王五", Account: "6222000000000001"},
	}
	late := payout.LatePayment{Payout: first, Known: first.CreatedAt.AddDate(0, 0, 60)}
	for name, c := range map[string]struct {
		change func(*payout.Payout)
		want   bool
	}{
		"entered before it was known": {func(*payout.Payout) {}, true},
		"entered soon after":          {func(p *payout.Payout) { p.CreatedAt = late.Known.AddDate(0, 0, payout.BorneDays-1) }, true},
		"entered long after":          {func(p *payout.Payout) { p.CreatedAt = late.Known.AddDate(0, 0, payout.BorneDays) }, false},
		"entered first":               {func(p *payout.Payout) { p.CreatedAt = first.CreatedAt.Add(-time.Hour) }, false},
		"to another of the accounts":  {func(p *payout.Payout) { p.Payee = payout.Payee{Name: "王 五", Account: "6222000000000002"} }, true},
		"with the name corrected":     {func(p *payout.Payout) { p.Payee.Name = "王伍" }, true},
		"to someone else":             {func(p *payout.Payout) { p.Payee = payout.Payee{Name: "赵六", Account: "6222000000000002"} }, false},
		"of another amount":           {func(p *payout.Payout) { p.Amount++ }, false},
		"from another account":        {func(p *payout.Payout) { p.From++ }, false},
	} {
		again := first
		again.CreatedAt = first.CreatedAt.Add(time.Hour)
		c.change(&again)
		assert.Equal(t, c.want, late.MayBeReplacedBy(again), name)
	}
}
