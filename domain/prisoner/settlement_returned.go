package prisoner

import (
	"slices"

	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// ReturnedShares are payouts of an account's settlements that failed or came back from the bank, and that no later
// settlement has paid out again. They tell whose money a closed account holds.
type ReturnedShares []payout.Payout

// ReturnedSharesOf picks them from the payouts of the earlier settlements.
func ReturnedSharesOf(earlier []Settlement, payouts []payout.Payout) (returned ReturnedShares) {
	for _, p := range payouts {
		paidAgain := slices.ContainsFunc(earlier, func(s Settlement) bool { return slices.Contains(s.CameBack, p.ID) })
		if p.Unpaid() && !paidAgain {
			returned = append(returned, p)
		}
	}
	return returned
}

// IDs returns the payouts' ids.
func (r ReturnedShares) IDs() (ids []ref.ID) {
	for _, p := range r {
		ids = append(ids, p.ID)
	}
	return ids
}

// PaidAgainBy returns those that a settlement pays out again: all, unless it keeps money and leaves out their payees.
func (r ReturnedShares) PaidAgainBy(terms SettlementTerms) ReturnedShares {
	return slices.DeleteFunc(slices.Clone(r), func(p payout.Payout) bool {
		return terms.Unclaimed && !slices.ContainsFunc(terms.Others, func(s Share) bool { return s.Payee.Name == p.Payee.Name })
	})
}

// Facts say whose each share was.
func (r ReturnedShares) Facts() (facts []phrase.Fact) {
	for _, p := range r {
		facts = append(facts, phrase.Is("Share that came back",
			phrase.Say("{0} for {1}, at {2} {3} (payout {4})", p.Amount, p.Payee.Name, p.Payee.Bank, p.Payee.Account, p.ID.Short())))
	}
	return facts
}

// Warnings name each payee whose share came back, and who is not among those now to be paid. They go by name,
// since a wrong account number is the usual reason for a return.
func (r ReturnedShares) Warnings(shares []Share) (warnings []phrase.Message) {
	for _, p := range r {
		if !slices.ContainsFunc(shares, func(s Share) bool { return s.Payee.Name == p.Payee.Name }) {
			warnings = append(warnings, phrase.Say("The share of {0} was meant for {1}, who is not a payee now.", p.Amount, p.Payee.Name))
		}
	}
	return warnings
}

// LikelyPayee is who may be offered what is left in a closed account: the payee whose share came back, or the only
// payee that there has been. It is nobody where it could be several. The settlements are latest first.
func (r ReturnedShares) LikelyPayee(earlier []Settlement) payout.Payee {
	switch {
	case len(earlier) > 0 && earlier[0].Unclaimed:
		return payout.Payee{}
	case len(r) == 1:
		return r[0].Payee
	case len(r) > 1, len(earlier) == 0, slices.ContainsFunc(earlier, func(s Settlement) bool { return s.Broken || len(s.Others) > 0 }):
		return payout.Payee{}
	}
	return earlier[0].Payee
}
