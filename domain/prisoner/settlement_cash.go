package prisoner

import (
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// HandoverDays is how long cash waits for a signature, from the release or its approval, whichever is later.
const HandoverDays = 31

// InCash is what the prisoner gets across the counter.
func (t SettlementTerms) InCash() money.Amount { return t.Cash + t.Travel }

func errNotReleased() error {
	return fault.Invalid("invalid_settlement", "Only a release is paid in cash.").On("cash")
}

func (t SettlementTerms) checkCash(payable money.Amount) error {
	switch {
	case t.Kind != Release && t.Kind != Remainder && (t.Cash != 0 || t.Travel != 0):
		return errNotReleased()
	case t.Unclaimed && t.Cash != 0:
		return fault.Invalid("invalid_settlement", "A settlement that keeps money unclaimed has no part in cash.").On("cash")
	case t.Cash < 0 || t.Cash > payable:
		return fault.Invalid("invalid_amount", "The part in cash can be up to {0}.", payable).On("cash")
	case t.Cash != 0 && t.Cash == payable && len(t.Others) > 0:
		return fault.Invalid("invalid_amount", "That leaves nothing for the payees.").On("cash")
	case t.Travel != 0:
		return fault.On("travel", t.Travel.CheckPositive())
	}
	return nil
}

// CashFacts tell a reviewer what is paid in cash.
func (t SettlementTerms) CashFacts() (facts []phrase.Fact) {
	if t.Cash > 0 {
		facts = append(facts, phrase.Is("Of that, in cash", t.Cash))
	}
	if t.Travel > 0 {
		facts = append(facts, phrase.Is("Travel allowance", phrase.Say("{0}, in cash, from the institution’s money", t.Travel)))
	}
	if t.Travel > 0 && t.FurtherTravel {
		facts = append(facts, phrase.Is("A further travel allowance is due", phrase.Say("Yes")))
	}
	if t.NotHanded {
		facts = append(facts, phrase.Is("The earlier cash was not handed over", phrase.Say("Yes")))
	}
	return facts
}

// CashOrders hand the cash over. The first has the id Handover, which so says whether that has happened.
func (s Settlement) CashOrders(box, travel ledger.AccountID, second ref.ID) (orders []ledger.Order) {
	id := s.Handover
	pay := func(kind ledger.Kind, from ledger.AccountID, amount money.Amount) {
		if amount > 0 {
			details := ledger.Details{Party: s.Name, Reference: s.Reference}
			orders = append(orders, ledger.Transfer{ID: id, Kind: kind, From: from, To: box, Amount: amount, Compelled: true, Details: details})
			id = second
		}
	}
	pay(ledger.KindCashOut, s.Account, s.Cash)
	pay(ledger.KindTravel, travel, s.Travel)
	return orders
}

// CashLapsed reports whether the cash has waited too long to be handed over.
func (s Settlement) CashLapsed(today calendar.Day) bool {
	return today > max(s.Day, s.SettledOn)+HandoverDays
}

// CashDue is cash that awaits a released prisoner's signature. Until then, their part stays on their account.
type CashDue struct {
	Settlement
	Prisoner ledger.Account
}
