// Package batch has the rules of a list of postings that go in together: wages,
// allowances, charges or adjustments.
package batch

import (
	"cmp"
	"slices"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
	"bursar/domain/spending"
)

// Kind says what a batch's lines do.
type Kind string

// The kinds.
const (
	Wages       Kind = "wages"       // from payroll to labour, less the reserve
	Allowances  Kind = "allowances"  // from payroll to personal
	Charges     Kind = "charges"     // to their category's account, within the monthly limit
	Adjustments Kind = "adjustments" // either way, against a named house account
)

// Kinds lists every kind.
var Kinds = []Kind{Wages, Allowances, Charges, Adjustments}

var kindLabels = map[Kind]phrase.Text{Wages: "Wages", Allowances: "Allowances", Charges: "Charges", Adjustments: "Adjustments"}

// Label names the kind for people.
func (k Kind) Label() phrase.Text { return kindLabels[k] }

// State is where a batch stands.
type State string

// The states. A job works off Posting and Reversing, and a refusal takes the batch
// back to Draft or Posted.
const (
	Draft     State = "draft"
	InReview  State = "in_review"
	Posting   State = "posting"
	Posted    State = "posted"
	Reversing State = "reversing"
	Reversed  State = "reversed"
	Discarded State = "discarded"
)

// States lists every state.
var States = []State{Draft, InReview, Posting, Posted, Reversing, Reversed, Discarded}

var stateLabels = map[State]phrase.Text{
	Draft: "Being prepared", InReview: "Awaiting review", Posting: "Being posted", Posted: "Posted in full",
	Reversing: "Being reversed", Reversed: "Reversed", Discarded: "Discarded",
}

// Label names the state for people.
func (s State) Label() phrase.Text { return stateLabels[s] }

// Working reports whether a job has the batch in hand.
func (s State) Working() bool { return s == Posting || s == Reversing }

// AgainstKinds lists the house accounts that can bear adjustments. Suspense is left
// out, as each sum in it belongs to a statement line.
var AgainstKinds = []ledger.AccountKind{ledger.Fees, ledger.Shortfall, ledger.Canteen, ledger.Phone, ledger.Medical, ledger.Services, ledger.Payroll, ledger.BillProceeds}

// MaxTitleLength is the longest title or file name, in characters.
const MaxTitleLength = 200

// Terms are what the clerk says about a file.
type Terms struct {
	Kind Kind
	// Title is the memo of every line that has none of its own.
	Title string
	// Category is that of charges whose line names none.
	Category spending.Category
	// Against is the other side of adjustments.
	Against ledger.AccountKind
	// Period is the first day of the month that it is for. Zero is the month of its posting.
	Period calendar.Day `json:",omitzero"`
}

// Check refuses terms that are incomplete, or do not fit the kind.
func (t Terms) Check(categories spending.Categories) error {
	switch {
	case t.Kind.Label() == "":
		return fault.Invalid("invalid_batch", "Choose a kind of batch.").On("kind")
	case t.Kind == Adjustments && !slices.Contains(AgainstKinds, t.Against):
		return fault.Invalid("invalid_house_account", "Choose the house account that bears the adjustments.").On("against")
	case t.Kind != Adjustments && t.Against != "", t.Kind != Charges && t.Category != "":
		return fault.Invalid("invalid_batch", "Only charges have a category, and only adjustments a house account.")
	}
	_, unknown := categories.House(t.Category)
	return cmp.Or(fault.RequireText("title", t.Title, MaxTitleLength), unknown)
}

// House is the house account on the other side of every line that names none.
func (t Terms) House() ledger.AccountKind {
	if t.Kind == Charges {
		return ledger.Canteen
	}
	return cmp.Or(t.Against, ledger.Payroll)
}

// Sum is a number of lines and their total.
type Sum struct {
	Count int
	Total money.Amount
}

// Say puts the sum in words.
func (s Sum) Say() phrase.Message {
	return phrase.Say("{0|row|rows}, {1} in all", s.Count, s.Total)
}

// Tally sorts a batch's lines into those that would post, and those that would not.
type Tally struct {
	Good, Bad, LeftOut Sum
}

// File is every line of the file.
func (t Tally) File() Sum {
	return Sum{Count: t.Good.Count + t.Bad.Count + t.LeftOut.Count, Total: t.Good.Total + t.Bad.Total + t.LeftOut.Total}
}

// Batch is one file and what became of it.
type Batch struct {
	ID ref.ID
	No int64
	Terms
	FileName string
	// Fingerprint is the same for files that list the same people and amounts.
	Fingerprint []byte
	// Control is what the paper that came with the file says.
	Control Sum
	Paper   Paper
	Tally
	// ReservePercent is the share of wages that is held until release, where the list does not state it.
	ReservePercent int
	// Digest stands for the lines that would post, as they were last checked.
	Digest  []byte
	State   State
	Version int
	// Maker answers for the postings, or their reversal: who asked for the review.
	Maker    string
	MadeAt   time.Time
	PostedOn calendar.Day
	// Reason is why it is reversed.
	Reason string
	// Failure is why the job last gave it back.
	Failure phrase.Message
	// Broken means that its seal did not fit, so nothing is posted for it.
	Broken bool
}

// Content is what the seal covers: all that decides who gets which money.
func (b Batch) Content() seal.Content {
	content := seal.Of("batch/1").ID(b.ID).Text(string(b.Kind)).Text(b.Title).Text(string(b.Category)).Text(string(b.Against)).
		Bytes(b.Fingerprint).Int(int64(b.ReservePercent)).Bytes(b.Digest).
		Text(string(b.State)).Int(int64(b.Version)).Text(b.Maker).Int(int64(b.PostedOn)).Text(b.Reason)
	for _, sum := range []Sum{b.Control, b.Good, b.Bad, b.LeftOut} {
		content = content.Int(int64(sum.Count)).Int(int64(sum.Total))
	}
	if b.Period != 0 {
		content = seal.Of("batch period/1").Bytes(content.Hash()).Int(int64(b.Period))
	}
	if len(b.Paper.Counts)+len(b.Paper.Totals) == 0 {
		return content
	}
	content = seal.Of("batch/2").Bytes(content.Hash()).Int(int64(len(b.Paper.Counts)))
	for _, count := range b.Paper.Counts {
		content = content.Int(int64(count))
	}
	for _, total := range b.Paper.Totals {
		content = content.Int(int64(total))
	}
	return content
}

// ErrTampered stops a batch whose records no longer fit their seal.
var ErrTampered = fault.Invalid("broken_seal", "This batch was changed outside Bursar, so nothing is posted for it.")

// Expect refuses a batch that is not in the state.
func (b Batch) Expect(state State) error {
	if b.Broken {
		return ErrTampered
	}
	if b.State != state {
		return fault.Conflict("batch_moved_on", "This cannot be done to a batch that is “{0}”.", b.State)
	}
	return nil
}

// CheckControl refuses control figures that are neither the file's, nor those of
// what remains once rows are left out.
func (b Batch) CheckControl() error {
	if b.Paper.fits(b.Control, b.File()) || b.LeftOut.Count > 0 && b.Control == b.Good {
		return nil
	}
	return fault.Invalid("wrong_control", "The control figures say {0}, but the file has {1}.", b.Control.Say(), b.File().Say())
}

// Obstacles lists what keeps the batch from being posted, as it was last checked.
func (b Batch) Obstacles(funding []Funds) (obstacles []error) {
	if b.Bad.Count > 0 {
		obstacles = append(obstacles, fault.Invalid("bad_rows", "{0|row|rows} cannot be posted. Correct the file, or leave out what is wrong.", b.Bad.Count))
	} else if b.Good.Count == 0 {
		obstacles = append(obstacles, fault.Invalid("empty_batch", "Every row is left out, so there is nothing to post."))
	}
	if err := b.CheckControl(); err != nil {
		obstacles = append(obstacles, err)
	}
	for _, funds := range funding {
		if funds.Missing() > 0 {
			obstacles = append(obstacles, fault.Invalid("unfunded", "“{0}” at bank account {1} holds {2} and this batch needs {3}: {4} is missing.",
				funds.House.Kind, funds.BankAccount, funds.House.Available(), funds.Needs, funds.Missing()))
		}
	}
	return obstacles
}

// Funds is what one house account must pay for a batch.
type Funds struct {
	House       ledger.Account
	BankAccount string // its number
	Needs       money.Amount
	// Expected is what expected receipts will bring it.
	Expected money.Amount
}

// Missing is what the account lacks.
func (f Funds) Missing() money.Amount {
	if f.House.Kind.MayOverdraw() {
		return 0
	}
	return max(0, f.Needs-f.House.Available())
}

// Unexpected is what it would still lack once the expected receipts had come.
func (f Funds) Unexpected() money.Amount { return max(0, f.Missing()-f.Expected) }

// AsTwin warns that another file repeats this batch.
func (b Batch) AsTwin(zone *time.Location) phrase.Message {
	return phrase.Say("This list was seen before: “{0}” of {1} has the same prisoners and amounts, and is “{2}”.", b.Title, calendar.Of(b.MadeAt, zone), b.State)
}
