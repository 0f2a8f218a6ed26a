package match

import (
	"cmp"
	"slices"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

const (
	// tieDays is how long after the bank confirms a payment a line is tied to a payout by its amount alone.
	tieDays = 3
	// repeatDays is how long after a payout an equal debit that does not name it may still be a payment of it.
	repeatDays = 30
)

// offerPayouts offers a debit the payouts that it names, that have its payee, or that have its amount.
func (m *Matcher) offerPayouts(r reading) (offered []Candidate) {
	ofPayee := limited(m.payoutsByPayee[r.party.account], func(p *Payout) bool { return p.awaitsDebit() || p.Amount == -r.Amount })
	var ofAmount []*Payout
	if !slices.ContainsFunc(ofPayee, func(p *Payout) bool { return p.Amount == -r.Amount }) {
		fits := func(awaiting bool) func(*Payout) bool {
			return func(p *Payout) bool { return p.awaitsDebit() == awaiting && r.party.compare(p.payee) != differs }
		}
		ofAmount = slices.Concat(limited(m.payoutsByAmount[-r.Amount], fits(true)), limited(m.payoutsByAmount[-r.Amount], fits(false)))
	}
	for _, p := range union(r.named, ofPayee, ofAmount) {
		switch {
		case r.seenBefore(p):
		case p.awaitsDebit():
			offered = append(offered, m.asPayout(r, p))
		case m.mayRepeat(r, p):
			offered = append(offered, m.asRepeat(r, p))
		}
	}
	return offered
}

// aboutPayout names the payer too, since nothing else may tell equal payouts apart.
func (m *Matcher) aboutPayout(kind Kind, p *Payout, what phrase.Message) Candidate {
	c := Candidate{
		Kind: kind, Key: key(kind, p.ID.String()), What: what, Day: p.Day, Party: p.Payee.Name + " " + p.Payee.Account,
		Amount: -p.Amount, Account: p.From, Transaction: p.ID,
	}
	if payer := m.Prisoners.Account(p.From); payer != nil {
		c.Party += " ← " + payer.Name + " " + payer.Number
	}
	return c
}

// noteNaming notes whether the line names the payout or another one, and reports the former.
func (c *Candidate) noteNaming(r reading, p *Payout) bool {
	switch named := slices.Contains(r.named, p); {
	case named && r.Fingerprint != "" && r.Fingerprint == p.sent().Fingerprint:
		c.note(FarmFingerprint)
	case named:
		c.quote(OurReference, cmp.Or(r.ownName(p), r.debitSerial))
	case len(r.named) > 0:
		c.quote(OtherPayout, r.named[0].ID.Short())
		return false
	default:
		return false
	}
	return true
}

// weighDebit notes what makes the line a payment of the payout, or not.
func (m *Matcher) weighDebit(c *Candidate, r reading, p *Payout) {
	named := c.noteNaming(r, p)
	shown := r.party
	if named && compareAccounts(shown.account, p.payee.account) == silent && shown.compare(p.payee) == differs {
		shown.name = "" // a bank spells a name in its own way
	}
	agreed := c.noteParty(shown, p.payee, p.Payee.Name, p.Payee.Account, PayeeAccount)
	c.compareAmount(r.Line)
	c.noteIf(c.Clues.Has(SameAmount) && p.left() && calendar.Of(p.sent().SentAt, m.Zone) == r.BookedOn, SameDay)
	// Only a payout that has left can be named, whatever restored books say of whether and when.
	c.noteIf(!p.left() && (!named || p.Forgotten.IsZero()), NotSent)
	c.noteIf(p.left() && !named && r.precedes(p, m.Zone), SentLater)
	if !named && agreed != agrees {
		c.noteIf(r.rule != nil || r.speaksOfFee() && !r.carries(p.Memo), LooksLikeFee)
	}
	c.noteIf(!named && r.undoes(), BankUndoes)
}

func (m *Matcher) asPayout(r reading, p *Payout) Candidate {
	c := m.aboutPayout(KindPayout, p, phrase.Say("{0} {1}, {2}", p.Kind, p.ID.Short(), p.State))
	c.Amount, c.paid, c.class = p.Uncleared, []*Payout{p}, "paid"
	m.weighDebit(&c, r, p)
	verified := p.sent().Fingerprint
	c.noteIf(verified != "" && r.Fingerprint != "" && verified != r.Fingerprint && !c.Clues.Has(OurReference), OtherLine)
	c.noteIf(p.Reported && p.State.InTransit(), FailureReported)
	if p.State.Ended() && !p.Missing {
		c.noteIf(!c.Clues.weigh(Identifies) && r.daysAfter(p, m.Zone) > tieDays, TooLate)
		if c.note(BankPaid); p.shared && !c.Clues.weigh(Identifies) && !r.showsParty() {
			c.quote(InFile, p.File)
		}
	}
	if c.Clues.Has(PayeeAccount) {
		c.class = p.payee.account
	}
	return c
}

func (m *Matcher) mayRepeat(r reading, p *Payout) bool {
	if p.Amount != -r.Amount || !p.left() {
		return false
	}
	if len(r.named) > 0 {
		return slices.Contains(r.named, p)
	}
	agreed := r.party.compare(p.payee)
	recent := p.Current().SentAt.AddDate(0, 0, repeatDays).After(r.BookedOn.Start(m.Zone))
	return recent && !r.precedes(p, m.Zone) && (agreed == agrees || agreed == silent && p.givenBack() && r.rule == nil && !r.speaksOfFee())
}

// asRepeat is never booked unaided: someone must say who bears it.
func (m *Matcher) asRepeat(r reading, p *Payout) Candidate {
	c := m.aboutPayout(KindRepeat, p, phrase.Say("A further payment of payout {0}", p.ID.Short()))
	m.weighDebit(&c, r, p)
	if c.Amount, c.about = 0, p; p.givenBack() {
		c.note(GivenBack)
	} else {
		c.quote(DebitedAlready, p.DebitedOn.String())
	}
	return c
}

// mayBe reports whether a debit that is not booked as the candidate could still be its doing,
// so that it must not be taken for anything else unasked.
func (c *Candidate) mayBe() bool {
	switch {
	case c.Kind == KindRepeat:
		return true
	case c.Kind != KindPayout && c.Kind != KindFile, c.Clues.Has(SentLater, OtherPayout, OtherLine):
		return false
	case c.Clues.weigh(Identifies):
		return c.Clues.Has(SameAmount) || !c.Clues.Has(NotSent)
	}
	return c.Clues.Has(SameAmount) && !c.Clues.Has(OtherParty, BankUndoes) && (c.Clues.Has(PartyName) || !c.Clues.Has(NotSent))
}

// MayBeDebitOf reports whether a line that nothing explains could be the payout's debit. Past the
// days on which the bank could have paid, that takes more than the amount.
func MayBeDebitOf(line statement.Stored, p payout.Payout, zone *time.Location) bool {
	m := New(Records{Zone: zone, Payouts: []Payout{{Payout: p}}}, nil)
	r, ours := m.read(&Line{Stored: &line, Open: line.Amount}), &m.Payouts[0]
	from, through := p.DaysInDoubt(zone)
	agreed := r.party.compare(ours.payee)
	switch {
	case line.Amount != -p.Amount, line.BookedOn < from, r.seenBefore(ours):
		return false
	case len(r.named) > 0, agreed == agrees:
		return true
	}
	return agreed == silent && line.BookedOn <= through+tieDays
}
