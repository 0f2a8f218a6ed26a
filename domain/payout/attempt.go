package payout

import (
	"cmp"
	"fmt"
	"time"

	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

// Standing is what is known of one attempt at the bank.
type Standing string

// The standings of an attempt. A payout has at most one that is not Void.
const (
	Open    Standing = "open"    // the bank has not acknowledged it
	Working Standing = "working" // the bank has it and has not finished
	Unclear Standing = "unclear" // the bank has finished and the outcome is unknown
	Paid    Standing = "paid"
	Void    Standing = "void" // proven unmoved
)

// Label names the standing for people.
func (s Standing) Label() phrase.Text {
	switch s {
	case Working:
		return "With the bank"
	case Unclear:
		return "Outcome unknown"
	case Paid:
		return "Paid"
	case Void:
		return "No money moved"
	default:
		return "Not acknowledged"
	}
}

// Attempt is one try of a payout at the bank, under one key.
type Attempt struct {
	Number   int
	Key      string
	Standing Standing
	// OpenSends counts the sends that were not refused. It goes up before a send
	// leaves, so a crash can only make it too high.
	OpenSends int
	SentAt    time.Time // of the first send
	EndedAt   time.Time // when it was found Unclear
	Stopped   bool      // it is never sent again
	// The first and the latest look-up that found nothing since it was stopped.
	MissingSince, MissingAt time.Time

	TaskID          string   // Farm's, once it has named one
	Reference       string   // the bank's, from the slip or the result file
	Fingerprint     string   // of the line that Farm matched
	PreFingerprints []string // lines that were there before it

	// Broken means that its seal does not fit.
	Broken bool
}

// Sealed is what an attempt's seal covers: all that says whether the bank may have paid.
func (a Attempt) Sealed(payout ref.ID) seal.Content {
	content := seal.Of("attempt/1").ID(payout).Int(int64(a.Number)).Text(a.Key).Text(string(a.Standing)).
		Int(int64(a.OpenSends)).Bool(a.Stopped).Text(a.TaskID).Text(a.Reference).Text(a.Fingerprint)
	for _, instant := range []time.Time{a.SentAt, a.EndedAt, a.MissingSince, a.MissingAt} {
		content = content.Int(instant.UnixMicro())
	}
	for _, fingerprint := range a.PreFingerprints {
		content = content.Text(fingerprint)
	}
	return content
}

// AttemptKey returns the idempotency key of a transaction's nth attempt. It has
// nothing random in it, so a restored database asks for the same keys again and
// Farm replays its answers.
func AttemptKey(transaction string, number int) string {
	return fmt.Sprintf("%s.%d", transaction, number)
}

// NeverArrived reports whether the bank cannot have the attempt: it was not
// sent, or every send was refused.
func (a Attempt) NeverArrived() bool { return a.Standing == Open && a.OpenSends == 0 }

// CheckCancel refuses to give money back for one person unless the bank
// cannot pay it.
func (a Attempt) CheckCancel() error {
	if a.Standing == Void || a.NeverArrived() {
		return nil
	}
	return fault.Conflict("payout_with_bank", "The bank may have this payout, so it cannot be cancelled.")
}

// CheckStop refuses to stop the sending unless a send went unanswered and the
// bank has shown no task for it.
func (a Attempt) CheckStop() error {
	if a.Standing != Open || a.OpenSends == 0 || a.Stopped {
		return fault.Conflict("payout_not_sending", "This payout is not being sent again, so there is nothing to stop.")
	}
	return nil
}

// MissingFor is how long look-ups must find nothing before a stopped attempt may
// be ruled failed.
const MissingFor = 24 * time.Hour

// CheckRuling refuses to let two people fail a payout while the bank could still
// pay it. They need a gapless statement without the debit as well.
func (a Attempt) CheckRuling() error {
	switch {
	case a.Standing == Unclear:
		return nil
	case a.Standing == Working:
		return fault.Conflict("payout_running", "The bank is still working on this payout. Nobody can fail it until that ends.")
	case a.Standing != Open || a.OpenSends == 0:
		return fault.Conflict("payout_not_unknown", "The outcome of this payout is known, so it needs no ruling.")
	case !a.Stopped:
		return fault.Conflict("payout_sending", "This payout is still being sent. Have the sending stopped first.")
	case a.MissingSince.IsZero() || a.MissingAt.Sub(a.MissingSince) < MissingFor:
		return fault.Conflict("payout_too_soon", "A request may still be on its way. Farm must know nothing of it for a whole day first.")
	}
	return nil
}

// Learn takes in what the gate made of the attempt's task. What is proven stays so.
func (a *Attempt) Learn(verdict Verdict, task Task) {
	if a.Standing == Void {
		return
	}
	a.MissingSince, a.MissingAt = time.Time{}, time.Time{}
	a.Reference = cmp.Or(task.Transfer.SlipRef, a.Reference)
	if task.Transfer.LedgerVerified {
		a.Fingerprint = cmp.Or(task.Transfer.Fingerprint, a.Fingerprint)
	}
	if before := task.Transfer.Snapshot.PreFingerprints; before != nil {
		a.PreFingerprints = before
	}
	// A restored database sends a key long after it first did.
	if !task.CreatedAt.IsZero() && task.CreatedAt.Before(a.SentAt.Add(-time.Minute)) {
		a.SentAt = task.CreatedAt
	}
	switch {
	case a.Standing == Paid:
	case verdict.Outcome == Moved:
		a.Standing = Paid
	case verdict.Outcome == Unmoved:
		a.Standing = Void
	case task.Ended():
		a.Standing = Unclear
	default:
		a.Standing = Working
	}
}
