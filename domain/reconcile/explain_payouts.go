package reconcile

import (
	"slices"

	"bursar/domain/discrepancy"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// fits reports whether the line can be the debit that the payout awaits, payee aside.
func (m *matcher) fits(line *Line, p *Payout) bool {
	return p.awaitsDebit() && p.Uncleared == line.Amount && line.couldFollow(p.Current(), m.Zone)
}

// matchNamedPayouts takes the lines that carry a payout's id, the bank's reference
// for it, or the fingerprint that Farm verified.
func (m *matcher) matchNamedPayouts() {
	var choices []choice[*Payout]
	for line := range m.undecided(debits) {
		fits := keep(m.named(line), func(p *Payout) bool {
			return m.fits(line, p) && compareAccounts(line.party().account, m.payees[p].account) != differs
		})
		if len(fits) > 0 {
			choices = append(choices, choice[*Payout]{line, fits})
		}
	}
	m.pairPayouts(agrees).settle(choices)
}

// matchPayouts takes the lines that show the payee or, for silent, those that have
// only their amount and time to go by.
func (m *matcher) matchPayouts(evidence agreement) {
	type payee struct {
		amount money.Amount
		text   string
	}
	// Exact spellings are looked up, so that a thousand equal wages are not each
	// weighed against every line.
	exact := map[payee][]*Payout{}
	awaiting := map[money.Amount][]*Payout{}
	for _, p := range m.payouts {
		if p.awaitsDebit() {
			awaiting[p.Uncleared] = append(awaiting[p.Uncleared], p)
			for _, key := range []payee{{p.Uncleared, m.payees[p].account}, {p.Uncleared, "/" + m.payees[p].name}} {
				exact[key] = append(exact[key], p)
			}
		}
	}

	var choices []choice[*Payout]
	for line := range m.undecided(debits) {
		if len(awaiting[line.Amount]) == 0 || evidence == silent && (line.Routine || line.undoes()) || len(m.named(line)) > 0 {
			continue
		}
		shown := line.party()
		wanted := func(p *Payout) bool { return m.fits(line, p) && shown.compare(m.payees[p]) == evidence }
		key := payee{line.Amount, shown.account}
		if shown.account == "" {
			key.text = "/" + shown.name
		}
		fits := keep(exact[key], wanted)
		if len(fits) == 0 && (evidence == silent || line.showsParty()) {
			fits = keep(awaiting[line.Amount], wanted)
		}
		if len(fits) > 0 {
			choices = append(choices, choice[*Payout]{line, narrow(line, fits)})
		}
	}
	m.pairPayouts(evidence).settle(choices)
}

// narrow tells equal payouts apart by whatever else the line carries.
func narrow(line *Line, fits []*Payout) []*Payout {
	if len(fits) == 1 {
		return fits
	}
	if line.Fingerprint != "" { // one that Farm has verified is another line
		fits = prefer(fits, func(p *Payout) bool { return p.Current().Fingerprint == "" })
	}
	fits = prefer(fits, func(p *Payout) bool { return line.carries(p.Reference) })
	fits = prefer(fits, func(p *Payout) bool { return p.From == line.Prisoner })
	if every(fits, func(p *Payout) bool { return p.Memo != "" }) {
		fits = prefer(fits, func(p *Payout) bool { return line.carries(p.Memo) })
	}
	return fits
}

func (m *matcher) pairPayouts(evidence agreement) pairing[*Payout] {
	return pairing[*Payout]{
		// An unknown outcome is never settled on a guess: either all are known to be
		// paid, or the one payee has been paid for each.
		sure: func(payouts []*Payout, lines int) bool {
			onePayee := every(payouts, func(p *Payout) bool { return p.Payee.Account == payouts[0].Payee.Account })
			return every(payouts, func(p *Payout) bool { return p.State.Ended() }) || onePayee && (evidence == agrees || lines == len(payouts))
		},
		take: func(line *Line, p *Payout) { m.pay(line, p) },
		ask:  func(line *Line, payouts []*Payout) { m.ask(line, payoutIDs(payouts)) },
	}
}

// pay takes the line for the debit of the payouts.
func (m *matcher) pay(line *Line, payouts ...*Payout) {
	var step Step
	step.explain(line, statement.AsPayout)
	for _, p := range payouts {
		step.pay(line, p)
		p.DebitedOn, m.debits[p] = line.BookedOn, line
		m.index(statement.Normalise(line.Serial), p)
	}
	m.stepOf[line] = len(m.steps)
	m.do(step, line)
}

// suspectDebits holds the lines that concern a payout and are not its one debit.
func (m *matcher) suspectDebits() {
	awaitingByAccount := map[string][]*Payout{}
	for _, p := range m.payouts {
		if p.awaitsDebit() {
			awaitingByAccount[m.payees[p].account] = append(awaitingByAccount[m.payees[p].account], p)
		}
	}
	for line := range m.undecided(debits) {
		named := m.named(line)
		if !m.suspectRepeat(line, named) && !line.Routine {
			m.suspectAmount(line, named, awaitingByAccount[line.party().account])
		}
	}
}

// repeatDays is how long after a payout an equal debit that does not name it is
// still taken for a payment of it.
const repeatDays = 30

// suspectRepeat holds a line that pays a payout which has failed, or has its debit already.
func (m *matcher) suspectRepeat(line *Line, named []*Payout) bool {
	shown, among := line.party(), named
	if len(named) == 0 {
		among = m.byAmount[-line.Amount]
	}
	suspects := keep(among, func(p *Payout) bool {
		if p.awaitsDebit() || p.Amount != -line.Amount || !line.couldFollow(p.firstSent(), m.Zone) {
			return false
		}
		if len(named) > 0 {
			return true
		}
		evidence := shown.compare(m.payees[p])
		recent := p.Current().SentAt.AddDate(0, 0, repeatDays).After(line.BookedOn.Start(m.Zone))
		return recent && (evidence == agrees || evidence == silent && p.givenBack() && !line.Routine)
	})
	if len(suspects) == 0 {
		return false
	}
	suspects = prefer(suspects, func(p *Payout) bool { return p.givenBack() && p.DebitedOn == 0 })
	p := suspects[len(suspects)-1]
	why := doubt{kind: discrepancy.PaidTwice, payout: p, summary: phrase.Say(
		"The statement shows payout {0} to {1} a second time: {2} on {3}.", p.ID.Short(), p.Payee.Name, p.Amount, line.BookedOn)}
	if p.givenBack() {
		why.kind, why.summary = discrepancy.PaidAfterRefund, phrase.Say(
			"The bank paid {0} to {1} on {2}, although payout {3} has failed and its money was given back.", p.Amount, p.Payee.Name, line.BookedOn, p.ID.Short())
	}
	m.hold(line, why)
	return true
}

// suspectAmount holds a line that names a waiting payout, or pays its payee, and
// has another amount or another payee.
func (m *matcher) suspectAmount(line *Line, named, ofPayee []*Payout) {
	waits := func(p *Payout) bool { return p.awaitsDebit() && line.couldFollow(p.Current(), m.Zone) }
	suspects := keep(named, waits)
	if len(named) == 0 {
		suspects = keep(ofPayee, waits)
	}
	if len(suspects) == 0 {
		return
	}
	p := slices.MinFunc(suspects, func(a, b *Payout) int { return int((a.Amount + line.Amount).Abs() - (b.Amount + line.Amount).Abs()) })
	why := doubt{kind: discrepancy.WrongAmount, payout: p, amount: line.Amount + p.Amount, candidates: payoutIDs(suspects), summary: phrase.Say(
		"Payout {0} to {1} is for {2}, but the bank took {3}.", p.ID.Short(), p.Payee.Name, p.Amount, -line.Amount)}
	if why.amount == 0 {
		why.kind, why.summary = discrepancy.AmbiguousMatch, phrase.Say("The line names payout {0}, but shows another payee’s account.", p.ID.Short())
	}
	m.hold(line, why)
}
