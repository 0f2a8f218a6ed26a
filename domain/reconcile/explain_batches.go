package reconcile

import (
	"slices"

	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// batch is the payouts of one file that have no debit yet.
type batch struct {
	number           string
	awaiting, failed []*Payout
	// owed is the sum of awaiting, and refused that of failed.
	owed, refused money.Amount
}

func (m *matcher) batches() (batches []*batch) {
	byID := map[string]*batch{}
	for _, p := range m.payouts {
		if p.File == "" || p.DebitedOn != 0 {
			continue
		}
		b := byID[p.File]
		if b == nil {
			b = &batch{number: p.File}
			byID[p.File], batches = b, append(batches, b)
		}
		if p.awaitsDebit() {
			b.awaiting, b.owed = append(b.awaiting, p), b.owed+p.Amount
		} else if p.State == ledger.Failed {
			b.failed, b.refused = append(b.failed, p), b.refused+p.Amount
		}
	}
	return slices.DeleteFunc(batches, func(b *batch) bool { return len(b.awaiting) == 0 || len(b.awaiting)+len(b.failed) == 1 })
}

// matchBatches takes the lines that cover a whole batch. A bank takes either the
// sum of what it paid, or the sum of the file and then returns what it could not pay.
func (m *matcher) matchBatches() {
	batches := m.batches()
	if len(batches) == 0 {
		return
	}
	var choices []choice[*batch]
	for line := range m.undecided(debits) {
		sent := keep(batches, func(b *batch) bool { return line.couldFollow(b.awaiting[0].Current(), m.Zone) })
		named := keep(sent, func(b *batch) bool { return line.carries(b.number) })
		if len(named) > 0 {
			sent = named
		}
		fits := keep(sent, func(b *batch) bool { return -line.Amount == b.owed || -line.Amount == b.owed+b.refused })
		switch {
		case len(m.named(line)) > 0 || line.Routine && (len(named) == 0 || len(fits) == 0):
		case len(fits) > 0 && len(named) == 0 && (line.Account != "" || m.fitsAlone(line)):
			m.askAboutBatches(line, fits)
		case len(fits) > 0:
			choices = append(choices, choice[*batch]{line, fits})
		case len(named) > 0 && !m.fitsAlone(line):
			m.holdBatch(line, named[0])
		}
	}
	pairing[*batch]{
		sure: func(batches []*batch, lines int) bool { return lines == len(batches) },
		take: m.payBatch,
		ask:  m.askAboutBatches,
	}.settle(choices)
}

// fitsAlone reports whether the line could also be the debit of a single payout.
func (m *matcher) fitsAlone(line *Line) bool {
	return slices.ContainsFunc(m.byAmount[-line.Amount], func(p *Payout) bool {
		return m.fits(line, p) && line.party().compare(m.payees[p]) != differs
	})
}

func (m *matcher) askAboutBatches(line *Line, batches []*batch) {
	candidates := payoutIDs(keep(m.byAmount[-line.Amount], func(p *Payout) bool { return m.fits(line, p) }))
	for _, b := range batches {
		candidates = append(candidates, b.number)
	}
	m.ask(line, candidates)
}

func (m *matcher) holdBatch(line *Line, b *batch) {
	m.hold(line, doubt{kind: discrepancy.WrongAmount, amount: line.Amount + b.owed, candidates: []string{b.number}, summary: phrase.Say(
		"The payouts of batch {0} that have not failed come to {1}, but the bank took {2}.", b.number, b.owed, -line.Amount)})
}

func (m *matcher) payBatch(line *Line, b *batch) {
	if -line.Amount == b.owed {
		m.pay(line, b.awaiting...)
		return
	}
	back := m.returnsOfFailed(line, b)
	if len(back) == 0 {
		m.holdBatch(line, b)
		return
	}
	m.pay(line, b.awaiting...)
	step := &m.steps[m.stepOf[line]]
	for _, p := range b.failed {
		step.link(p.ID, -p.Amount)
		p.DebitedOn = line.BookedOn
	}
	for i, credit := range back {
		step.explain(credit, statement.AsReturn)
		m.decided[credit] = true
		for j, p := range b.failed {
			if len(back) == 1 || i == j {
				step.link(p.ID, p.Amount)
			}
		}
	}
}

// returnsOfFailed finds the credits that give back the failed payouts of a batch:
// one for all of them, or one for each. It returns none unless all are there.
func (m *matcher) returnsOfFailed(debit *Line, b *batch) (back []*Line) {
	find := func(amount money.Amount, p *Payout) *Line {
		for credit := range m.undecided(credits) {
			if credit.Amount != amount || credit.BookedOn < debit.BookedOn || slices.Contains(back, credit) {
				continue
			}
			if named := m.named(credit); slices.Contains(named, p) || len(named) == 0 && credit.MarkedReturn() {
				return credit
			}
		}
		return nil
	}
	if all := find(b.refused, b.failed[0]); all != nil {
		return []*Line{all}
	}
	for _, p := range b.failed {
		credit := find(p.Amount, p)
		if credit == nil {
			return nil
		}
		back = append(back, credit)
	}
	return back
}
