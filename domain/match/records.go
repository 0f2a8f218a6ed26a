package match

import (
	"slices"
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
	// LookBackDays is how far apart a line and a payout or receipt may be, and still be weighed together.
	LookBackDays = 90
	// RecallDays is how long after a credit a debit is still weighed as the bank taking it back.
	RecallDays = 30
	// MaxCandidates is how many records of one sort a line is weighed against. A line that fits more waits.
	MaxCandidates = 200
)

// IDs derives the id of a transaction from its cause, so that it is posted once.
type IDs func(purpose string, parts ...string) ref.ID

// Records are what the books of one bank account have that its lines could be. Each list is oldest first.
type Records struct {
	Bank ledger.BankAccount
	Zone *time.Location
	IDs  IDs
	// Payouts are all that await their debit, and those ended ones that a line could concern.
	Payouts  []Payout
	Cash     []ledger.Transaction // not yet shown by a line
	Syncs    []ledger.Transaction // not yet borne out by lines
	Receipts []ledger.Receipt     // still expected
	// Others are lines that are not being weighed, and that one of those which are could cancel.
	Others []statement.Stored
	// Strays are debits that are not being weighed, have the amount of one of the Payouts, and belong to none.
	Strays    []statement.Stored
	Rules     []Rule
	Prisoners *Directory
	Payers    *Payers
	Limits    *DepositLimits
	Houses    map[ledger.AccountKind]*ledger.Account
	// ReceiptsLost means that Cash may lack receipts, after a restore. A sheet's total may then be too small,
	// and banked cash may pass for a deposit.
	ReceiptsLost bool
}

// Payout is a payout, with what statements show of it.
type Payout struct {
	payout.Payout
	// File is the number of the file in which it went to the bank, if it did.
	File string
	// Reported means that a result file's report that it failed awaits review.
	Reported bool
	// Forgotten is set while the books lack the work since then, in which it may have left unrecorded.
	Forgotten time.Time
	// Missing means that its debit is overdue, or was matched in error.
	Missing bool
	// DebitedOn and DebitSerial are those of its own debit, once a statement has it.
	DebitedOn   calendar.Day
	DebitSerial string
	// Losses are what others have borne for it and the bank has not sent back, largest first.
	Losses []Loss
	// Lacking is what the bank kept back of the losses that it has repaid.
	Lacking money.Amount

	payee, debitParty party
	// debitSure means that its debit names it or is a batch's sum, and so can be no other payout's.
	debitSure bool
	// shared means that its file has other payouts too.
	shared bool
	// debit is the booking of this pass that has its debit, and returned means that one has its return.
	debit    *Booking
	returned bool
}

// UndoingID returns the id of the transaction that takes back one which was posted for a line.
func UndoingID(ids IDs, posted ref.ID) ref.ID { return ids("booking undone", posted.String()) }

// RepaymentID returns the id of the credit that gives a debit back. It is the same
// whoever gets the money, so a debit comes back once.
func RepaymentID(ids IDs, debit ref.ID) ref.ID { return ids("return", debit.String()) }

// MarkForgotten allows for restored books, which lack the work between two instants, having forgotten
// that the payout left. Farm itself says which of the older ones it has, and a file does not. A newer
// one may have been entered for its debit.
func (p *Payout) MarkForgotten(byFile bool, from, to time.Time) {
	if p.Unsent() && (byFile || p.CreatedAt.After(to)) {
		p.Forgotten = from
	}
	if byFile && p.File == "" && p.Approved && (!p.Unsent() || p.CreatedAt.Before(to)) {
		p.File = LostFile
	}
}

// awaitsDebit reports whether the books expect a line for it.
func (p *Payout) awaitsDebit() bool { return p.Uncleared != 0 && p.DebitedOn == 0 }

// givenBack reports whether the books have it as never paid.
func (p *Payout) givenBack() bool {
	return p.State == ledger.Failed || p.Uncleared == 0 && p.DebitedOn == 0
}

// returnable reports whether the account that paid could still get it back.
func (p *Payout) returnable() bool {
	return !p.returned && (p.State == ledger.Success || p.State.InTransit())
}

// CameBack reports whether a return of the payout's own debit stands in the books.
func (p *Payout) CameBack() bool {
	return p.State == ledger.Reversed && !slices.ContainsFunc(p.Losses, func(loss Loss) bool { return loss.OwnDebit })
}

// sent returns the attempt that a line is weighed against: the current one while the payout
// awaits its debit, and otherwise the first that the bank may have had.
func (p *Payout) sent() payout.Attempt {
	if !p.Forgotten.IsZero() {
		return payout.Attempt{SentAt: p.Forgotten}
	}
	for _, attempt := range p.Attempts {
		if attempt.OpenSends > 0 && !p.awaitsDebit() {
			return attempt
		}
	}
	return p.Current()
}

// left reports whether the bank may have had the payout from us, or from the old system.
// One that was entered again after lost work has nothing but its debit to show for that.
func (p *Payout) left() bool {
	if p.DebitedOn != 0 {
		return true
	}
	if p.Parallel || !p.Forgotten.IsZero() {
		return p.Approved
	}
	return slices.ContainsFunc(p.Attempts, func(a payout.Attempt) bool {
		return a.OpenSends > 0 && (a.Standing != payout.Void || !p.State.InTransit())
	})
}

// names returns each text by which a line can name it.
func (p *Payout) names() []string { return append(p.ownNames(), p.DebitSerial) }

// ownNames are those that it has whichever debit it is given.
func (p *Payout) ownNames() []string {
	names := []string{p.ID.Short()}
	for _, attempt := range p.Attempts {
		names = append(names, attempt.Reference, attempt.Fingerprint)
	}
	return names
}

// precedes reports whether the line is older than the payout's sending, at its own precision.
// Nobody knows when the old system sent its payments.
func (l *Line) precedes(p *Payout, zone *time.Location) bool {
	_, until := l.Span(zone)
	sent := p.sent().SentAt
	return !p.Parallel && (!sent.Before(until.Add(ClockRoom)) || !l.KnownAt.IsZero() && sent.After(l.KnownAt))
}

// seenBefore reports whether Farm saw the line before it sent the payout, which nothing overrules.
func (l *Line) seenBefore(p *Payout) bool {
	return slices.ContainsFunc(p.sent().PreFingerprints, func(before string) bool {
		return before != "" && (before == l.Fingerprint || before == l.Serial)
	})
}

// daysAfter counts the days from the payout's last news to the line.
func (l *Line) daysAfter(p *Payout, zone *time.Location) int {
	return int(l.BookedOn - calendar.Of(p.UpdatedAt, zone))
}
