package ledger

import (
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Extend moves a hold's last day later.
type Extend struct {
	Account   AccountID
	Hold      ref.ID
	ExpiresOn calendar.Day
	// Reference is the document that extends it.
	Reference string
}

// Extendable reports whether the hold is one that staff opened and that will lapse.
func (h Hold) Extendable() bool {
	return h.IsOpen() && h.ExpiresOn != 0 && slices.Contains(StaffHoldReasons, h.Reason)
}

func (o Extend) needs(n *Needs) { n.Accounts = append(n.Accounts, o.Account) }

func (o Extend) apply(b *Book) (Result, error) {
	account, err := b.account(o.Account)
	if err != nil {
		return Result{}, err
	}
	if err := fault.RequireText("reference", o.Reference, MaxTextLength); err != nil {
		return Result{}, err
	}
	hold := account.Hold(o.Hold)
	switch {
	case hold == nil || !hold.IsOpen():
		return Result{}, ErrHoldClosed
	case !hold.Extendable():
		return Result{}, fault.Invalid("invalid_hold", "This hold has no last day to extend.")
	case o.ExpiresOn <= hold.ExpiresOn || o.ExpiresOn < b.Terms.Day:
		return Result{}, fault.Invalid("invalid_hold", "Choose a day after {0}.", max(hold.ExpiresOn, b.Terms.Day-1)).On("expires_on")
	}
	message := phrase.Say("Hold {0} extended from {1} to {2} under {3}.", hold.Reference, hold.ExpiresOn, o.ExpiresOn, o.Reference)
	hold.ExpiresOn = o.ExpiresOn
	b.events = append(b.events,
		Event{Account: account.ID, Actor: b.Terms.Actor, Action: "hold.extended", Message: message},
		Event{Transaction: hold.ID, Actor: b.Terms.Actor, Action: "hold.extended", Message: message})
	return Result{}, nil
}
