package reconcile

import (
	"slices"
	"strings"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

const (
	// ClockRoom is how far the bank's clock may be behind ours.
	ClockRoom = 3 * time.Minute
	// LookBackDays is how long after a payout a line may still be its return, or
	// a payment that should not have happened.
	LookBackDays = 90
)

// Payout is a payout that has reached the bank, with what statements show of it.
type Payout struct {
	payout.Payout
	// File is the number of the batch in which it went to the bank, if it did not go alone.
	File string
	// DebitedOn and DebitSerial are those of its own debit, once a statement has it.
	DebitedOn   calendar.Day
	DebitSerial string
	// Losses are what others have borne for it and the bank has not sent back.
	Losses []Loss
}

// Loss is money that an account has borne for a payout: a second payment, a payment
// after the money was given back, or a reversal that the bank had no part in.
type Loss struct {
	// Repayment is the id that the credit will have.
	Repayment ref.ID
	Account   ledger.AccountID
	Amount    money.Amount
	// OwnDebit means that it stands for the payout's own debit, which the bank
	// cannot return before the statement shows it.
	OwnDebit bool
}

// awaitsDebit reports whether the books expect a line for it.
func (p *Payout) awaitsDebit() bool { return p.Uncleared != 0 && p.DebitedOn == 0 }

// givenBack reports whether the books have it as never paid.
func (p *Payout) givenBack() bool {
	return p.State == ledger.Failed || p.Uncleared == 0 && p.DebitedOn == 0
}

// returnable reports whether the account that paid could still get it back.
func (p *Payout) returnable() bool {
	return p.DebitedOn != 0 && (p.State == ledger.Success || p.State.InTransit())
}

// canTakeBack reports whether a return of the amount has somewhere to go.
func (p *Payout) canTakeBack(amount money.Amount) bool {
	return p.returnable() && amount <= p.Amount || p.lossOf(amount) >= 0
}

// lossOf returns the index of a loss that a return of the amount would repay, or -1.
// While the payout itself can come back, a loss takes only a return of its own size.
func (p *Payout) lossOf(amount money.Amount) int {
	return slices.IndexFunc(p.Losses, func(loss Loss) bool {
		return (!loss.OwnDebit || p.DebitedOn != 0) && (loss.Amount == amount || amount < loss.Amount && !p.returnable())
	})
}

// firstSent returns the first attempt that the bank may have had.
func (p *Payout) firstSent() payout.Attempt {
	for _, attempt := range p.Attempts {
		if attempt.OpenSends > 0 {
			return attempt
		}
	}
	return p.Current()
}

// names returns each text by which a line can name it.
func (p *Payout) names() []string {
	names := []string{strings.ToUpper(p.ID.Short()), statement.Normalise(p.DebitSerial)}
	for _, attempt := range p.Attempts {
		names = append(names, statement.Normalise(attempt.Reference), statement.Normalise(attempt.Fingerprint))
	}
	return names
}

// couldFollow reports whether the line can have come from the attempt: it is not
// older, at its own precision, and Farm had not seen it beforehand.
func (l *Line) couldFollow(attempt payout.Attempt, zone *time.Location) bool {
	_, until := l.Span(zone)
	switch {
	case attempt.SentAt.IsZero() || !attempt.SentAt.Before(until.Add(ClockRoom)):
		return false
	case !l.KnownAt.IsZero() && attempt.SentAt.After(l.KnownAt):
		return false
	}
	return !slices.ContainsFunc(attempt.PreFingerprints, func(before string) bool {
		return before != "" && (before == l.Fingerprint || before == l.Serial)
	})
}
