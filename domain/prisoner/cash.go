package prisoner

import (
	"fmt"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// ReceiptNumber is a receipt's number as it is printed.
func ReceiptNumber(no int64) string { return fmt.Sprintf("C%08d", no) }

// CashReceipt is one deposit of cash. Its Reference is its number, and its Batch its sheet.
type CashReceipt struct {
	ledger.Transaction
	Prisoner ledger.Account
}

// Void reports whether the receipt has been reversed. It keeps its number.
func (r CashReceipt) Void() bool { return r.State == ledger.Reversed }

// CheckVoiding refuses a receipt whose cash has left the drawer.
func (r CashReceipt) CheckVoiding(on CashSheet) error {
	if !r.Void() && (on.BankedOn != 0 || r.Uncleared == 0) {
		return fault.Conflict("already_banked",
			"This cash has gone to the bank. Ask for a reversal of the transaction, and name the house account that takes the money.")
	}
	return nil
}

// CashSheet is the cash that one clerk took on one day for one bank account. Cash taken
// after it was banked starts another.
type CashSheet struct {
	ID          ref.ID
	No          int64
	BankAccount ledger.BankAccountID
	Clerk       string
	Day         calendar.Day
	BankedOn    calendar.Day
	Banked      money.Amount
	Slip        string
	First, Last int64 // its receipts' numbers; other clerks' may lie between
	Receipts    int
	// Total leaves out cash that was handed back for a void receipt.
	Total money.Amount
	// InTransit is the part that no statement line has shown.
	InTransit money.Amount
	// Lost is the part that never reached the bank, and that a house account bore.
	Lost money.Amount
}

// CashState is where a sheet's cash is.
type CashState string

// The states.
const (
	CashInDrawer CashState = "in_drawer"
	CashBanked   CashState = "banked"
	CashShown    CashState = "shown"
	CashEmpty    CashState = "empty"
	CashLost     CashState = "lost"
)

var cashStateLabels = map[CashState]phrase.Text{
	CashInDrawer: "Not yet banked", CashBanked: "Banked, awaiting the statement", CashShown: "Cash on the statement", CashEmpty: "Nothing to bank",
	CashLost: "Cash lost",
}

// Label names the state for people.
func (s CashState) Label() phrase.Text { return cashStateLabels[s] }

// State says where the sheet's cash is.
func (s CashSheet) State() CashState {
	switch {
	case s.Total == 0:
		return CashEmpty
	case s.InTransit == 0 && s.Lost > 0:
		return CashLost
	case s.InTransit == 0:
		return CashShown
	case s.BankedOn != 0:
		return CashBanked
	}
	return CashInDrawer
}

// Banking is a clerk's statement that a sheet's cash went to the bank.
type Banking struct {
	Day     calendar.Day
	Counted money.Amount
	Slip    string // the number of the bank's paying-in slip
}

// CheckBanking refuses a banking that does not fit the sheet.
func (s CashSheet) CheckBanking(b Banking, today calendar.Day) error {
	switch {
	case s.BankedOn != 0:
		return fault.Conflict("already_banked", "This sheet was banked on {0}.", s.BankedOn)
	case b.Counted != s.Total:
		return fault.Invalid("wrong_total", "The receipts add up to {0}, which differs from the count by {1}. Count again, or void the receipt that is wrong.",
			s.Total, (s.Total - b.Counted).Abs()).On("counted")
	case b.Day < s.Day || b.Day > today:
		return fault.Invalid("invalid_day", "Choose a day from {0} to {1}.", s.Day, today).On("day")
	}
	return fault.RequireText("slip", b.Slip, ledger.MaxNameLength)
}
