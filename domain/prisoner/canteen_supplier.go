package prisoner

import (
	"strings"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/settings"
)

// MaxPeriodDays is the longest period whose takings are added up.
const MaxPeriodDays = 366

// SupplierPeriod is the takings of one canteen account between two accounting days.
type SupplierPeriod struct {
	Canteen       ledger.AccountID
	From, Through calendar.Day
}

// Check refuses a period that is incomplete, backwards or too long.
func (p SupplierPeriod) Check() error {
	if p.From == 0 || p.Through < p.From || p.Through-p.From >= MaxPeriodDays {
		return fault.Invalid("invalid_period", "Give a first and a last day, in that order and at most {0} days apart.", MaxPeriodDays-1).On("through")
	}
	return nil
}

// SupplierOrder asks for a supplier to be paid in one sum for a period.
type SupplierOrder struct {
	SupplierPeriod
	Amount money.Amount
	Payee  payout.Payee
	Memo   string
	// Again is why the supplier is paid once more for days that it has been paid for.
	Again string
}

// SupplierPayment is a payout to a supplier, and the period that it settles.
type SupplierPayment struct {
	ID ref.ID
	SupplierPeriod
	Supplier string
	// Account is the supplier's at its bank. It tells suppliers apart, since a name can be written in many ways.
	Account string
	Amount  money.Amount
	State   ledger.State
	Day     calendar.Day
}

// Stands reports whether the money has gone, or may yet go.
func (p SupplierPayment) Stands() bool { return !p.State.Unpaid() }

// Overlaps names the payments that the supplier has for any of the order's days, for a reviewer to
// accept. If there are some, it refuses an order that gives no reason.
func (o SupplierOrder) Overlaps(earlier []SupplierPayment) (overlaps []phrase.Message, _ error) {
	for _, p := range earlier {
		if p.Stands() && p.Account == payout.PlainNumber(o.Payee.Account) && p.From <= o.Through && o.From <= p.Through {
			overlaps = append(overlaps, phrase.Say("This supplier’s account already has payment {0} of {1}, as {2}, for {3} to {4}.",
				p.ID.Short(), p.Amount, p.Supplier, p.From, p.Through))
		}
	}
	if len(overlaps) == 0 {
		return nil, nil
	}
	if strings.TrimSpace(o.Again) == "" {
		return nil, fault.Conflict("period_paid", "{0} To pay it again, say why. A supervisor must accept that.", overlaps[0]).On("again")
	}
	return append(overlaps, phrase.Say("It is paid again because: {0}", o.Again)), fault.CheckText("again", o.Again, ledger.MaxTextLength)
}

// Warnings say where the period's takings and its earlier payments do not bear the order out.
func (o SupplierOrder) Warnings(takings []settings.Takings, earlier []SupplierPayment) (warnings []phrase.Message) {
	var unpaid money.Amount
	for _, category := range takings {
		unpaid += category.Net()
	}
	for _, payment := range earlier {
		if payment.Stands() {
			unpaid -= payment.Amount
		}
	}
	if o.Amount > unpaid {
		warnings = append(warnings, phrase.Say("This is more than the {0} of the period’s takings that is still unpaid.", max(0, unpaid)))
	}
	return warnings
}
