package prisoner

import (
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// Handed are the transactions by which a settlement's cash was handed over.
type Handed []ledger.Transaction

// Stands returns what was handed over as a kind, and not reversed since.
func (h Handed) Stands(kind ledger.Kind) (sum money.Amount) {
	for _, t := range h {
		if t.Kind == kind && t.State != ledger.Reversed {
			sum += t.Amount
		}
	}
	return sum
}

// uncollected returns the cash and the travel allowance that the last settlement promised, and the prisoner has not had.
func (u Unclaimed) uncollected() (cash, travel money.Amount) {
	stay := u.stay()
	if len(stay) == 0 {
		return 0, 0
	}
	handed := u.Handed[stay[0].ID]
	return stay[0].Cash - handed.Stands(ledger.KindCashOut), stay[0].Travel - handed.Stands(ledger.KindTravel)
}

// TravelOwed is the part of the release's travel allowance that the prisoner has not had.
func (u Unclaimed) TravelOwed() money.Amount {
	owed := u.Departure().Travel
	for _, done := range u.stay() {
		owed -= u.Handed[done.ID].Stands(ledger.KindTravel)
	}
	return owed
}

// Outstanding is cash that a settlement promised, and that the books do not show as handed over.
type Outstanding struct {
	Prisoner   ledger.Account
	Settlement Settlement
	Amount     money.Amount
}

// Denial is what someone must vouch for before the books rely on the cash being unpaid.
func (o Outstanding) Denial() phrase.Message {
	return phrase.Say("{0} has not had {1} in cash under {2}.", o.Prisoner.Title(), o.Amount, o.Settlement.Reference)
}

// Outstanding returns that of the last settlement, or zero.
func (u Unclaimed) Outstanding() Outstanding {
	cash, travel := u.uncollected()
	if cash+travel == 0 {
		return Outstanding{}
	}
	return Outstanding{Prisoner: u.Account, Settlement: u.Settlements[0], Amount: cash + travel}
}

// TravelHad is what the prisoner has had in travel allowances, over all stays.
func (u Unclaimed) TravelHad() (had money.Amount) {
	for _, done := range u.Settlements {
		had += u.Handed[done.ID].Stands(ledger.KindTravel)
	}
	return had
}

// CheckCash refuses cash for what is left unless the prisoner was released. It also refuses what may pay
// twice, unless the terms vouch for it: a second travel allowance, and calling off outstanding cash.
func (u Unclaimed) CheckCash(t SettlementTerms) error {
	cash, travel := u.uncollected()
	switch {
	case t.Kind == Release && t.Travel > 0 && u.TravelHad() > 0 && !t.FurtherTravel:
		return fault.Invalid("second_allowance",
			"The prisoner has had {0} in travel allowances. If that release was entered by mistake, leave this allowance out. Otherwise say that a further one is due.",
			u.TravelHad()).On("travel")
	case t.Kind != Remainder:
		return nil
	case t.InCash() > 0 && u.Departure().Kind != Release:
		return errNotReleased()
	case t.Travel > 0 && t.Travel > u.TravelOwed():
		return fault.Invalid("invalid_amount", "Only {0} of the travel allowance has not been handed over.", u.TravelOwed()).On("travel")
	case (t.Cash < cash || t.Travel < travel) && !t.NotHanded:
		return fault.Invalid("cash_outstanding",
			"{0} in cash for {1} is not recorded as handed over. If it was, record that first. If not, say so here.", cash+travel, u.Account.Title()).On("not_handed")
	}
	return nil
}

// CashWarnings tell the reviewer of a further settlement what the prisoner may get twice by it.
func (u Unclaimed) CashWarnings(t SettlementTerms) (warnings []phrase.Message) {
	if cash, travel := u.uncollected(); t.Kind == Remainder && cash+travel > 0 {
		warnings = append(warnings,
			phrase.Say("This takes the place of {0} in cash under the last settlement. Check that the prisoner has not had that cash.", cash+travel))
	}
	if t.Kind != Release || t.Travel == 0 {
		return warnings
	}
	for _, done := range u.Settlements {
		if had := u.Handed[done.ID].Stands(ledger.KindTravel); had > 0 {
			warnings = append(warnings, phrase.Say("The prisoner has had a travel allowance of {0} before, under {1}.", had, done.Reference))
		}
	}
	return warnings
}
