package ledger

import (
	"cmp"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

// ReceiptState is where a receipt stands.
type ReceiptState string

// The states.
const (
	ReceiptExpected  ReceiptState = "expected"
	ReceiptReceived  ReceiptState = "received"
	ReceiptCancelled ReceiptState = "cancelled"
)

// ReceiptStates lists every state.
var ReceiptStates = []ReceiptState{ReceiptExpected, ReceiptReceived, ReceiptCancelled}

var receiptStateLabels = map[ReceiptState]phrase.Text{ReceiptExpected: "Expected", ReceiptReceived: "Money received", ReceiptCancelled: "No longer expected"}

// Label names the state for people.
func (s ReceiptState) Label() phrase.Text { return receiptStateLabels[s] }

// ReceiptTerms say what is expected. A line of the right amount is taken for it when it
// carries the reference or shows the payer, so give as many of those as are known.
type ReceiptTerms struct {
	ID      ref.ID
	Account AccountID // a prisoner's or a house account
	Amount  money.Amount
	// Labour is the part that goes to a prisoner's labour bucket.
	Labour money.Amount
	// Reserve is the part of Labour that is frozen until release.
	Reserve money.Amount
	// Carried means that it comes with the prisoner, and is no new income.
	Carried      bool
	Payer        string
	PayerAccount string
	Reference    string
	Memo         string
	DueOn        calendar.Day // optional
}

// Receipt is an expected receipt and what became of it.
type Receipt struct {
	ReceiptTerms
	No          int64
	BankAccount BankAccountID
	State       ReceiptState
	MadeOn      calendar.Day
	Maker       string
	// Transaction is the credit, and ReceivedOn the day on which the bank booked it.
	Transaction ref.ID
	ReceivedOn  calendar.Day
	// Broken means that its seal did not fit, so no line is taken for it.
	Broken bool
}

// Check refuses terms that the account could not receive.
func (t ReceiptTerms) Check(into Account) error {
	if into.Status == Closed {
		return fault.Invalid("account_closed", "Account {0} is closed.", into.Number).On("account")
	}
	if into.Kind == Suspense {
		return fault.Invalid("invalid_house_account", "Money cannot be expected for suspense.").On("account")
	}
	if err := t.Amount.CheckPositive(); err != nil {
		return fault.On("amount", err)
	}
	if t.Reserve < 0 || t.Labour < t.Reserve || t.Labour > t.Amount || t.Labour > 0 && into.Kind != Prisoner {
		return fault.Invalid("invalid_amount", "Only a prisoner’s account has labour pay, and it is at most the whole amount.").On("labour")
	}
	return cmp.Or(
		fault.CheckText("payer", t.Payer, MaxTextLength), fault.CheckText("payer_account", t.PayerAccount, MaxTextLength),
		fault.CheckText("reference", t.Reference, MaxTextLength), fault.CheckText("memo", t.Memo, MaxTextLength))
}

// CheckExpected refuses a receipt that has ended.
func (r Receipt) CheckExpected() error {
	if r.State != ReceiptExpected {
		return fault.Conflict("receipt_ended", "This receipt has already ended as “{0}”.", r.State)
	}
	return nil
}

// Overdue reports whether the money should have come before today.
func (r Receipt) Overdue(today calendar.Day) bool {
	return r.State == ReceiptExpected && r.DueOn != 0 && r.DueOn < today
}

// Credit returns the order that books the money, which the bank booked on a day.
func (r Receipt) Credit(id ref.ID, bookedOn calendar.Day) Credit {
	return Credit{
		ID: id, Kind: KindReceipt, Account: r.Account, Amount: r.Amount, Into: Into{Labour: r.Labour, Reserve: r.Reserve}, Carried: r.Carried,
		Details: Details{Memo: r.Memo, Party: r.Payer, Reference: r.Reference, ValueDay: bookedOn},
	}
}

// Content is what the seal covers: all that decides who gets which money.
func (r Receipt) Content() seal.Content {
	return seal.Of("receipt/1").ID(r.ID).Int(int64(r.BankAccount)).Int(int64(r.Account)).Int(int64(r.Amount)).Int(int64(r.Labour)).Int(int64(r.Reserve)).Bool(r.Carried).
		Text(r.Payer).Text(r.PayerAccount).Text(r.Reference).Text(string(r.State)).ID(r.Transaction)
}
