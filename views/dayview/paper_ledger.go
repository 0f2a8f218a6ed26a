package dayview

import (
	"cmp"
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/views/ui"
)

// PaperCover is what every paper of a period says of itself.
type PaperCover struct {
	day.Period
	Currency      string
	ClosedThrough calendar.Day
}

func (c PaperCover) facts(first ...ui.Fact) []ui.Fact {
	standing := phrase.Text("Final: its days are closed")
	if c.To > c.ClosedThrough {
		standing = "Provisional: not all its days are closed"
	}
	return append(first,
		ui.Message("Period covered", phrase.Say("{0} to {1}", c.From, c.To)), ui.Code("Currency", c.Currency), ui.Label("These figures are", standing))
}

var accountants = []phrase.Text{"Prepared by", "Checked by", "Head of finance"}

// trialRows is the table of a trial balance.
var trialRows = ui.Table[ledger.TrialRow]{
	Title: "Trial balance",
	Empty: "Nothing was held or posted.",
	Columns: func(r ledger.TrialRow) []ui.Fact {
		return []ui.Fact{
			ui.Label("Ledger head", r.Head.Label()),
			ui.Money("Opening debit", max(r.Opening, 0)).BlankZero().Total(), ui.Money("Opening credit", max(-r.Opening, 0)).BlankZero().Total(),
			ui.Money("Debits", r.Debit).BlankZero().Total(), ui.Money("Credits", r.Credit).BlankZero().Total(),
			ui.Money("Closing debit", max(r.Closing, 0)).BlankZero().Total(), ui.Money("Closing credit", max(-r.Closing, 0)).BlankZero().Total(),
		}
	},
}

// TrialBalance is the trial balance, with its verdict.
func TrialBalance(cover PaperCover, trial ledger.TrialBalance) ui.Document {
	var sections []ui.Section
	for _, fault := range trial.Faults() {
		sections = append(sections, ui.Section{Notice: ui.Notice{Tone: ui.Bad, Title: phrase.Say("The books do not balance."), Detail: fault}})
	}
	table := ui.Section{Grid: trialRows.Of(trial)}
	if len(sections) == 0 {
		table.Text = phrase.Say("The books balance: debits equal credits, and the entries lead from each opening balance to its closing balance.")
	}
	return ui.Document{
		Letterhead: ui.Letterhead{Title: phrase.Say("Trial balance"), Facts: cover.facts(), Signatures: accountants},
		Sections:   append(sections, table),
	}
}

// journalLines is debits and credits by kind of business, the everyday kinds and the debits first.
func journalLines(lines []ledger.JournalLine) ui.Grid {
	return ui.Table[ledger.JournalLine]{
		Title: "Journal totals",
		Empty: "Nothing was posted.",
		Columns: func(l ledger.JournalLine) []ui.Fact {
			return []ui.Fact{
				ui.Label("Kind of business", l.Kind.Label()), ui.Label("Ledger head", l.Head.Label()),
				ui.Money("Debits", l.Debit).BlankZero().Total(), ui.Money("Credits", l.Credit).BlankZero().Total(),
			}
		},
	}.Of(slices.SortedStableFunc(slices.Values(lines), func(a, b ledger.JournalLine) int {
		return cmp.Or(slices.Index(ledger.Kinds, a.Kind)-slices.Index(ledger.Kinds, b.Kind), cmp.Compare(b.Debit-b.Credit, a.Debit-a.Credit))
	}))
}

// Journal is a period's totals, for the accountant to enter in the institution's own books.
func Journal(cover PaperCover, lines []ledger.JournalLine) ui.Document {
	heads := ui.Table[ledger.TrialRow]{Title: "By ledger head", Empty: "Nothing was posted.", Columns: func(r ledger.TrialRow) []ui.Fact {
		return []ui.Fact{ui.Label("Ledger head", r.Head.Label()), ui.Money("Debits", r.Debit).BlankZero().Total(), ui.Money("Credits", r.Credit).BlankZero().Total()}
	}}
	return ui.Document{
		Letterhead: ui.Letterhead{Title: phrase.Say("Journal totals"), Facts: cover.facts(), Signatures: accountants},
		Sections: []ui.Section{
			{Title: "By kind of business", Grid: journalLines(lines)},
			{Title: heads.Title, Grid: heads.Of(ledger.NewTrialBalance(nil, lines, nil))},
		},
	}
}
