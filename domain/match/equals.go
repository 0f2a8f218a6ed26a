package match

import (
	"slices"

	"bursar/domain/statement"
)

// NoteDebit records that the line is the payout's own debit.
func (p *Payout) NoteDebit(debit *statement.Stored) {
	line := Line{Stored: debit}
	p.DebitedOn, p.DebitSerial, p.debitParty = debit.BookedOn, debit.Serial, line.party()
	p.debitSure = debit.Amount != -p.Amount || line.ownName(p) != ""
}

// ownName returns that by which the line names the payout, apart from the serial of the debit that it was given.
func (l *Line) ownName(p *Payout) string {
	tokens := l.tokens()
	for _, name := range p.ownNames() {
		if name != "" && slices.Contains(tokens, statement.Normalise(name)) {
			return name
		}
	}
	return ""
}

// tells reports whether the credit names the payout, and would whichever way equal debits had been paired.
func (r reading) tells(p *Payout) bool {
	return slices.Contains(r.named, p) && (p.debitSure || r.ownName(p) != "")
}

// withEquals returns the payouts that a credit names, and those that may have had the debit whose serial it quotes.
// Equal debits are paired with equal payouts in their order, which changes no balance until one of them comes back.
func (m *Matcher) withEquals(r reading) []*Payout {
	all := r.named
	for _, p := range r.named {
		if !r.tells(p) && len(all) <= MaxCandidates {
			all = union(all, limited(m.payoutsByAmount[p.Amount], func(other *Payout) bool {
				alike := other.From == p.From && other.payee.account == p.payee.account
				return !alike && other.left() && !other.givenBack() && !other.debitSure && m.fitsDebitOf(other, p) && m.fitsDebitOf(p, other)
			}))
		}
	}
	if len(all) == len(r.named) {
		return all
	}
	if fromPayee := limited(all, func(p *Payout) bool { return r.party.compare(p.payee) == agrees }); len(fromPayee) > 0 {
		return fromPayee
	}
	return all
}

// fitsDebitOf reports whether the debit that another payout was given, or has yet to get, could be the payout's.
func (m *Matcher) fitsDebitOf(p, other *Payout) bool {
	return other.DebitedOn == 0 || other.debitParty.compare(p.payee) != differs && p.sent().SentAt.Before((other.DebitedOn+1).Start(m.Zone))
}

// stray is a debit that has a payout's amount and, unless this pass takes it, belongs to no payout.
type stray struct {
	*Line
	party party
}

func (m *Matcher) indexStrays() {
	add := func(line *Line) {
		if len(m.payoutsByAmount[-line.Amount]) > 0 {
			m.strays[-line.Amount] = append(m.strays[-line.Amount], stray{line, line.party()})
		}
	}
	for i := range m.lines {
		if m.lines[i].free() {
			add(&m.lines[i])
		}
	}
	for i := range m.Strays {
		add(&Line{Stored: &m.Strays[i]})
	}
}

// strayEqual returns a debit like the payout's that belongs to no payout, or nil. After lost work it
// may be another prisoner's, whose payout is still to be entered again or was booked as a plain debit.
// One that shows no party is like it only if the payout's own showed none. Whatever a short
// credit tells, it may also be the return of a second payment that nobody has booked yet.
func (m *Matcher) strayEqual(r reading, p *Payout) *Line {
	for _, debit := range m.strays[p.Amount] {
		agreed := debit.party.compare(p.payee)
		anothers := !r.tells(p) && agreed >= max(silent, p.debitParty.compare(p.payee))
		second := r.Open < p.Amount && debit.Status.Waits() && (agreed != differs || debit.ownName(p) != "")
		if !debit.taken && (anothers || second) {
			return debit.Line
		}
	}
	return nil
}
