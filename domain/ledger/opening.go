package ledger

import (
	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/domain/ref"
)

// Opening is what an account brings from earlier books.
type Opening struct {
	Account          AccountID
	Day              calendar.Day
	Personal, Labour money.Amount
	// Frozen comes on top of the other two, and goes to personal when released.
	Frozen money.Amount
}

// Orders returns the credit of it all and the freeze of its frozen part, as far as there is any.
func (o Opening) Orders(credit, freeze ref.ID) (orders []Order) {
	details := Details{ValueDay: o.Day}
	if total := o.Personal + o.Labour + o.Frozen; total > 0 {
		orders = append(orders, Credit{ID: credit, Kind: KindOpening, Account: o.Account, Amount: total, Into: Into{Labour: o.Labour}, Details: details})
	}
	if o.Frozen > 0 {
		orders = append(orders, Freeze{
			ID: freeze, Account: o.Account, Amount: o.Frozen, Terms: HoldTerms{Reason: HoldOpening}, Take: TakePersonal, Details: details,
		})
	}
	return orders
}
