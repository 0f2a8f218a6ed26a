package prisoner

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
	"bursar/domain/settings"
)

// BatchKind says what a batch's lines do.
type BatchKind string

// The kinds.
const (
	Wages       BatchKind = "wages"       // from payroll to labour, less the reserve
	Allowances  BatchKind = "allowances"  // from payroll to personal
	Charges     BatchKind = "charges"     // to their category's account, within the monthly limit
	Adjustments BatchKind = "adjustments" // either way, against a named house account
	Interest    BatchKind = "interest"    // from fees and interest to personal, by daily balance
	Refunds     BatchKind = "refunds"     // of what a batch of charges did not deliver
)

// BatchKinds lists every kind.
var BatchKinds = []BatchKind{Wages, Allowances, Charges, Adjustments, Interest, Refunds}

var batchKindLabels = map[BatchKind]phrase.Text{
	Wages: "Wages", Allowances: "Allowances", Charges: "Charges", Adjustments: "Adjustments", Interest: "Interest", Refunds: "Refunds of goods",
}

// Derived reports whether the amounts are worked out from the books, so that no paper gives a month or control figures.
func (k BatchKind) Derived() bool { return k == Interest || k == Refunds }

// Label names the kind for people.
func (k BatchKind) Label() phrase.Text { return batchKindLabels[k] }

// OfGoods reports whether each line has a category, and with it a house account of its own.
func (k BatchKind) OfGoods() bool { return k == Charges || k == Refunds }

// BatchState is where a batch stands.
type BatchState string

// The states. A job works off Posting and Reversing, and a refusal takes the batch
// back to Draft or Posted.
const (
	BatchDraft     BatchState = "draft"
	BatchInReview  BatchState = "in_review"
	BatchPosting   BatchState = "posting"
	BatchPosted    BatchState = "posted"
	BatchReversing BatchState = "reversing"
	BatchReversed  BatchState = "reversed"
	BatchDiscarded BatchState = "discarded"
)

// BatchStates lists every state.
var BatchStates = []BatchState{BatchDraft, BatchInReview, BatchPosting, BatchPosted, BatchReversing, BatchReversed, BatchDiscarded}

var batchStateLabels = map[BatchState]phrase.Text{
	BatchDraft: "Being prepared", BatchInReview: "Awaiting review", BatchPosting: "Being posted", BatchPosted: "Posted in full",
	BatchReversing: "Being reversed", BatchReversed: "Reversed", BatchDiscarded: "Discarded",
}

// Label names the state for people.
func (s BatchState) Label() phrase.Text { return batchStateLabels[s] }

// Undecided reports whether the batch may yet be approved.
func (s BatchState) Undecided() bool { return s == BatchDraft || s == BatchInReview }

// Working reports whether a job is posting or reversing the batch.
func (s BatchState) Working() bool { return s == BatchPosting || s == BatchReversing }

// AgainstKinds lists the house accounts that can bear adjustments. Suspense is left
// out, as each sum in it belongs to a statement line.
var AgainstKinds = []ledger.AccountKind{ledger.Fees, ledger.Shortfall, ledger.Canteen, ledger.Phone, ledger.Medical, ledger.Services, ledger.Payroll, ledger.BillProceeds}

// MaxTitleLength is the longest title or file name, in characters.
const MaxTitleLength = 200

// BatchTerms are what the clerk says about a file.
type BatchTerms struct {
	Kind BatchKind
	// Title is the memo of every line that has none of its own.
	Title string
	// Category is that of charges whose line names none.
	Category settings.Category
	// Against is the other side of adjustments.
	Against ledger.AccountKind
	// Period is the first day of the month that it is for. Zero is the month of its posting.
	Period calendar.Day `json:",omitzero"`
	// Order is the batch of charges that refunds give back.
	Order ref.ID `json:",omitzero"`
	InterestPeriod
}

// Check refuses terms that are incomplete, or do not fit the kind.
func (t BatchTerms) Check(categories settings.Categories) error {
	switch {
	case t.Kind.Label() == "", t.Order.IsZero() == (t.Kind == Refunds), (t.Pool == "") == (t.Kind == Interest):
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
func (t BatchTerms) House() ledger.AccountKind {
	if t.Kind.OfGoods() {
		return ledger.Canteen
	}
	if t.Kind == Interest {
		return ledger.Fees
	}
	return cmp.Or(t.Against, ledger.Payroll)
}

// LineSum is a number of lines and their total.
type LineSum struct {
	Count int
	Total money.Amount
}

// Add counts one more line.
func (s *LineSum) Add(amount money.Amount) { s.Count, s.Total = s.Count+1, s.Total+amount }

// Say puts the sum in words.
func (s LineSum) Say() phrase.Message {
	return phrase.Say("{0|row|rows}, {1} in all", s.Count, s.Total)
}

// BatchTally sorts a batch's lines into those that would post, and those that would not.
type BatchTally struct {
	Good, Bad, LeftOut LineSum
}

// File is every line of the file.
func (t BatchTally) File() LineSum {
	return LineSum{Count: t.Good.Count + t.Bad.Count + t.LeftOut.Count, Total: t.Good.Total + t.Bad.Total + t.LeftOut.Total}
}

// Batch is one file and what became of it.
type Batch struct {
	ID ref.ID
	No int64
	BatchTerms
	// Wings are those whose list it is, if a wing officer uploaded it. It names no prisoner of another.
	Wings    []string
	FileName string
	// Fingerprint is the same for files that list the same people and amounts.
	Fingerprint []byte
	// Control is what the paper that came with the file says.
	Control LineSum
	Paper   PaperTotals
	BatchTally
	// ReservePercent is the share of wages that is held until release, where the list does not state it.
	ReservePercent int
	// Digest stands for the lines that would post, as they were last checked.
	Digest  []byte
	State   BatchState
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
	for _, sum := range []LineSum{b.Control, b.Good, b.Bad, b.LeftOut} {
		content = content.Int(int64(sum.Count)).Int(int64(sum.Total))
	}
	if b.Period != 0 {
		content = seal.Of("batch period/1").Bytes(content.Hash()).Int(int64(b.Period))
	}
	if b.Kind.Derived() {
		content = seal.Of("batch basis/1").Bytes(content.Hash()).ID(b.Order).Text(b.Pool).Int(int64(b.From)).Int(int64(b.Through))
	}
	for _, wing := range b.Wings {
		content = seal.Of("batch wing/1").Bytes(content.Hash()).Text(wing)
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

// ErrBatchTampered stops a batch whose records no longer fit their seal.
var ErrBatchTampered = fault.Invalid(seal.CodeBroken, "This batch was changed outside Bursar, so nothing is posted for it.")

// Expect refuses a batch that is not in the state.
func (b Batch) Expect(state BatchState) error {
	if b.Broken {
		return ErrBatchTampered
	}
	if b.State != state {
		return fault.Conflict("batch_moved_on", "This cannot be done to a batch that is “{0}”.", b.State)
	}
	return nil
}

// The codes of those obstacles that a page offers a way round.
const (
	CodeBadRows      = "bad_rows"
	CodeWrongControl = "wrong_control"
	CodeUnfunded     = "unfunded"
)

// CheckControl refuses control figures that are neither the file's, nor those of
// what remains once rows are left out.
func (b Batch) CheckControl() error {
	if b.Kind.Derived() || b.Paper.fits(b.Control, b.File()) || b.LeftOut.Count > 0 && b.Control == b.Good {
		return nil
	}
	return fault.Invalid(CodeWrongControl, "The control figures say {0}, but the file has {1}.", b.Control.Say(), b.File().Say())
}

// Obstacles lists what keeps the batch from being posted, as it was last checked.
func (b Batch) Obstacles(funding []BatchFunds) (obstacles []*fault.Error) {
	if b.Bad.Count > 0 {
		obstacles = append(obstacles, fault.Invalid(CodeBadRows, "{0|row|rows} cannot be posted. Correct the file, or leave out what is wrong.", b.Bad.Count))
	} else if b.Good.Count == 0 {
		obstacles = append(obstacles, fault.Invalid("empty_batch", "Every row is left out, so there is nothing to post."))
	}
	if refusal, wrong := fault.As(b.CheckControl()); wrong {
		obstacles = append(obstacles, refusal)
	}
	for _, funds := range funding {
		switch {
		case funds.Missing() == 0:
		case funds.Withheld:
			obstacles = append(obstacles, fault.Invalid(CodeUnfunded, "The finance office has yet to fund this batch."))
		default:
			obstacles = append(obstacles, fault.Invalid(CodeUnfunded, "“{0}” at bank account {1} holds {2} and this batch needs {3}: {4} is missing.",
				funds.House.Kind, funds.BankAccount, funds.House.Available(), funds.Needs, funds.Missing()))
		}
	}
	return obstacles
}

// BatchFunds is what one house account must pay for a batch.
type BatchFunds struct {
	House       ledger.Account
	BankAccount string // its number
	Needs       money.Amount
	// Expected is what expected receipts will bring it.
	Expected money.Amount
	// Withheld means that the reader is not told what the account holds.
	Withheld bool
}

// Missing is what the account lacks.
func (f BatchFunds) Missing() money.Amount {
	if f.House.Kind.MayOverdraw() {
		return 0
	}
	return max(0, f.Needs-f.House.Available())
}

// Unexpected is what it would still lack once the expected receipts had come.
func (f BatchFunds) Unexpected() money.Amount { return max(0, f.Missing()-f.Expected) }

// WarnOfTwin is the twin's AsTwin, as all who see this batch may read it.
func (b Batch) WarnOfTwin(twin Batch, zone *time.Location) phrase.Message {
	if !b.mayName(twin) {
		return phrase.Say("This list was seen before: batch {0}, which is not this wing’s, has the same prisoners and amounts.", twin.No)
	}
	return twin.AsTwin(zone)
}

// AsTwin warns that another file repeats this batch.
func (b Batch) AsTwin(zone *time.Location) phrase.Message {
	return phrase.Say("This list was seen before: “{0}” of {1} has the same prisoners and amounts, and is “{2}”.", b.Title, calendar.Of(b.MadeAt, zone), b.State)
}
