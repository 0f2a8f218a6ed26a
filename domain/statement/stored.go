package statement

import (
	"cmp"
	"slices"
	"time"

	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

// Status says how a stored line was explained, or why it has not been.
type Status string

// The statuses.
const (
	Unexplained   Status = "unexplained"
	Held          Status = "held"           // it may be a line that we have; a person decides
	Duplicate     Status = "duplicate"      // it was held, and is its twin
	Withdrawn     Status = "withdrawn"      // the bank has taken it off its statements
	BeforeOpening Status = "before_opening" // the opening balance includes it
	NoMoney       Status = "no_money"       // a line of 0.00
	AsPayout      Status = "payout"
	AsReceipt     Status = "receipt" // an expected receipt, or cash that was banked
	AsReturn      Status = "return"
	AsSync        Status = "sync"
	AsFee         Status = "fee"
	AsInterest    Status = "interest"
	AsDeposit     Status = "deposit"
	AsBankDebit   Status = "bank_debit"
	InSuspense    Status = "suspense"
	Assigned      Status = "assigned" // from suspense
	Refunded      Status = "refunded" // from suspense
	Adjusted      Status = "adjusted" // by the remedy of a discrepancy
)

// Statuses lists every status, those that need attention first.
var Statuses = []Status{
	Unexplained, Held, InSuspense, AsDeposit, AsPayout, AsReceipt, AsReturn, AsFee, AsInterest, AsSync, AsBankDebit,
	Assigned, Refunded, Adjusted, BeforeOpening, NoMoney, Duplicate, Withdrawn,
}

var statusLabels = map[Status]phrase.Text{
	Unexplained: "Not explained", Held: "Possible duplicate", Duplicate: "Duplicate line", BeforeOpening: "Before the opening date",
	NoMoney: "No money moved", AsPayout: "Payout", AsReceipt: "Receipt of funds", AsReturn: "Bank return", AsSync: "Balance sync",
	AsFee: "Bank fee", AsInterest: "Interest", AsDeposit: "Deposit", AsBankDebit: "Debit by the bank", InSuspense: "In suspense",
	Assigned: "Assigned from suspense", Refunded: "Refunded from suspense", Adjusted: "Adjustment",
	Withdrawn: "Withdrawn by the bank",
}

// Label names the status for people.
func (s Status) Label() phrase.Text { return statusLabels[s] }

// Waits reports whether nothing has said yet what the line is.
func (s Status) Waits() bool { return s == Unexplained || s == InSuspense }

// Booked reports whether the books have the line as something, which a person can undo.
func (s Status) Booked() bool {
	return !s.Waits() && !slices.Contains([]Status{Held, Duplicate, Withdrawn, BeforeOpening, NoMoney, Refunded}, s)
}

// Stored is one movement at the bank, however often it was seen. Its Line is the
// first sighting, with the blanks filled in from later ones.
type Stored struct {
	ID          int64
	BankAccount ledger.BankAccountID
	// Key is the SourceKey. It follows from what the bank said and not from a
	// sequence, so the ids of the line's transactions are derived from it.
	Key ref.ID
	Line
	Fingerprint string // Farm's, if a pull has seen it
	// Position orders the lines of a day, from 1. It grows when a line turns up
	// that comes before this one.
	Position int
	Status   Status
	// Twin is the line that a held or duplicate line is taken for.
	Twin int64

	// Why holds the clues on which it was booked, as package match writes them.
	Why string
	// Match is shared by the lines that were booked together.
	Match ref.ID
	// Round counts its bookings that were undone or replaced, so that the next has ids of its own.
	Round int
	// Broken means that its seal did not fit. Nothing is posted for it.
	Broken bool
	// Fresh means that it has just arrived and has no row yet. Most lines are explained
	// at once, and so are written once.
	Fresh bool
}

// Content is what the line's seal covers. A line with none of the later fields is sealed as it always was.
func (s Stored) Content() seal.Content {
	content := seal.Of("line/1")
	if s.Summary != "" || s.Why != "" || !s.Match.IsZero() || s.Round != 0 {
		content = seal.Of("line/2").Text(s.Summary).Text(s.Why).ID(s.Match).Int(int64(s.Round))
	}
	content = content.Int(s.ID).Int(int64(s.BankAccount)).ID(s.Key).Text(string(s.Status)).Int(s.Twin).
		Int(int64(s.BookedOn)).Int(int64(s.Time.SinceMidnight / time.Second)).Int(int64(s.Amount)).Bool(s.Reversal).
		Text(s.Serial).Text(s.Fingerprint).Text(s.Name).Text(s.Account).Text(s.SubAccount).Text(s.Memo).Text(s.Reference)
	if s.Balance != nil {
		content = content.Int(int64(*s.Balance))
	}
	return content
}

// Details describe a transaction that is posted for the line.
func (s Stored) Details() ledger.Details {
	return ledger.Details{Memo: s.Memo, Party: s.Name, Reference: cmp.Or(s.Serial, s.Fingerprint), ValueDay: s.BookedOn}
}

// Link is the part of a line that one transaction accounts for. Its amount has
// the bank's sign.
type Link struct {
	Transaction ref.ID
	Amount      money.Amount
}

// Explanation says what a line was.
type Explanation struct {
	Line  Stored // as it was read, in the status that it is expected to have
	As    Status
	Why   string
	Match ref.ID
	// Again means that it takes the place of an earlier booking, whose links in Unlink go.
	Again  bool
	Unlink []ref.ID
	Links  []Link
}

// Explained returns the line as the explanation leaves it.
func (e Explanation) Explained() Stored {
	line := e.Line
	line.Status, line.Why, line.Match = e.As, e.Why, e.Match
	if e.Again {
		line.Round++
	}
	return line
}

// Facts describe the line as evidence, less what the bank left blank.
func (s Stored) Facts() []phrase.Fact {
	return slices.DeleteFunc([]phrase.Fact{
		phrase.Is("Booking date", s.BookedOn), phrase.Is("Amount", s.Amount), phrase.Is("Bank serial", cmp.Or(s.Serial, s.Fingerprint)),
		phrase.Is("Other party’s name", s.Name), phrase.Is("Other party’s account", s.Account), phrase.Is("Memo", s.Memo),
	}, func(fact phrase.Fact) bool { return fact.Value.IsZero() })
}
