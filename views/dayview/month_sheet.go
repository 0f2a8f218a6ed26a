package dayview

import (
	"encoding/hex"
	"slices"

	"bursar/domain/day"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/views/ui"
)

// wingSums is two tables, since one would not fit across A4.
func wingSums(sums []day.WingSum) []ui.Section {
	brought := slices.ContainsFunc(sums, func(w day.WingSum) bool { return w.Brought != 0 })
	total := func(label phrase.Text, amount money.Amount) ui.Fact { return ui.Money(label, amount).Total() }
	flows := ui.Table[day.WingSum]{Title: "Prisoners’ money by wing", Empty: "Nothing was held or posted.", Columns: func(w day.WingSum) []ui.Fact {
		facts := []ui.Fact{ui.Message("Wing", w.Title()), total("Opening balance", w.Opening)}
		if brought {
			facts = append(facts, total("From earlier books", w.Brought))
		}
		return append(facts,
			total("Moved between wings", w.Moved), total("Money in", w.In), total("Money out", w.Out), total("Closing balance", w.Closing.Book))
	}}
	held := ui.Table[day.WingSum]{Title: "Closing balances by wing", Empty: flows.Empty, Columns: func(w day.WingSum) []ui.Fact {
		return []ui.Fact{
			ui.Message("Wing", w.Title()), total("Personal", w.Closing.Personal), total("Labour", w.Closing.Labour), total("Frozen", w.Closing.Frozen),
			total("Book balance", w.Closing.Book), total("In transit", w.Closing.InTransit),
		}
	}}
	return []ui.Section{
		{Title: flows.Title, Grid: flows.Of(sums), Text: phrase.Say("Each prisoner counts in the wing of the month’s last day.")},
		{Title: held.Title, Grid: held.Of(sums)},
	}
}

// termPapers are the sheet, with the given sections after its trial balance, and its two summaries.
func termPapers(s day.Summary, notice ui.Notice, facts []ui.Fact, more ...ui.Section) []ui.Document {
	title := phrase.Text("Month-end sheet")
	if s.Span == day.Year {
		title = "Year-end sheet"
	}
	paper := func(title phrase.Text, sections ...ui.Section) ui.Document {
		if !notice.Title.IsZero() {
			sections = slices.Insert(sections, 0, ui.Section{Notice: notice})
		}
		return ui.Document{Letterhead: ui.Letterhead{Title: phrase.Say(title), Facts: facts, Signatures: accountants}, Sections: sections}
	}
	trial, lines := headsAsSigned(s.Trial(), s.Lines, !s.CashInBank)
	return []ui.Document{
		paper(title, slices.Insert(more, 0, ui.Section{Title: trialRows.Title, Grid: trialRows.Of(trial)})...),
		paper("Summary by wing", wingSums(s.Wings)...),
		paper("Summary by kind", ui.Section{Grid: journalLines(lines)}),
	}
}

// TermDraft is the papers of a month or year that is not closed.
func TermDraft(currency string, s day.Summary) []ui.Document {
	notice := ui.Say(ui.Warn, "A draft, of what is closed up to {0}.", s.Through)
	if s.Through == 0 {
		notice = ui.Say(ui.Warn, "A draft: none of this period is closed yet.")
	}
	return termPapers(s, notice, []ui.Fact{ui.Code("Period covered", s.String()), ui.Code("Currency", currency)})
}

// TermSheet is the papers of a closed month or year. They show nothing that was not signed.
func TermSheet(currency string, s day.SignedTerm) []ui.Document {
	var notice ui.Notice
	if s.Broken {
		notice = ui.Say(ui.Bad, "The sheet of {0} does not fit its signature: it was changed outside Bursar.", s.Term)
	}
	var signing []ui.Fact
	for _, warning := range s.Warnings {
		signing = append(signing, ui.Message("Signed in spite of", warning))
	}
	signing = append(signing, ui.Text("Note on the close", s.Note), ui.Text("This sheet’s hash", hex.EncodeToString(s.Hash)),
		ui.Text("The previous sheet’s hash", hex.EncodeToString(s.Previous)), ui.Text("Hash of the last sheet that it sums", hex.EncodeToString(s.RestsOn)))

	return termPapers(s.Summary, notice,
		[]ui.Fact{
			ui.Code("Period covered", s.String()), ui.Code("Currency", currency),
			ui.Text("Prepared by", s.Maker.Name), ui.Time("Requested at", s.Maker.At), ui.Text("Checked by", s.Reviewer.Name), ui.Time("Books closed at", s.Reviewer.At),
		},
		append(unchecked(s.Standing),
			ui.Section{Title: banks.Title, Grid: banks.Of(s.Banks), Text: phrase.Say("As at the end of {0}. What the books or the bank took up only later is in transit.", s.Last())},
			ui.Section{Title: carried.Title, Grid: carried.Of(s.Carried)}, ui.Section{Facts: signing})...)
}
