package payout_test

import (
	"time"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/ref"
)

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

func march(day int) calendar.Day {
	return calendar.Of(time.Date(2026, 3, day, 0, 0, 0, 0, time.UTC), time.UTC)
}

// An attempt at each point of its life.
var (
	refused    = payout.Attempt{Standing: payout.Open}
	unanswered = payout.Attempt{Standing: payout.Open, OpenSends: 1}
	stopped    = payout.Attempt{Standing: payout.Open, OpenSends: 1, Stopped: true}
	working    = payout.Attempt{Standing: payout.Working, OpenSends: 1}
	unclear    = payout.Attempt{Standing: payout.Unclear, OpenSends: 1}
	paid       = payout.Attempt{Standing: payout.Paid, OpenSends: 1}
	void       = payout.Attempt{Standing: payout.Void, OpenSends: 1}
)

// approved returns an approved and funded payout of 50.17, which last changed at noon.
func approved(state ledger.State, attempts ...payout.Attempt) payout.Payout {
	p := payout.Payout{
		Transaction: ledger.Transaction{ID: ref.ID{1}, State: state, Amount: 50_17, Uncleared: -50_17, CreatedAt: noon, UpdatedAt: noon},
		Payee:       payout.Payee{Bank: "KTB", Account: "6200000001", Name: "王五"},
		Approved:    true,
	}
	for i, attempt := range attempts {
		attempt.Number = i + 1
		p.Attempts = append(p.Attempts, attempt)
	}
	return p
}

// with returns a changed copy.
func with[T any](value T, change func(*T)) T {
	change(&value)
	return value
}

func tampered(p payout.Payout) payout.Payout {
	p.Tampered = true
	return p
}

func dead(p payout.Payout) payout.Payout {
	p.DeadAt = noon
	return p
}

func parallel(p payout.Payout) payout.Payout {
	p.Parallel = true
	return p
}

var transfer = payout.Order{
	Type: payout.Transfer, Key: "k.1", Device: "D1", Bank: "SCB", Account: "1000000001",
	ToBank: "KTB", ToAccount: "6200000001", Amount: 5017,
}

type result = payout.TransferResult

func succeeded(r result) payout.Task {
	return payout.Task{ID: "t", Type: payout.Transfer, State: payout.Succeeded, Transfer: r}
}

func failed(r result, errors ...string) payout.Task {
	return payout.Task{ID: "t", Type: payout.Transfer, State: payout.Failed, Transfer: r, Errors: errors}
}

func garbled(task payout.Task) payout.Task {
	task.Garbled = true
	return task
}
