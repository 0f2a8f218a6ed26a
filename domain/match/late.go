package match

import (
	"slices"

	"bursar/domain/fault"
	"bursar/domain/ledger"
)

// latePayments returns the candidates by which a debit pays a payout that was given back. One that has such
// a debit already counts only if all have.
func latePayments(offered []Candidate) []Candidate {
	late := limited(offered, func(c Candidate) bool { return c.Kind == KindRepeat && c.about.givenBack() })
	if unpaid := limited(late, func(c Candidate) bool { return len(c.about.Losses) == 0 }); len(unpaid) > 0 {
		return unpaid
	}
	return late
}

// alike reports whether it makes no difference which of the payouts was paid.
func alike(late []Candidate) bool {
	return !slices.ContainsFunc(late, func(c Candidate) bool {
		return c.about.From != late[0].about.From || c.about.payee.account != late[0].about.payee.account
	})
}

// tieToPayout takes a debit for that of an equal payout that was given back, if that payout's own prisoner bears
// it or the institution does as a loss. Otherwise the payout would be paid again.
func (m *Matcher) tieToPayout(booking *Booking, bearers []ledger.Account) error {
	if len(booking.records) > 0 || len(booking.lines) > 1 || len(bearers) != 1 || booking.lines[0].Amount > 0 {
		return nil
	}
	bearer, offered := &bearers[0], m.offerPayouts(m.read(booking.lines[0]))
	fitting := limited(offered, func(c Candidate) bool {
		return bearer.Kind == ledger.Shortfall || bearer.Kind == ledger.Prisoner && c.Account == bearer.ID
	})
	switch late := latePayments(fitting); {
	case !alike(late):
		return fault.Invalid("invalid_match", "This debit fits {0} failed payouts. Choose “Match the line”, and tick the one that the bank paid.", len(late)).On("records")
	case len(late) > 0:
		for _, other := range offered {
			if other.Kind == KindPayout && other.mayBe() {
				late[0].say(MayBeOurs, other.What)
			}
		}
		booking.records = append(booking.records, late[0])
	}
	return nil
}
