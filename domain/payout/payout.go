package payout

import (
	"cmp"
	"slices"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/seal"
)

// Payout is a transaction that a bank is to pay, with how far that has got.
type Payout struct {
	ledger.Transaction

	Channel  string
	Payee    Payee
	Approved bool
	// Purpose is what the money is for, and Relationship what the payee is to the prisoner. Either may be empty.
	Purpose, Relationship string
	// Parallel means that it was entered while the old system ran its wing. That system
	// pays it, so it never has an attempt.
	Parallel bool
	// Suspect means that it is stopped, since it may have been paid already or its payer is in debt. Trouble says why.
	Suspect bool
	// Attempts are oldest first. All but the last are Void.
	Attempts []Attempt

	TimeoutAt     time.Time
	Compensations int
	DeadAt        time.Time      // when it became a dead letter
	Trouble       phrase.Message // why it has not ended yet

	// Tampered means that its seal, its transaction's or an attempt's does not fit,
	// so it must not be sent.
	Tampered bool
}

// Sealed is what the payout's seal covers: whom to pay, how much, from where, whether
// it is approved, and under which key.
func (p Payout) Sealed() seal.Content {
	content := seal.Of("payout/1")
	if p.Purpose != "" || p.Relationship != "" {
		content = seal.Of("payout/2").Text(p.Purpose).Text(p.Relationship)
	}
	return content.ID(p.ID).Int(int64(p.BankAccount)).Int(int64(p.Amount)).Text(p.Channel).
		Text(p.Payee.Bank).Text(p.Payee.Account).Text(p.Payee.Name).Bool(p.Approved).Int(int64(len(p.Attempts))).Bool(p.Parallel)
}

// ParallelLead is how long before a parallel payout was entered here the old system
// may have paid it.
const ParallelLead = 3 * 24 * time.Hour

// Current returns the latest attempt. Before the first, it is an Open one that
// was never sent.
func (p Payout) Current() Attempt {
	if p.Parallel {
		return Attempt{Standing: Open, SentAt: p.CreatedAt.Add(-ParallelLead)}
	}
	if len(p.Attempts) == 0 {
		return Attempt{Standing: Open}
	}
	return p.Attempts[len(p.Attempts)-1]
}

// Dead reports whether Bursar has stopped trying to settle it by itself.
func (p Payout) Dead() bool { return !p.DeadAt.IsZero() && p.State.InTransit() }

// Compensating reports whether a call made now counts as a compensation. An
// attempt begun after the timeout gets a full term of its own first.
func (p Payout) Compensating(now time.Time) bool {
	return p.State == ledger.Timeout && !now.Before(p.TimeoutAt) && !p.Current().Stopped
}

// MaySend reports whether the attempt with the number may go to the bank, for
// the first time or again.
func (p Payout) MaySend(number int) bool {
	current := p.Current()
	return p.State.InTransit() && p.Uncleared == -p.Amount && p.Approved && !p.Parallel && !p.Dead() &&
		current.Number == number && current.Standing == Open && !current.Stopped
}

// Order returns the transfer that the current attempt asks of Farm.
func (p Payout) Order(from ledger.BankAccount) Order {
	return Order{
		Type: Transfer, Key: AttemptKey(p.ID.String(), len(p.Attempts)),
		Device: from.DeviceCode, Bank: from.Bank, Account: from.Number,
		ToBank: p.Payee.Bank, ToAccount: p.Payee.Account, Amount: p.Amount,
	}
}

// CheckRefund refuses to give money back on a record that was changed, unless the
// transaction's own sealed state shows that the payout never left.
func (p Payout) CheckRefund() error {
	if p.Tampered && p.State.WithBank() {
		return fault.Invalid(seal.CodeBroken, "This payout was changed outside Bursar after it was sent, so its money cannot be given back.")
	}
	return nil
}

// CheckCancel refuses to cancel a payout that has ended or that the bank may have.
func (p Payout) CheckCancel() error {
	return cmp.Or(p.CheckOpen(), p.CheckRefund(), p.Current().CheckCancel())
}

// CheckStop refuses to stop the sending of a payout that is not being resent.
func (p Payout) CheckStop() error {
	if err := p.CheckOpen(); err != nil {
		return err
	}
	return p.Current().CheckStop()
}

// CheckRuling refuses to let two people fail a payout, unless its outcome is
// unknown and the bank can no longer pay it.
func (p Payout) CheckRuling() error {
	if err := cmp.Or(p.CheckOpen(), p.CheckRefund(), p.Current().CheckRuling()); err != nil {
		return err
	}
	if p.State != ledger.Timeout {
		return fault.Conflict("payout_too_soon", "The bank still has time to answer.")
	}
	return nil
}

// CheckOpen refuses a payout that has ended.
func (p Payout) CheckOpen() error {
	if p.State.Ended() {
		return fault.Conflict("payout_ended", "This payout has already ended as “{0}”.", p.State)
	}
	return nil
}

// Contradiction says how a new verdict on an attempt goes against what the books
// have already acted on, if it does. before is Farm's last verdict on it.
func (p Payout) Contradiction(number int, before Outcome, verdict Verdict, task Task) phrase.Message {
	paid := p.State == ledger.Success || p.State == ledger.Reversed
	standing := p.Attempts[number-1].Standing
	void := standing == Void
	switch {
	case verdict.Outcome == Moved && (before == Moved || standing == Paid):
	case verdict.Outcome == Moved && p.State == ledger.Failed:
		return phrase.Say("Farm says that attempt {0} was paid, but the payout has failed and its money was given back.", number)
	case verdict.Outcome == Moved && void:
		return phrase.Say("Farm says that attempt {0} was paid, after it had said that no money moved.", number)
	case void && verdict.Outcome != Unmoved:
		return phrase.Say("Farm is no longer sure that attempt {0} moved no money.", number)
	case !void && paid && (before == Moved || verdict.Outcome == Unmoved):
		return phrase.Say("The payout has succeeded, but Farm now reports it as “{0}”.", cmp.Or(task.Cause(), string(task.State)))
	}
	return phrase.Message{}
}

// Facts say whom the payout pays and how much, for a reviewer or a discrepancy.
func (p Payout) Facts() []phrase.Fact {
	facts := []phrase.Fact{
		phrase.Is("Amount", p.Amount), phrase.Is("Payee’s name", p.Payee.Name), phrase.Is("Payee’s bank", p.Payee.Bank),
		phrase.Is("Payee’s account", p.Payee.Account), phrase.Is("Memo", p.Memo),
	}
	if p.Relationship != "" {
		facts = append(facts, phrase.Is("Relationship", p.Relationship))
	}
	if p.Purpose != "" {
		facts = append(facts, phrase.Is("Purpose", p.Purpose))
	}
	return facts
}

// AsRepeat warns that a new payout may repeat this one.
func (p Payout) AsRepeat() phrase.Message {
	return Past{ID: p.ID, Day: p.Day, Amount: p.Amount, State: p.Outcome()}.AsRepeat()
}

// clockRoom allows for the bank's clock differing from ours.
const clockRoom = 10 * time.Minute

// DaysInDoubt returns the days on which the bank could have booked the payout. A
// ruling needs statements that show all of them.
func (p Payout) DaysInDoubt(zone *time.Location) (from, through calendar.Day) {
	a := p.Current()
	last := slices.MaxFunc([]time.Time{a.SentAt, a.EndedAt, a.MissingSince.Add(MissingFor)}, time.Time.Compare)
	first := cmp.Or(p.Attempts[0].SentAt, a.SentAt)
	return calendar.Of(first.Add(-clockRoom), zone), calendar.Of(last.Add(clockRoom), zone)
}

// Stage says in a clerk's words where a payout stands.
func (p Payout) Stage() phrase.Text {
	switch {
	case p.State.Ended():
		return p.State.Label()
	case p.Uncovered():
		return "Stopped for a debt"
	case p.Suspect:
		return "Stopped as a possible duplicate"
	case !p.Approved:
		return "Awaiting a supervisor"
	case p.Parallel:
		return "Left to the old system"
	case p.State == ledger.Pending:
		return "Approved, not yet sent"
	case p.State.InTransit() && p.Current().NeverArrived():
		return "Waiting for the channel"
	default:
		return p.State.Label()
	}
}

// Ready reports whether the payout is approved and funded, and awaits its channel.
func (p Payout) Ready() bool {
	return p.State == ledger.Pending && p.Approved && !p.Parallel && !p.Suspect && len(p.Attempts) == 0 && !p.Dead()
}
