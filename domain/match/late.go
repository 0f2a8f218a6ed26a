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

// paymentsBorneBy returns what a debit is a further payment of, to judge by the accounts that bear it: the payout that
// it names, or else the payouts given back to one of them, or else any given back if the institution takes it as a loss.
func paymentsBorneBy(offered []Candidate, bearers []ledger.Account) []Candidate {
	if named := limited(offered, func(c Candidate) bool { return c.Kind == KindRepeat && c.Clues.Has(OurReference, FarmFingerprint) }); len(named) == 1 {
		return named
	}
	theirs := latePayments(limited(offered, func(c Candidate) bool {
		return slices.ContainsFunc(bearers, func(a ledger.Account) bool { return a.ID == c.Account })
	}))
	if len(theirs) == 0 && slices.ContainsFunc(bearers, func(a ledger.Account) bool { return a.Kind == ledger.Shortfall }) {
		return latePayments(offered)
	}
	return theirs
}

// tieToPayout ties a debit that is booked only to accounts to the payout that it paid.
// Otherwise that would be paid again, or the debit's return would be taken for the payout's.
func (m *Matcher) tieToPayout(booking *Booking, bearers []ledger.Account) error {
	if len(booking.records) > 0 || len(booking.lines) > 1 || len(bearers) == 0 || booking.lines[0].Amount > 0 {
		return nil
	}
	offered := m.offerPayouts(m.read(booking.lines[0]))
	switch late := paymentsBorneBy(offered, bearers); {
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
