package reconcile_test

import (
	"fmt"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
	"bursar/domain/seal"
	"bursar/domain/statement"
)

var (
	day  = calendar.MustParse("2026-03-02")
	noon = day.Start(time.UTC).Add(12 * time.Hour)
	bank = ledger.BankAccount{ID: 1, Number: "1000000001", OpeningDate: day - 10}
)

func ids(purpose string, parts ...string) ref.ID {
	return ref.ID(seal.Of(purpose).Text(fmt.Sprint(parts)).Hash())
}

func stored(id int64, status statement.Status, amount money.Amount) statement.Stored {
	return statement.Stored{ID: id, BankAccount: bank.ID, Status: status, Line: statement.Line{BookedOn: day, Amount: amount}}
}

func at(sinceMidnight time.Duration, line statement.Stored) statement.Stored {
	line.Time = statement.TimeOfDay{SinceMidnight: sinceMidnight, Precision: time.Minute}
	return line
}

// sent returns a payout of 500 that left at noon, and had its last news then.
func sent(state ledger.State) payout.Payout {
	return payout.Payout{
		Transaction: ledger.Transaction{ID: ids("payout"), BankAccount: bank.ID, Kind: ledger.KindPayout, From: 1, State: state, Amount: 500, Uncleared: -500, UpdatedAt: noon},
		Attempts:    []payout.Attempt{{OpenSends: 1, SentAt: noon}},
	}
}

func stated(balance money.Amount, on calendar.Day) reconcile.Figure {
	return reconcile.Figure{Figure: statement.Figure{Balance: balance, Day: on}}
}

// read returns a reading at noon, when line 5 was the newest.
func read(balance money.Amount) reconcile.Figure {
	return reconcile.FigureOf(statement.Reading{At: noon, Balance: &balance, LastLine: 5}, time.UTC)
}

func covering(from, through calendar.Day) statement.Coverage {
	return statement.Coverage{Gapless: []statement.Period{{From: from, Through: through}}}
}

func open(findings ...discrepancy.Finding) (all []discrepancy.Discrepancy) {
	for _, finding := range findings {
		all = append(all, discrepancy.Discrepancy{Finding: finding})
	}
	return all
}

func leftOver(kind discrepancy.Kind, amount money.Amount) discrepancy.Finding {
	return reconcile.Books{}.LeftOver(bank.ID, kind, amount, phrase.Message{})
}
