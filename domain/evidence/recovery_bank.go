package evidence

import (
	"strings"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// BankEvidence is what is known of a bank account. Its times are zero unless they are from after the loss was found.
type BankEvidence struct {
	Number string
	Farm   bool
	// Idle is a dedicated account with no channel, from which Bursar cannot have paid.
	Idle bool
	// ReadAt is Farm's first whole balance that a whole pull followed. PullGap says that pulls could not read back far enough.
	ReadAt  time.Time
	PullGap bool
	// ImportedAt is the latest import, and Reaches the last day of any statement imported since the loss.
	ImportedAt time.Time
	Reaches    calendar.Day
	Coverage   statement.Coverage
	Seen       SeenBalance
	// CheckedAt and Difference are those of the latest reconciliation.
	CheckedAt  time.Time
	Difference money.Amount
}

// SeenBalance is one that staff read at the bank, and that the known lines added up to. It stands in for
// a statement that cannot be had yet, or that ends at the last movement.
type SeenBalance struct {
	Balance money.Amount
	At      time.Time
	By      string
}

// Lacks says what must still be done for the bank account, or nothing. The period is the missing one.
func (b BankEvidence) Lacks(missing statement.Period) phrase.Message {
	if b.Idle {
		return phrase.Message{}
	}
	confirmedAt, lacks := b.confirmation(missing)
	if lacks.IsZero() && b.CheckedAt.Before(confirmedAt) {
		return phrase.Say("It has not been reconciled since its lines came.")
	}
	return lacks
}

// confirmation returns when the bank accounted for the missing period, or else what is lacking.
func (b BankEvidence) confirmation(missing statement.Period) (time.Time, phrase.Message) {
	if !b.ReadAt.IsZero() && !b.PullGap {
		return b.ReadAt, phrase.Message{}
	}
	for _, gap := range b.Coverage.Gaps {
		if gap.Before >= missing.From && gap.After <= missing.Through && (gap.Missing != 0 || gap.Before > missing.From) {
			return time.Time{}, gap.Describe()
		}
	}
	// No statement has the whole of the day on which it was made.
	whole := missing.From >= missing.Through || b.Coverage.Covers(missing.From, missing.Through-1)
	switch {
	case b.Reaches >= missing.Through && whole:
		return b.ImportedAt, phrase.Message{}
	case !b.Seen.At.IsZero():
		return b.Seen.At, phrase.Message{}
	case b.Reaches != 0:
		return time.Time{}, phrase.Say("Its statements do not show every day from {0} to {1}. Import the rest or, if the bank has no more lines, enter its balance.",
			missing.From, missing.Through)
	case b.PullGap:
		return time.Time{}, phrase.Say("Farm cannot read back far enough. Import a statement from {0} to today.", missing.From)
	case b.Farm:
		return time.Time{}, phrase.Say("Farm has not read its lines and balance since the loss.")
	default:
		return time.Time{}, phrase.Say("Import a statement from {0} to today.", missing.From)
	}
}

// StatedBalance is what staff say that the bank shows for an account.
type StatedBalance struct {
	Number string
	Amount money.Amount
}

// MaxBalances bounds those that are entered at once.
const MaxBalances = 1000

// ParseBalances reads lines of a bank account's number and its balance, as a spreadsheet's two columns are pasted.
func ParseBalances(text string) (balances []StatedBalance, _ error) {
	for i, line := range strings.Split(text, "\n") {
		cells := strings.Fields(line)
		if len(cells) == 0 {
			continue
		}
		amount, err := money.Parse(cells[len(cells)-1])
		if err != nil || len(cells) != 2 {
			return nil, fault.Invalid("invalid_balance", "Line {0} is not a bank account’s number, a space and a balance.", i+1).On("balances")
		}
		balances = append(balances, StatedBalance{Number: cells[0], Amount: amount})
	}
	if len(balances) > MaxBalances {
		return nil, fault.Invalid("too_many", "Enter at most {0} balances at once.", MaxBalances).On("balances")
	}
	return balances, nil
}
