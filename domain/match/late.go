package match

import (
	"slices"

	"bursar/domain/fault"
	"bursar/domain/ledger"
)

// latePayments returns the likeliest of the ranked candidates by which a debit pays a payout that was given
// back. One that has such a debit already comes after those that have none.
func latePayments(ranked []Candidate) []Candidate {
	late := limited(ranked, func(c Candidate) bool { return c.Kind == KindRepeat && c.about.givenBack() })
	late = limited(late, func(c Candidate) bool { return c.Clues.points() == late[0].Clues.points() })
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

// tieToPayer takes a debit that is booked to the very prisoner whose equal payout was given back for that
// payout's, so that it is not paid again.
func (m *Matcher) tieToPayer(booking *Booking, bearers []ledger.Account) error {
	if len(booking.records) > 0 || len(booking.lines) > 1 || len(bearers) != 1 || bearers[0].Kind != ledger.Prisoner || booking.lines[0].Amount > 0 {
		return nil
	}
	own := limited(m.offerPayouts(m.read(booking.lines[0])), func(c Candidate) bool { return c.Account == bearers[0].ID })
	rank(own)
	switch late := latePayments(own); {
	case !alike(late):
		return fault.Invalid("invalid_match", "This debit fits {0} of the prisoner’s failed payouts. Choose “Match the line”, and tick the one that the bank paid.", len(late)).On("records")
	case len(late) > 0:
		booking.records = append(booking.records, late[0])
	}
	return nil
}
