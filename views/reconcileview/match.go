package reconcileview

import (
	"strconv"
	"strings"

	"bursar/domain/access"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
	"bursar/domain/statement"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

// The pages on which people say what lines are.
const (
	MatchPath   = "/match"
	UndoPath    = "/match/undo"
	EarlierPath = "/statements/earlier"
)

// RecordName is the name under which a link to the match page gives a record's key.
const RecordName = "record"

func onLine(label phrase.Text, path string, line int64) ui.Action {
	return ui.Action{Label: label, Href: ui.Href(path, ui.TickName, strconv.FormatInt(line, 10)), Needs: access.Reconcile}
}

// MatchLine leads to the match page with the line ticked. It is hidden for one that cannot be matched.
func MatchLine(line statement.Stored) ui.Action {
	action := onLine("Match the line", MatchPath, line.ID)
	if line.Status.Booked() {
		action.Label = "Match again"
	}
	action.Hidden = line.ID == 0 || line.Broken || !line.Status.Waits() && !line.Status.Booked()
	return action
}

// MatchRecord leads, where offered, to the match page with a payout or an expected receipt ticked.
func MatchRecord(kind match.Kind, id ref.ID, offered bool) ui.Action {
	return ui.Action{Label: "Find its line", Href: ui.Href(MatchPath, RecordName, match.RecordKey(kind, id)), Needs: access.Reconcile, Hidden: !offered}
}

func weight(clue match.Clue) ui.Fact {
	switch clue.Weight() {
	case match.Against:
		return ui.State("", "Speaks against", ui.Bad)
	case match.Holds:
		return ui.State("", "Holds back", ui.Warn)
	case match.Identifies:
		return ui.State("", "Identifies", ui.Good)
	default:
		return ui.State("", "Speaks for", ui.Good)
	}
}

func record(c match.Candidate) ui.Fact {
	what := ui.Message("Record", c.What).Note(phrase.Literal(c.Party))
	switch {
	case c.Line != 0:
		return what.Link(LinePath(c.Line))
	case !c.Receipt.IsZero():
		return what.Link(ui.Path("/receipts", c.Receipt))
	case !c.Transaction.IsZero():
		return what.Link(prisonerview.TransactionPath(c.Transaction))
	case c.Prisoner() != "":
		return what.Link(ui.Path("/accounts", c.Prisoner()))
	default:
		return what
	}
}

// Matchable is a line on the match page.
type Matchable struct {
	reconcile.LineOutcome
	// Open is the money to be explained.
	Open money.Amount
}

// LineTick names a line, as it was seen, in a form.
func LineTick(line statement.Stored) string {
	return strconv.FormatInt(line.ID, 10) + "." + match.See(line).Version
}

// ParseLineTick reads a Tick, or a line's number alone.
func ParseLineTick(tick string) match.Seen {
	number, version, _ := strings.Cut(tick, ".")
	id, _ := strconv.ParseInt(number, 10, 64) // zero names no line
	return match.Seen{ID: id, Version: version}
}

// MatchableLines is the table of the lines to tick.
var MatchableLines = ui.Table[Matchable]{
	Title: "Statement lines", Empty: "No line fits. Search for another, or import a statement.",
	Tick:  func(l Matchable) string { return LineTick(l.Stored) },
	Worth: func(l Matchable) money.Amount { return l.Open },
	Columns: func(l Matchable) []ui.Fact {
		return []ui.Fact{
			ui.Day("Booking date", l.BookedOn).Link(LinePath(l.ID)), party(l.Line), ui.Text("Memo", l.Memo),
			lineStatus(l.Status).Note(phrase.Literal(statement.JoinMemo(l.Number, l.Holder))), ui.Money("Amount", l.Open),
		}
	},
}

// MatchableRecords is the table of what the ticked lines could be. An account has no amount of its own.
var MatchableRecords = ui.Table[match.Candidate]{
	Title: "Our records", Empty: "No record fits. Search for another, or name an account below.",
	Tick: func(c match.Candidate) string { return c.Key },
	Worth: func(c match.Candidate) money.Amount {
		if c.IsAccount() {
			return 0
		}
		return c.Amount
	},
	Columns: func(c match.Candidate) []ui.Fact {
		amount := ui.Money("Amount", c.Amount)
		if c.IsAccount() {
			amount = ui.Money("Amount", 0).BlankZero().Note(phrase.Say("Takes the difference"))
		}
		return []ui.Fact{record(c), ui.Day("Day", c.Day), ui.Custom("Clues", clueList(c.Clues)), amount}
	},
}

// DoubtedLine is a line that an earlier release booked on too little evidence.
type DoubtedLine struct {
	reconcile.LineOutcome
	match.Doubt
}

// EarlierBookings is the table of such lines.
func EarlierBookings(tickable bool) ui.Table[DoubtedLine] {
	table := ui.Table[DoubtedLine]{
		Title: "Earlier bookings to check", Empty: "No earlier booking is left to check.",
		Columns: func(d DoubtedLine) []ui.Fact {
			return []ui.Fact{
				ui.Day("Booking date", d.BookedOn).Link(LinePath(d.ID)), party(d.Line), ui.Text("Memo", d.Memo),
				lineStatus(d.Status).Note(phrase.Literal(statement.JoinMemo(d.Number, d.Holder))), ui.Code("Prisoner", d.Number).ExportOnly(),
				ui.Message("The doubt", d.Doubt.Why), ui.Message("It seems to be", d.Instead), ui.Money("Amount", d.Amount),
				ui.Custom("", MatchLine(d.Stored)).If(tickable),
			}
		},
	}
	if tickable {
		table.Tick = func(d DoubtedLine) string { return strconv.FormatInt(d.ID, 10) }
	}
	return table
}
