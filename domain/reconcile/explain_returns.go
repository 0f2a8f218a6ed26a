package reconcile

import (
	"slices"

	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// matchReturns takes the credits that are marked as returns or name a payout. An
// equal credit from the payee is neither, and stays a deposit.
func (m *matcher) matchReturns() {
	unbooked := map[money.Amount][]*Line{}
	for i := range m.lines {
		line := &m.lines[i]
		if _, held := m.doubts[line]; line.Amount < 0 && !line.Broken && (held || !m.decided[line]) {
			unbooked[-line.Amount] = append(unbooked[-line.Amount], line)
		}
	}
	if len(m.payouts)+len(unbooked) == 0 {
		return
	}
	for line := range m.undecided(credits) {
		named := m.named(line)
		if len(named) == 0 && !line.MarkedReturn() {
			continue
		}
		// A debit that should never have been is undone before any payout is.
		debits := keep(unbooked[line.Amount], func(debit *Line) bool {
			_, held := m.doubts[debit]
			return (held || !m.decided[debit]) && debit.BookedOn <= line.BookedOn && line.party().compare(debit.party()) != differs
		})
		fits := m.returnsOf(line, named)
		if !m.cancelOut(line, debits, named, fits) && (len(fits) > 0 || !m.awaitDebit(line, named)) {
			m.takeReturn(line, named, fits)
		}
	}
}

// awaitDebit holds a credit that would be a payout's return if we had the payout's
// debit, as long as that may be among the lines that we lack. Suspense would keep it
// for good. Only a running balance on an unbroken chain shows that none is lacking.
func (m *matcher) awaitDebit(line *Line, named []*Payout) bool {
	if m.Chained && line.Balance != nil {
		return false
	}
	among, shown := named, line.party()
	if len(named) == 0 {
		among = m.payouts
	}
	at := slices.IndexFunc(among, func(p *Payout) bool {
		if !p.awaitsDebit() || line.Amount > p.Amount || p.firstSent().SentAt.IsZero() {
			return false
		}
		payee := shown.compare(m.payees[p])
		return len(named) > 0 || line.Amount == p.Amount && payee != differs || mayBeShortOf(line, p) && payee == agrees
	})
	if at >= 0 {
		m.hold(line, doubt{kind: discrepancy.AmbiguousMatch, payout: among[at], summary: phrase.Say(
			"This looks like a return of payout {0}, whose own debit has not been seen. It is booked once a statement shows that.", among[at].ID.Short())})
	}
	return at >= 0
}

// mayBeShortOf is false under half of the payout, which is too little for a return less the bank's charges.
func mayBeShortOf(line *Line, p *Payout) bool { return 2*line.Amount >= p.Amount }

// returnsOf returns the payouts that the credit could give back in full or, if it names them, in part.
func (m *matcher) returnsOf(line *Line, named []*Payout) []*Payout {
	takes := func(p *Payout) bool { return p.canTakeBack(line.Amount) && p.DebitedOn <= line.BookedOn }
	if len(named) > 0 {
		return prefer(keep(named, takes), func(p *Payout) bool { return p.Amount == line.Amount })
	}
	shown := line.party()
	fits := keep(m.byAmount[line.Amount], takes)
	fits = prefer(fits, func(p *Payout) bool { return shown.compare(m.payees[p]) != differs })
	fits = prefer(fits, func(p *Payout) bool { return shown.compare(m.payees[p]) == agrees })
	return prefer(fits, func(p *Payout) bool { return p.From == line.Prisoner })
}

// cancelOut explains a credit together with the unbooked debit that it undoes.
func (m *matcher) cancelOut(credit *Line, debits []*Line, named, fits []*Payout) bool {
	for _, debit := range debits {
		why := m.doubts[debit]
		ofPayout := why.kind == discrepancy.PaidTwice || why.kind == discrepancy.PaidAfterRefund
		switch {
		case why.kind == discrepancy.AmbiguousMatch && len(fits) == 0:
			m.hold(credit, doubt{kind: discrepancy.AmbiguousMatch, summary: phrase.Say(
				"This return of {0} waits until it is decided which payout the debit of {1} was.", credit.Amount, debit.BookedOn)})
			return true
		case why.kind == discrepancy.AmbiguousMatch,
			len(named) > 0 && !slices.Contains(named, why.payout),
			len(named) == 0 && slices.ContainsFunc(fits, func(p *Payout) bool { return !ofPayout || p.Payee != why.payout.Payee }):
			continue
		}
		var step Step
		for _, line := range []*Line{debit, credit} {
			step.explain(line, statement.AsReturn)
			if why.payout != nil && ofPayout {
				step.link(why.payout.ID, line.Amount)
			}
		}
		if ofPayout {
			step.Closes = append(step.Closes, payoutKey(why.payout, why.kind))
		}
		m.do(step, debit, credit)
		return true
	}
	return false
}

func (m *matcher) takeReturn(line *Line, named, fits []*Payout) {
	shown := line.party()
	if len(fits) == 0 && len(named) == 0 {
		named = keep(m.byAmount[line.Amount], func(p *Payout) bool { return shown.compare(m.payees[p]) != differs })
		if len(named) == 0 {
			m.takeShortReturn(line)
			return
		}
	}
	switch {
	case len(fits) == 0:
		m.sendToSuspense(line, named[len(named)-1])
	case len(fits) > 1, len(named) == 0 && (shown.compare(m.payees[fits[0]]) == differs || line.Prisoner != 0 && line.Prisoner != fits[0].From):
		m.ask(line, payoutIDs(fits))
	default:
		m.giveBack(line, fits[0])
	}
}

// takeShortReturn looks for a larger payout to the party that the credit comes from.
func (m *matcher) takeShortReturn(line *Line) {
	shown := line.party()
	fits := keep(m.payouts, func(p *Payout) bool {
		return p.canTakeBack(line.Amount) && p.DebitedOn <= line.BookedOn && mayBeShortOf(line, p) && shown.compare(m.payees[p]) == agrees
	})
	if len(fits) == 1 {
		m.giveBack(line, fits[0])
	} else if len(fits) > 1 {
		m.ask(line, payoutIDs(fits))
	}
}

func (m *matcher) sendToSuspense(line *Line, p *Payout) {
	why := phrase.Say("It looks like a return of payout {0}, which has been given back already.", p.ID.Short())
	switch {
	case p.DebitedOn == 0 || p.DebitedOn > line.BookedOn:
		why = phrase.Say("It looks like a return of payout {0}, but the statement shows no debit for that before it.", p.ID.Short())
	case line.Amount > p.Amount:
		why = phrase.Say("It looks like a return of payout {0}, but is more than was paid.", p.ID.Short())
	}
	m.decided[line], m.stray = true, append(m.stray, Stray{Line: line.Stored, Why: why})
}

func (m *matcher) giveBack(line *Line, p *Payout) {
	debit := m.debits[p]
	if debit == nil || !p.State.InTransit() || line.Amount < p.Amount || p.lossOf(line.Amount) >= 0 {
		var step Step
		step.giveBack(line, p, m.IDs)
		m.do(step, line)
		return
	}
	// It came back while still in transit, so it fails and never succeeds.
	step := &m.steps[m.stepOf[debit]]
	step.Settle = slices.DeleteFunc(step.Settle, func(ending Ending) bool { return ending.Payout == p.ID })
	step.Orders = slices.DeleteFunc(step.Orders, func(order ledger.Order) bool {
		clearing, ok := order.(ledger.Clear)
		return ok && clearing.Transaction == p.ID
	})
	step.Fail = append(step.Fail, Ending{Payout: p.ID, Why: phrase.Say("The bank took it on {0} and returned it on {1}.", debit.BookedOn, line.BookedOn)})
	step.explain(line, statement.AsReturn)
	step.link(p.ID, line.Amount)
	p.State, p.Uncleared, m.decided[line] = ledger.Failed, 0, true
}
