package reconcile

import (
	"slices"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// Group is a part of the way from the bank's balance to ours.
type Group string

// The groups. The first four are in transit, the next two make up the difference,
// and the last two stand outside the equation.
const (
	NotBanked     Group = "not_banked"
	NotDebited    Group = "not_debited"
	LaterCredits  Group = "later_credits"
	LaterDebits   Group = "later_debits"
	BankHasLess   Group = "bank_has_less"
	BankHasMore   Group = "bank_has_more"
	LaterUnbooked Group = "later_unbooked"
	StillExpected Group = "expected"
)

// The groups of each term of the equation.
var (
	TransitGroups    = []Group{NotBanked, NotDebited, LaterCredits, LaterDebits}
	DifferenceGroups = []Group{BankHasLess, BankHasMore}
	OutsideGroups    = []Group{LaterUnbooked, StillExpected}
)

var groupLabels = map[Group]phrase.Text{
	NotBanked: "Add: received by us, not yet at the bank", NotDebited: "Less: paid by us, not yet debited by the bank",
	LaterCredits: "Add: credits booked after the bank’s balance", LaterDebits: "Less: debits booked after the bank’s balance",
	BankHasLess: "Add: debited by the bank, not in our books", BankHasMore: "Less: credited by the bank, not in our books",
	LaterUnbooked: "Not explained, and later than the bank’s balance: in neither book yet",
	StillExpected: "Expected receipts, outside the equation",
}

// Label names the group for people.
func (g Group) Label() phrase.Text { return groupLabels[g] }

// Item is one thing that stands between the bank's balance and ours. Its amount
// is what it adds on the way.
type Item struct {
	Group  Group          `json:"group"`
	Day    calendar.Day   `json:"day,omitzero"`
	Amount money.Amount   `json:"amount"`
	What   phrase.Message `json:"what"`
	Party  string         `json:"party,omitempty"`
	// One of these leads to its record.
	Transaction ref.ID         `json:"transaction,omitzero"`
	Line        int64          `json:"line,omitempty"`
	Discrepancy discrepancy.ID `json:"discrepancy,omitempty"`
	Receipt     ref.ID         `json:"receipt,omitzero"`
}

// Expected returns the item for a receipt that has not come.
func Expected(r ledger.Receipt) Item {
	return Item{Group: StillExpected, Day: r.DueOn, Amount: r.Amount, Party: r.Payer, Receipt: r.ID, What: phrase.Say("Expected receipt {0}", r.ID.Short())}
}

// Books are the three books of a bank account at one instant. None is worked out
// from the others.
type Books struct {
	GeneralLedger money.Amount // from the accounts' balances
	Figure        Figure       // from the bank
	Transit       []Item       // from transactions and lines
	// Synced is what balance syncs have taken and no line has shown. The bank's
	// figure has it already, so it is not in transit.
	Synced money.Amount

	moved bool
	// unbooked has the amounts of the lines that neither the figure nor the books include.
	unbooked map[int64]money.Amount
}

// AddUncleared adds a transaction, as far as no line has shown it.
func (b *Books) AddUncleared(t ledger.Transaction) {
	if t.Kind == ledger.KindSync {
		b.Synced -= t.Uncleared
		return
	}
	item := Item{Day: t.ValueDay, Amount: t.Uncleared, Party: t.Party, Transaction: t.ID, What: phrase.Say("{0} {1}, {2}", t.Kind, t.ID.Short(), t.State)}
	b.add(item, NotBanked, NotDebited)
}

// AddLater adds a line that the figure does not include, as far as it has been
// booked. The part that took the place of a sync was in the figure all along.
func (b *Books) AddLater(line statement.Stored, synced money.Amount) {
	if line.Status != statement.AsSync || line.Amount != synced {
		b.moved = true
	}
	if line.Status == statement.Unexplained || line.Status == statement.Held {
		if b.unbooked == nil {
			b.unbooked = map[int64]money.Amount{}
		}
		b.unbooked[line.ID] = line.Amount
		return
	}
	item := Item{Day: line.BookedOn, Amount: line.Amount - synced, Party: line.Name, Line: line.ID, What: phrase.Say(line.Status.Label())}
	b.add(item, LaterCredits, LaterDebits)
}

func (b *Books) add(item Item, credit, debit Group) {
	if item.Group = credit; item.Amount < 0 {
		item.Group = debit
	}
	if item.Amount != 0 {
		b.Transit = append(b.Transit, item)
	}
}

// Fresh reports whether the figure is a reading that no known movement has followed,
// which is the only kind that a balance is synced to.
func (b Books) Fresh() bool { return b.Figure.IsReading() && !b.moved }

// Difference is the general ledger less the bank's balance less net in transit.
func (b Books) Difference() money.Amount { return b.GeneralLedger - b.Figure.Balance - sum(b.Transit) }

// Against sets the books against the open discrepancies, and returns them with what
// those leave unexplained of the difference.
//
// A sync may have taken the very money that an unbooked debit reports. As far as
// that is so, it waits for its line like anything else in transit.
func (b Books) Against(open []discrepancy.Discrepancy) (_ Books, leftOver money.Amount) {
	leftOver = b.Difference()
	var unbookedDebits money.Amount
	for _, d := range open {
		leftOver, unbookedDebits = leftOver-d.Unbooked, unbookedDebits+max(0, d.Unbooked)
	}
	if waiting := min(b.Synced, unbookedDebits, -leftOver); waiting > 0 {
		b.Transit = append(slices.Clip(b.Transit), Item{Group: NotDebited, Amount: -waiting, What: phrase.Say(ledger.KindSync.Label())})
		leftOver += waiting
	}
	return b, leftOver
}

// Run is one reconciliation of a bank account:
//
//	general ledger = bank balance + net in transit + difference
type Run struct {
	ID          int64
	BankAccount ledger.BankAccountID
	Day         calendar.Day // the accounting day
	At          time.Time
	Actor       string
	// Repeats counts the later runs of the day that Bursar made by itself with the
	// very same outcome, and CheckedAt is the time of the last.
	Repeats   int
	CheckedAt time.Time

	GeneralLedger, NetInTransit, Difference money.Amount
	Figure                                  Figure
	// Gross is the size of the unbooked discrepancies without their signs, so that
	// two which cancel out are still seen.
	Gross             money.Amount
	OpenDiscrepancies int
	// VerifiedFrom is the day from which the next run checks transactions against
	// entries against balances. It is zero until a run has done so.
	VerifiedFrom calendar.Day

	Items []Item
	// Repairs say what it put right by itself.
	Repairs []phrase.Message
}

// Besides after each import and pull, a bank account is reconciled this often.
const (
	RunEvery = time.Hour
	// RunTroubledEvery holds while it has an open discrepancy, whose cause may have gone.
	RunTroubledEvery = 5 * time.Minute
)

// MaxItems is how many items of a group a run keeps. The rest are kept as their sum.
const MaxItems = 2000

// NewRun states the books, the open discrepancies and the receipts still expected.
func NewRun(books Books, open []discrepancy.Discrepancy, expected []Item, zone *time.Location) Run {
	run := Run{
		GeneralLedger: books.GeneralLedger, Figure: books.Figure, NetInTransit: sum(books.Transit), Difference: books.Difference(),
		OpenDiscrepancies: len(open),
	}
	items := slices.Concat(books.Transit, expected)
	for _, d := range open {
		item := Item{Group: BankHasLess, Day: calendar.Of(d.OpenedAt, zone), Amount: d.Unbooked, What: phrase.Say(d.Kind.Label()), Discrepancy: d.ID}
		if d.Unbooked < 0 {
			item.Group = BankHasMore
		}
		if d.Unbooked != 0 {
			items, run.Gross = append(items, item), run.Gross+d.Unbooked.Abs()
		} else if amount, later := books.unbooked[d.Line]; later {
			item.Group, item.Amount, item.Line = LaterUnbooked, amount, d.Line
			items = append(items, item)
		}
	}
	all := Run{Items: items}
	for _, group := range slices.Concat(TransitGroups, DifferenceGroups, OutsideGroups) {
		items := all.In(group)
		if len(items) > MaxItems {
			rest := items[MaxItems:]
			items = append(items[:MaxItems:MaxItems], Item{Group: group, Amount: sum(rest), What: phrase.Say("and {0} more", len(rest))})
		}
		run.Items = append(run.Items, items...)
	}
	return run
}

// In returns the items of a group.
func (r Run) In(group Group) (items []Item) {
	for _, item := range r.Items {
		if item.Group == group {
			items = append(items, item)
		}
	}
	return items
}

// Total returns the sum of a group.
func (r Run) Total(group Group) money.Amount { return sum(r.In(group)) }

// SameAs reports whether the run, items aside, says nothing that the other did not.
func (r Run) SameAs(other Run) bool {
	return len(r.Repairs) == 0 && r.Day == other.Day && r.GeneralLedger == other.GeneralLedger && r.Difference == other.Difference &&
		r.Figure.Balance == other.Figure.Balance && r.Figure.Day == other.Figure.Day && r.OpenDiscrepancies == other.OpenDiscrepancies
}

// Clean reports whether there is nothing to explain.
func (r Run) Clean() bool { return r.Difference == 0 && r.OpenDiscrepancies == 0 }

func sum(items []Item) (total money.Amount) {
	for _, item := range items {
		total += item.Amount
	}
	return total
}
