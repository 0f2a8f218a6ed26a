package match

import (
	"cmp"
	"slices"
	"strconv"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// bounceDays is how long after a payout a smaller credit from its payee, which has no text yet, may be its return.
const bounceDays = 7

// offerReturns offers a credit the payouts that it could give back. debits are the unexplained
// debits that it could cancel, since a debit that should never have been is undone before any payout is.
func (m *Matcher) offerReturns(r reading, debits []Candidate) (offered []Candidate) {
	if len(m.Payouts) == 0 {
		return nil
	}
	speaks := r.marked || r.speaksOfReturn()
	among := limited(m.payoutsByPayee[r.party.account], func(p *Payout) bool { return p.Amount == r.Open || speaks && mayBeShortOf(r.Line, p) })
	switch {
	case len(among) > 0:
	case speaks, r.bare() && m.Bank.Kind == ledger.Dedicated:
		among = limited(m.payoutsByAmount[r.Open], func(p *Payout) bool { return r.party.compare(p.payee) != differs })
		if len(among) == 0 {
			among = limited(m.payoutsByAmount[r.Open], (*Payout).left)
		}
		for i := 0; i < len(m.Payouts) && len(among) <= MaxCandidates && r.marked && r.showsParty(); i++ {
			if p := &m.Payouts[i]; mayBeShortOf(r.Line, p) && r.party.compare(p.payee) == agrees {
				among = append(among, p)
			}
		}
	}
	among = union(r.named, among, limited(m.payoutsByPayee[r.party.account], func(p *Payout) bool {
		return r.bare() && mayBeShortOf(r.Line, p) && r.daysAfter(p, m.Zone) <= bounceDays
	}))
	// What has the amount of one payout, even one that has come back already, is no short return of another.
	whole := slices.ContainsFunc(among, func(p *Payout) bool {
		return p.Amount == r.Open && (p.returnable() || p.DebitedOn != 0) && r.party.compare(p.payee) == agrees
	})
	for _, p := range among {
		named := slices.Contains(r.named, p)
		neverTaken := p.givenBack() && p.DebitedOn == 0 && len(p.Losses) == 0 && !m.owesRefund(p)
		if !named && (!p.left() || r.precedes(p, m.Zone) || neverTaken || whole && p.Amount != r.Open) {
			continue
		}
		c := m.asReturn(r, p)
		for i := range debits {
			switch debit := &debits[i]; {
			case !debit.contends() || !c.contends():
			case debit.about != nil && debit.about.Payee == p.Payee:
				c.say(OtherRecord, debit.What)
			case c.Clues.Has(PartyName) && !debit.Clues.Has(PartyName, OurReference):
				debit.say(OtherRecord, c.What)
			}
		}
		offered = append(offered, c)
	}
	return offered
}

// mayBeShortOf is false under half of the payout, which is too little for a return less the bank's charges.
func mayBeShortOf(line *Line, p *Payout) bool { return line.Open < p.Amount && 2*line.Open >= p.Amount }

func (m *Matcher) asReturn(r reading, p *Payout) Candidate {
	c := m.aboutPayout(KindReturn, p, phrase.Say("Return of payout {0}", p.ID.Short()))
	c.about, c.losses, c.Amount, c.class = p, p.repaidBy(r.Open), p.Amount, p.payee.account+"/"+strconv.FormatInt(int64(p.From), 10)
	if c.losses != nil {
		c.Amount, c.Account = borne(c.losses), c.losses[0].Account
	}
	named := c.noteNaming(r, p)
	// The payee's account says whose payout it would be, and not that the credit is a return.
	agreed := r.party.compare(p.payee)
	if agreed == agrees {
		c.quote(PartyName, p.Payee.Name)
	}
	c.noteIf(agreed == differs && !named, OtherParty)
	short := r.Open < c.Amount
	fromPayee := agreed == agrees && compareAccounts(r.party.account, p.payee.account) == agrees
	if short && (named || r.marked && fromPayee && mayBeShortOf(r.Line, p)) {
		c.Amount = r.Open
	} else {
		c.compareAmount(r.Line)
	}
	c.noteIf(c.Clues.Has(SameAmount) && p.left() && calendar.Of(p.sent().SentAt, m.Zone) == r.BookedOn, SameDay)
	c.noteIf(r.marked, MarkedReturn)
	c.noteIf(!r.marked && r.speaksOfReturn(), ReturnWords)
	if !named {
		c.noteIf(r.speaksOfFee(), LooksLikeFee)
		c.noteIf(agreed == silent && m.Bank.Kind != ledger.Dedicated && !r.names.Any(), OnlyAmount)
		// A payer may write anything, so only the bank's flag or column makes less than the payout its return.
		c.notePrisoner(r, func(id ledger.AccountID) bool {
			return id == p.From && r.marked && (!short || r.Reversal || r.Summary != "")
		})
	}
	if debit := m.strayEqual(r, p); debit != nil && c.losses == nil {
		c.quote(EqualDebit, debit.BookedOn.String())
	}
	if c.losses == nil && r.Open <= p.Lacking {
		c.quote(RestOfReturn, p.Lacking.String())
	}
	c.noteIf(c.losses == nil && !p.returnable() && !m.owesRefund(p), ReturnedAlready)
	c.noteIf((c.losses == nil || c.losses[0].OwnDebit) && (p.DebitedOn == 0 || p.DebitedOn > r.BookedOn), DebitUnseen)
	return c
}

// free reports whether the line still waits, and can be booked.
func (l *Line) free() bool { return l.Status.Waits() && !l.taken && !l.Broken }

// offerDebits offers a credit that the bank sends back the unexplained debits that it could cancel.
func (m *Matcher) offerDebits(r reading) (offered []Candidate) {
	if !r.marked && len(r.named) == 0 {
		return nil
	}
	for _, debit := range limited(m.opposites[-r.Open], func(debit *Line) bool {
		return debit.free() && debit.BookedOn <= r.BookedOn && r.BookedOn <= debit.BookedOn+LookBackDays
	}) {
		c := asOpposite(r, debit, phrase.Say("Cancels the debit of {0}", debit.BookedOn))
		// Where the debit is a payout's, what stands between them is the payout's question.
		for _, was := range slices.Concat(m.offerPayouts(m.read(debit)), m.offerFiles(m.read(debit))) {
			if was.Kind == KindRepeat && (len(r.named) == 0 || slices.Contains(r.named, was.about)) {
				c.about = was.about
			} else if was.mayBe() && was.Kind != KindRepeat && (was.Clues.Has(SameAmount) || was.Kind == KindFile) && !was.Clues.Has(LooksLikeFee) {
				c.say(MayBeOurs, was.What)
			}
		}
		if c.about != nil {
			c.noteNaming(r, c.about)
		} else if len(r.named) > 0 {
			c.quote(OtherPayout, r.named[0].ID.Short())
		}
		c.noteIf(hasAny(r.Memo, batchWords) && !hasAny(debit.Memo, batchWords) && !c.Clues.Has(PartyName, OurReference), OtherParty)
		c.noteIf(debit.wasUndone(), Undone)
		offered = append(offered, c)
	}
	return offered
}

// offerCredits offers a debit the credits that the bank may be taking back.
func (m *Matcher) offerCredits(r reading) (offered []Candidate) {
	if !r.MayTakeBack() {
		return nil
	}
	credits := m.opposites[-r.Open]
	fits := func(credit *Line) bool {
		if credit.taken || credit.BookedOn > r.BookedOn || credit.BookedOn+RecallDays < r.BookedOn {
			return false
		}
		agreed := r.party.compare(credit.party())
		return agreed == agrees || r.marked && (agreed == silent || r.carries(credit.Serial))
	}
	if !r.marked && len(credits) > MaxCandidates {
		credits = credits[len(credits)-MaxCandidates:]
	}
	named := limited(credits, func(credit *Line) bool { return r.marked && r.carries(credit.Serial) && fits(credit) })
	if len(named) == 0 {
		named = limited(credits, fits)
	}
	for _, credit := range named {
		c := asOpposite(r, credit, phrase.Say("Takes back the credit of {0}", credit.BookedOn))
		c.note(CreditedAlready)
		offered = append(offered, c)
	}
	return offered
}

func asOpposite(r reading, other *Line, what phrase.Message) Candidate {
	c := Candidate{
		Kind: KindLine, Key: key(KindLine, strconv.FormatInt(other.ID, 10)), What: what, Day: other.BookedOn,
		Party: statement.JoinMemo(other.Name, other.Memo), Amount: -other.Open, Line: other.ID, with: []*Line{other}, class: other.Account + "/" + other.Memo,
	}
	c.note(SameAmount)
	c.noteIf(r.marked, MarkedReturn)
	named := r.marked && r.carries(other.Serial)
	if named {
		c.quote(OurReference, other.Serial)
	}
	switch agreed := r.party.compare(other.party()); {
	case agreed == agrees:
		c.quote(PartyName, cmp.Or(other.Name, other.Account))
	case agreed == differs && !named:
		c.note(OtherParty)
	}
	return c
}
