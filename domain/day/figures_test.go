package day_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/day"
	"bursar/domain/ledger"
	"bursar/domain/money"
)

const zhang, li, canteen ledger.AccountID = 1, 2, 3

func personal(amount money.Amount) ledger.Balances {
	return ledger.Balances{Personal: amount, Book: amount}
}

func deposit(amount money.Amount) day.Activity {
	return day.Activity{
		Changes: []day.Balance{{Account: zhang, Kind: ledger.Prisoner, Balances: personal(amount)}},
		Lines:   []ledger.JournalLine{{Kind: "deposit", Head: "bank", Debit: amount}, {Kind: "deposit", Head: "prisoner", Credit: amount}},
	}
}

// twoDays has a deposit of 10.00, and the next day a purchase of 3.00 and a payout of 2.00 that is in transit.
func twoDays() (first, second day.Figures, closing []day.Balance) {
	held := map[ledger.AccountID]ledger.Balances{}
	first, _ = day.Figures{}.Next(date("2026-03-01"), deposit(1000), held)
	second, closing = first.Next(date("2026-03-02"), day.Activity{
		Changes: []day.Balance{
			{Account: zhang, Kind: ledger.Prisoner, Balances: ledger.Balances{Personal: -500, Book: -500, InTransit: 200}},
			{Account: canteen, Kind: ledger.Canteen, Balances: personal(300)},
		},
		Lines: []ledger.JournalLine{
			{Kind: "purchase", Head: "prisoner", Debit: 300}, {Kind: "purchase", Head: "canteen", Credit: 300},
			{Kind: "payout", Head: "prisoner", Debit: 200}, {Kind: "payout", Head: "in_transit", Credit: 200},
		},
		Late: []day.Late{{ValueDay: first.Day, Kind: "purchase", Count: 1, Amount: 300}},
	}, held)
	return first, second, closing
}

func TestADayOpensWithWhatTheLastClosedWith(t *testing.T) {
	first, second, closing := twoDays()
	assert.Equal(t, ledger.HeadBalances{"bank": 1000, "prisoner": -1000}, first.Closing)
	assert.Equal(t, first.Closing, second.Opening)
	assert.Equal(t, ledger.HeadBalances{"bank": 1000, "prisoner": -500, "canteen": -300, "in_transit": -200}, second.Closing)
	assert.Equal(t, ledger.Balances{Personal: 500, Book: 500, InTransit: 200}, second.Prisoners)
	assert.Equal(t, []day.Balance{
		{Account: zhang, Kind: ledger.Prisoner, Day: second.Day, Balances: second.Prisoners},
		{Account: canteen, Kind: ledger.Canteen, Day: second.Day, Balances: personal(300)},
	}, closing)
	assert.Equal(t, day.HashBalances(closing), second.BalancesHash)
	assert.Empty(t, second.Trial().Faults())
}

func TestAnyChangeOfTheFiguresChangesTheirDigest(t *testing.T) {
	_, signed, _ := twoDays()
	for name, change := range map[string]func(*day.Figures){
		"nothing":      func(*day.Figures) {},
		"the day":      func(f *day.Figures) { f.Day++ },
		"an opening":   func(f *day.Figures) { f.Opening["bank"]++ },
		"a closing":    func(f *day.Figures) { f.Closing["canteen"]++ },
		"a later head": func(f *day.Figures) { f.Closing["phone"]++ },
		"a line":       func(f *day.Figures) { f.Lines[0].Credit++ },
		"a kind":       func(f *day.Figures) { f.Lines[0].Kind = "fee" },
		"a bucket":     func(f *day.Figures) { f.Prisoners.Labour++ },
		"a late item":  func(f *day.Figures) { f.Late[0].ValueDay-- },
		"whose money":  func(f *day.Figures) { f.BalancesHash = day.HashBalances([]day.Balance{{Account: li}}) },
	} {
		_, figures, _ := twoDays()
		change(&figures)
		assert.Equal(t, name == "nothing", bytes.Equal(day.Digest(signed), day.Digest(figures)), name)
	}
}

func TestTheDayOfARestartMakesGoodADamagedEntry(t *testing.T) {
	// The deposit was 10.00. Its entry now says 9.00 for the account, which was restarted with 10.00.
	damaged := deposit(900)
	damaged.Lines[0].Debit = 1000
	var correction day.Correction
	correction.Restore(day.Balance{Account: zhang, Kind: ledger.Prisoner, Balances: personal(1000)}, ledger.Balances{}, damaged)
	correction.Restore(day.Balance{Account: li, Kind: ledger.Prisoner, Balances: personal(70)}, personal(70), damaged)
	require.Equal(t, []day.Balance{{Account: zhang, Kind: ledger.Prisoner, Balances: personal(100)}}, correction.Restored)

	sameDay, _ := day.Figures{}.Next(1, damaged.Corrected(correction), map[ledger.AccountID]ledger.Balances{})
	assert.Equal(t, ledger.HeadBalances{"bank": 1000, "prisoner": -1000}, sameDay.Closing)
	assert.Empty(t, sameDay.Trial().Faults())

	held := map[ledger.AccountID]ledger.Balances{}
	before, _ := day.Figures{}.Next(1, damaged.Corrected(day.Correction{}), held)
	assert.Equal(t, ledger.HeadBalances{"bank": 900, "prisoner": -900}, before.Closing, "until a later restart, the bank's head carries it")
	after, _ := before.Next(2, day.Activity{}.Corrected(correction), held)
	assert.Equal(t, sameDay.Closing, after.Closing)
	assert.Empty(t, slices.Concat(before.Trial().Faults(), after.Trial().Faults()))

	assert.Equal(t, deposit(5), deposit(5).Corrected(day.Correction{}), "a sound day has nothing to make good")
}
