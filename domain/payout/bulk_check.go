package payout

import (
	"slices"

	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/charset"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/review"
)

// ListRepeatDays is how far back an equal payout makes a row a repeat. A list may be uploaded again a month late.
const ListRepeatDays = 45

// Payer is what the books know of the prisoner whom a row names.
type Payer struct {
	ledger.Account
	History History
	Saved   []SavedPayee
	Renames []phrase.Message
}

// ListFacts are what rows are checked against.
type ListFacts struct {
	Today calendar.Day
	// Payers are by number, with their holds.
	Payers map[string]Payer
	// PaidBefore means that a list with the same rows was approved, so an equal payout of any age is a repeat.
	PaidBefore bool
	Rules      review.StepRules
	// Sendable refuses what the account's channel could not pay.
	Sendable func(ledger.Account, Terms) error
}

// Check gives its Finding to each row. One that is left out keeps the Finding that it was left out for.
func (rows Rows) Check(facts ListFacts) {
	places := map[string][]phrase.Message{}
	for _, row := range rows {
		if row.LeftOut == "" {
			places[row.Number] = append(places[row.Number], row.Place)
		}
	}
	for i, row := range rows {
		if row.LeftOut == "" {
			rows[i].Finding = facts.find(row, places[row.Number])
		}
	}
}

func (f ListFacts) find(row Row, places []phrase.Message) (found Finding) {
	payer, known := f.Payers[row.Number]
	switch {
	case !row.Unreadable.IsZero():
		found.Problem = row.Unreadable
	case !known:
		found.Problem = phrase.Say("There is no account {0}.", row.Number)
	case charset.Fold(payer.Name) != charset.Fold(row.Name):
		found.Problem = phrase.Say("Account {0} belongs to {1}. Correct the row, or rename the account first.", payer.Number, payer.Name)
	case len(places) > 1:
		found.Problem = phrase.Say("This prisoner is in the list more than once ({0}; {1}).", places[0], places[1])
	case payer.Status != ledger.Active || !payer.Usable():
		found.Problem = phrase.Say("The account cannot spend now.")
	default:
		found.Problem = reasonOf(f.Sendable(payer.Account, row.Terms))
	}
	if !found.Problem.IsZero() {
		return found
	}

	found.Account = payer.ID
	if found.Short = payer.Available() < row.Amount; found.Short {
		found.Problem = phrase.Say("{0} has {1} available, and this needs {2}.", payer.Title(), payer.Available(), row.Amount)
	}
	since := f.Today - ListRepeatDays
	if f.PaidBefore {
		since = 0
	}
	if past, repeats := payer.History.Repeated(row.Terms, since, f.Today); repeats {
		found.Repeats, found.Repeat = past.ID, past.AsRepeat()
	}
	changes := row.Payee.Doubts(payer.Saved)
	if change := payer.History.Change(row.Payee); len(changes) == 0 && !change.IsZero() {
		changes = append(changes, change)
	}
	found.Warnings = slices.Concat(changes, PayerWarnings(payer.Account), payer.Renames)
	found.OwnReview = slices.Contains(f.Rules.For(review.PayoutKind, true, row.Amount), access.WingOfficer)
	return found
}

// Repeated returns the latest payout that the terms may pay again: to the same account number and
// equal since a day, or of any amount in the last few days, as from a corrected list, or of unknown outcome.
func (h History) Repeated(terms Terms, equalSince, today calendar.Day) (Past, bool) {
	for _, past := range h {
		if past.Payee.Account != terms.Payee.Account || past.State.Unpaid() {
			continue
		}
		if past.Amount == terms.Amount && past.Day >= equalSince || past.Day >= today-RepeatDays || past.State == ledger.Timeout {
			return past, true
		}
	}
	return Past{}, false
}

// AsRepeat warns that a new payout may repeat this one.
func (p Past) AsRepeat() phrase.Message {
	return phrase.Say("This account already has a payout of {0} to the same payee, entered on {1}: {2}, “{3}”.", p.Amount, p.Day, p.ID.Short(), p.State)
}

// CheckReady refuses to send to review while a row awaits a decision, or none is left to pay.
func (rows Rows) CheckReady() error {
	if open := rows.In(RowBad, RowRepeat); len(open) > 0 {
		return fault.Invalid("bad_rows", "Nothing is paid until {0|row is|rows are} corrected or left out. {1}", len(open), open[0].Say(open[0].Remarks()[0]))
	}
	if len(rows.In(RowReady)) == 0 {
		return fault.Invalid("empty_list", "No row is left to pay.")
	}
	return nil
}

// CheckApproval refuses rows that are no longer as they were sent to review. A lack of money is
// only that row's outcome, since prisoners go on spending meanwhile.
func (rows Rows) CheckApproval() error {
	for _, row := range rows.In(RowBad, RowRepeat) {
		why := row.Problem
		if row.Short || why.IsZero() {
			if !row.unaccepted() {
				continue
			}
			why = row.Repeat
		}
		return fault.Conflict("stale", "Reject the list, so that this row can be corrected or left out. {0}", row.Say(why))
	}
	return nil
}

// Steps returns the steps that the site asks of any payout to pay, but for those that take a review of their own.
func (rows Rows) Steps(rules review.StepRules) (steps review.Steps) {
	for _, row := range rows.In(RowReady) {
		if !row.OwnReview {
			steps = steps.With(rules.For(review.PayoutKind, true, row.Amount))
		}
	}
	return steps
}

const maxRowWarnings = 20

// Content is what the list's reviewer is shown. The rows themselves are on its page.
func (l List) Content() review.Content {
	ready := l.Rows.In(RowReady)
	content := review.Content{
		Title: phrase.Say("Make {0|payout|payouts}, {1} in all: {2}", len(ready), ready.Total(), l.Title), Link: l.Path(),
		Facts: []phrase.Fact{phrase.Is("Payout list", l.No), phrase.Is("Rows left out", len(l.Rows.In(RowLeftOut)))},
	}
	var (
		largest     Row
		own, warned int
	)
	for _, row := range ready {
		if row.Amount > largest.Amount {
			largest = row
		}
		if row.OwnReview {
			own++
		}
		remarks := row.Remarks()
		if len(remarks) == 0 {
			continue
		}
		if warned++; warned <= maxRowWarnings {
			content.Warnings = append(content.Warnings, row.Say(Sentences(remarks)))
		}
	}
	if warned > maxRowWarnings {
		content.Warnings = append(content.Warnings, phrase.Say("The list’s page has warnings on {0|further row|further rows}.", warned-maxRowWarnings))
	}
	content.Facts = append(content.Facts, phrase.Is("Largest payout", largest.Say(phrase.Say("{0} ({1})", largest.Amount, largest.Payee.Name))))
	if own > 0 {
		content.Facts = append(content.Facts, phrase.Is("Rows that then go to their wings to sign", own))
	}
	return content
}

// Sentences sets messages one after another.
func Sentences(messages []phrase.Message) (all phrase.Message) {
	for i, message := range messages {
		if i > 0 {
			message = phrase.Say("{0} {1}", all, message)
		}
		all = message
	}
	return all
}
