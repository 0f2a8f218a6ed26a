package reconcileview

import (
	"cmp"

	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
	"bursar/views/ui"
)

// LinePath is the address of a line's page.
func LinePath(id int64) string { return ui.Path("/statement-lines", id) }

// lineStatus is the badge of how a line was explained.
func lineStatus(status statement.Status) ui.Fact {
	tone := ui.Good
	switch status {
	case statement.Unexplained:
		tone = ui.Bad
	case statement.Held, statement.InSuspense:
		tone = ui.Warn
	case statement.BeforeOpening, statement.NoMoney, statement.Duplicate, statement.Withdrawn:
		tone = ui.Plain
	default:
	}
	return ui.State("Explained as", status.Label(), tone)
}

// Lines is the table of stored lines. Those of a preview do not exist yet, so they
// have no links.
func Lines(linked bool) ui.Table[reconcile.LineOutcome] {
	return ui.Table[reconcile.LineOutcome]{
		Title: "Statement lines", Empty: "No line matches. Import a statement, or try fewer filters.",
		Columns: func(o reconcile.LineOutcome) []ui.Fact {
			day := ui.Day("Booking date", o.BookedOn).Flag(o.Broken, ui.Bad)
			if linked {
				day = day.Link(LinePath(o.ID))
			}
			status := lineStatus(o.Status)
			if o.Status == statement.InSuspense {
				status = status.Note(o.Reason)
			}
			return []ui.Fact{
				day, ui.Code("Time of day", o.Time.String()).ExportOnly(), ui.Code("Bank account", o.BankNumber).ExportOnly(),
				ui.Code("Bank serial", cmp.Or(o.Serial, o.Fingerprint)).ExportOnly(),
				party(o.Line), ui.Code("Other party’s account", o.Account).ExportOnly(), ui.Text("Memo", o.Memo), status, prisoner(o),
				ui.Money("Money in", max(o.Amount, 0)).BlankZero().Total(), ui.Money("Money out", max(-o.Amount, 0)).BlankZero().Total(),
			}
		},
	}
}

func party(line statement.Line) ui.Fact {
	return ui.Text("Other party’s name", line.Name).Note(phrase.Literal(line.Account))
}

func prisoner(o reconcile.LineOutcome) ui.Fact {
	if o.Number == "" {
		return ui.Text("Prisoner", "")
	}
	return ui.Code("Prisoner", o.Number).Link(ui.Path("/accounts", o.Number)).Note(phrase.Literal(o.Holder))
}

func optionalMoney(label phrase.Text, amount *money.Amount) ui.Fact {
	if amount == nil {
		return ui.Text(label, "")
	}
	return ui.Money(label, *amount)
}

// reported is everything that the bank said of a line.
func reported(line statement.Line) []ui.Fact {
	return []ui.Fact{
		ui.Money("Amount", line.Amount).Strong(), ui.Day("Booking date", line.BookedOn), ui.Code("Time of day", line.Time.String()),
		ui.Code("Bank serial", line.Serial), ui.Text("Other party’s name", line.Name), ui.Code("Other party’s account", line.Account),
		ui.Code("Bank sub-account", line.SubAccount), ui.Text("Memo", line.Memo), ui.Text("Payer’s reference", line.Reference),
		optionalMoney("Running balance", line.Balance), ui.Label("Reversal mark", "Marked as a return by the bank").If(line.Reversal),
	}
}

// sightings is the table of where a line was seen.
var sightings = ui.Table[statement.Seen]{
	Title: "Where it was seen", Empty: "Its sightings went to the line that it duplicates.",
	Columns: func(s statement.Seen) []ui.Fact {
		where := ui.Label("Seen in", s.Source.Label())
		if s.File != 0 {
			where = ui.Text("Seen in", s.FileName).Link(FilePath(s.File)).Note(phrase.Say("Row {0}", s.Row))
		}
		return []ui.Fact{
			where, ui.Time("Seen at", s.At), ui.Day("Booking date", s.BookedOn).Note(phrase.Literal(s.Time.String())),
			ui.Code("Bank serial", s.Serial), party(s.Line), ui.Text("Memo", s.Memo), optionalMoney("Running balance", s.Balance),
		}
	},
}

// Pair is a held line beside the line that it may be.
type Pair struct{ Held, Twin reconcile.LineOutcome }

// Pairs is the table of possible duplicates.
func Pairs(tick func(Pair) string) ui.Table[Pair] {
	return ui.Table[Pair]{
		Title: "Possible duplicates", Empty: "No line is held. One appears here when Bursar cannot tell whether it is new.", Tick: tick,
		Columns: func(p Pair) []ui.Fact {
			return []ui.Fact{
				brief("Held line", p.Held.Stored), brief("Line that we already have", p.Twin.Stored),
				lineStatus(p.Twin.Status).Named(phrase.Say("That line is explained as")).Note(phrase.Literal(statement.JoinMemo(p.Twin.Number, p.Twin.Holder))), ui.Money("Amount", p.Held.Amount).Total(),
			}
		},
	}
}

func brief(label phrase.Text, line statement.Stored) ui.Fact {
	detail := phrase.Literal(statement.JoinMemo(cmp.Or(line.Serial, line.Fingerprint), line.Account, line.Memo))
	if line.Balance != nil {
		detail = phrase.Say("{0} (balance {1})", detail, *line.Balance)
	}
	return ui.Text(label, statement.JoinMemo(line.BookedOn.String(), line.Time.String(), line.Name)).Link(LinePath(line.ID)).Note(detail)
}
