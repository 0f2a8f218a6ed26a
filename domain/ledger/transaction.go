package ledger

import (
	"cmp"
	"time"

	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Kind says what business a transaction is.
type Kind string

// The kinds that the maker of an order chooses from.
const (
	KindOpening    Kind = "opening"
	KindDeposit    Kind = "deposit"
	KindCash       Kind = "cash"
	KindReceipt    Kind = "receipt"
	KindInterest   Kind = "interest"
	KindFee        Kind = "fee"
	KindBankDebit  Kind = "bank_debit"
	KindSync       Kind = "sync"
	KindPurchase   Kind = "purchase"
	KindCharge     Kind = "charge"
	KindWage       Kind = "wage"
	KindAllowance  Kind = "allowance"
	KindAssignment Kind = "assignment"
	KindTransfer   Kind = "transfer"
	KindAdjustment Kind = "adjustment"
	KindBanking    Kind = "banking"
	KindFloat      Kind = "float"
	KindCashOut    Kind = "cash_out"
	KindTravel     Kind = "travel"

	// KindInterestShare passes on to a prisoner what the pool has earned.
	KindInterestShare Kind = "interest_share"
)

// The kinds that follow from the type of order.
const (
	KindPayout     Kind = "payout"
	KindHandover   Kind = "handover"
	KindFreeze     Kind = "freeze"
	KindRelease    Kind = "release"
	KindCollection Kind = "collection"
	KindRefund     Kind = "refund"
	KindReversal   Kind = "reversal"
	KindReturn     Kind = "return"
)

// KindCorrection is no transaction's. It heads what a day sheet takes in from restarts.
const KindCorrection Kind = "mend"

// Kinds lists every kind, the everyday ones first.
var Kinds = []Kind{
	KindDeposit, KindPurchase, KindPayout, KindCash, KindWage, KindAllowance, KindCharge, KindRefund, KindFreeze,
	KindRelease, KindCollection, KindAssignment, KindTransfer, KindReceipt, KindReturn, KindReversal, KindFee,
	KindBanking, KindFloat, KindCashOut, KindTravel,
	KindInterest, KindInterestShare, KindBankDebit, KindHandover, KindSync, KindAdjustment, KindOpening,
}

var kindLabels = map[Kind]phrase.Text{
	KindOpening: "Opening balance", KindDeposit: "Deposit", KindCash: "Cash deposit", KindReceipt: "Receipt of funds",
	KindInterest: "Interest", KindFee: "Bank fee", KindBankDebit: "Debit by the bank", KindSync: "Balance sync",
	KindPurchase: "Purchase", KindCharge: "Charge", KindInterestShare: "Share of interest", KindWage: "Wage", KindAllowance: "Allowance",
	KindAssignment: "Assigned from suspense", KindTransfer: "Internal transfer", KindAdjustment: "Adjustment",
	KindBanking: "Cash paid in at the bank", KindFloat: "Cash drawn from the bank", KindCashOut: "Paid out in cash", KindTravel: "Travel allowance",
	KindHandover: "Moved with the prisoner", KindPayout: "Payout", KindFreeze: "Freeze", KindRelease: "Release of a hold", KindCollection: "Debt collected",
	KindRefund: "Refund", KindReversal: "Reversal", KindReturn: "Bank return", KindCorrection: "Made good after a restart",
}

// Label names the kind for people.
func (k Kind) Label() phrase.Text { return kindLabels[k] }

// Reversible reports whether a transaction of this kind can be undone. A hold is
// undone by releasing it, and an undoing only by ReverseRefund.
func (k Kind) Reversible() bool {
	switch k {
	case KindFreeze, KindRelease, KindCollection, KindRefund, KindReversal, KindReturn:
		return false
	default:
		return true
	}
}

// MaxTextLength is the longest memo, name or reference, in characters.
const MaxTextLength = 500

// Details describe a transaction and do not affect what it moves.
type Details struct {
	Memo      string
	Party     string // the payer or payee
	Reference string // a serial, receipt or document number
	Category  string
	Batch     ref.ID
	// ValueDay is the day on which it really happened. Zero is the open day.
	ValueDay calendar.Day
}

func (d Details) check() error {
	return cmp.Or(
		fault.CheckText("memo", d.Memo, MaxTextLength), fault.CheckText("party", d.Party, MaxTextLength),
		fault.CheckText("reference", d.Reference, MaxTextLength), fault.CheckText("category", d.Category, MaxTextLength))
}

// Transaction is one piece of business.
type Transaction struct {
	ID          ref.ID
	Institution access.InstitutionID
	BankAccount BankAccountID
	Kind        Kind
	State       State
	Version     int
	Amount      money.Amount
	// From paid and To received. Zero is the world outside the books. A freeze
	// and a release have the same account on both sides.
	From, To  AccountID
	Paid, Got Parts
	// Account is the one of the two that the business is about: the prisoner's,
	// if either is.
	Account AccountID
	// Original is what this undoes, or the credit that it was collected from.
	Original ref.ID
	// Refunded is how much of it refunds have given back.
	Refunded money.Amount
	// Uncleared is the change to the general ledger that no statement line has
	// shown yet: negative for a payout, positive for cash not yet banked.
	Uncleared money.Amount
	// Limited means that it counts against the monthly limit.
	Limited bool
	Details
	Day       calendar.Day
	Maker     string
	Approver  string // whose approval posted it
	CreatedAt time.Time
	UpdatedAt time.Time

	// Broken means that its seal did not fit.
	Broken bool
	// PaidAfterAll means that a payout which failed or came back has since proved to be paid.
	PaidAfterAll bool
}

// Unpaid reports whether a payout failed or came back, so that its payee may be paid anew.
func (t Transaction) Unpaid() bool { return t.Outcome().Unpaid() }

// Outcome is its state, but Success for one that is PaidAfterAll.
func (t Transaction) Outcome() State {
	if t.PaidAfterAll {
		return Success
	}
	return t.State
}

// Debt is the part that From could not pay, and the shortfall account carried.
func (t Transaction) Debt() money.Amount {
	if t.From == 0 || t.From == t.To || t.State != Success {
		return 0
	}
	return t.Amount - t.Paid.Total()
}

// sameRequest reports whether t, which is stored, is what asked would make. An
// amount of zero asks for whatever there is.
func (t Transaction) sameRequest(asked Transaction) bool {
	asked.ValueDay = t.ValueDay
	// A sale's category names its house account, by a setting that may change before a retry.
	if t.Kind == KindPurchase && t.Category != "" {
		asked.To = t.To
	}
	return t.Kind == asked.Kind && t.From == asked.From && t.To == asked.To && t.Original == asked.Original &&
		t.Details == asked.Details && (asked.Amount == 0 || t.Amount == asked.Amount)
}

// Entry is what one step of a transaction did to one account. The entries of a
// step balance: their Book and InTransit add up to their Bank.
type Entry struct {
	Account     AccountID
	Seq         int64
	BankAccount BankAccountID
	Transaction ref.ID
	Balances
	// Bank is the other side of the entry where that is outside the books.
	Bank money.Amount
	// BookAfter is the account's book balance after it.
	BookAfter money.Amount
	Day       calendar.Day
	ValueDay  calendar.Day
	At        time.Time
	// Hash links it to the account's previous entry.
	Hash []byte
}
