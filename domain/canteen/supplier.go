package canteen

import (
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/spending"
)

// MaxPeriodDays is the longest period whose takings are added up.
const MaxPeriodDays = 366

// Period is the takings of one canteen account between two accounting days.
type Period struct {
	Canteen       ledger.AccountID
	From, Through calendar.Day
}

// Check refuses a period that is incomplete, backwards or too long.
func (p Period) Check() error {
	if p.From == 0 || p.Through < p.From || p.Through-p.From >= MaxPeriodDays {
		return fault.Invalid("invalid_period", "Give a first and a last day, in that order and at most {0} days apart.", MaxPeriodDays).On("through")
	}
	return nil
}

// SupplierOrder asks for a supplier to be paid in one sum for a period.
type SupplierOrder struct {
	Period
	Amount money.Amount
	Payee  payout.Payee
	Memo   string
}

// SupplierPayment is a payout to a supplier, and the period that it settles.
type SupplierPayment struct {
	ID ref.ID
	Period
	Supplier string
	Amount   money.Amount
	State    ledger.State
	Day      calendar.Day
}

// Stands reports whether the money has gone, or may yet go.
func (p SupplierPayment) Stands() bool { return p.State != ledger.Failed && p.State != ledger.Reversed }

// Warnings say where the period's takings and its earlier payments do not bear the order out.
func (o SupplierOrder) Warnings(takings []spending.Takings, earlier []SupplierPayment) (warnings []phrase.Message) {
	var unpaid money.Amount
	for _, category := range takings {
		unpaid += category.Net()
	}
	for _, payment := range earlier {
		if !payment.Stands() {
			continue
		}
		if unpaid -= payment.Amount; payment.Supplier == o.Payee.Name {
			warnings = append(warnings, phrase.Say("This supplier already has a payment of {0} for {1} to {2}.", payment.Amount, payment.From, payment.Through))
		}
	}
	if o.Amount > unpaid {
		warnings = append(warnings, phrase.Say("This is more than the {0} of the period’s takings that is still unpaid.", max(0, unpaid)))
	}
	return warnings
}
