package siteview

import (
	"github.com/a-h/templ"

	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/site"
	"bursar/views/ui"
)

// ComparisonPath is the address of a comparison, or of something below it.
func ComparisonPath(c site.Comparison, below ...any) string {
	return ui.Path(ui.Path("/moving/comparisons", c.ID), below...)
}

// Comparison is the page of one comparison, with the adjustments that would make Bursar agree.
type Comparison struct {
	site.Comparison
	Repairs prisoner.LineSum
	// NoRepairs is why none can be made from it.
	NoRepairs phrase.Message
}

// Heading offers the adjustments, if there are any.
func (c Comparison) Heading() ui.Heading {
	lead := phrase.Literal(c.FileName)
	if c.Skipped > 0 {
		lead = phrase.Say("{0}. Left out, as Bursar runs their wings: {1|row|rows}.", c.FileName, c.Skipped)
	}
	return ui.Heading{
		Name: phrase.Say("Comparison of {0}", c.Day), Lead: lead, Back: BackToParallel,
		Actions: []ui.Action{
			{Label: "Download as adjustments", Href: ComparisonPath(c.Comparison, "adjustments"), Hidden: c.Repairs.Count == 0},
			{Label: "Draft an adjustment batch", Href: ComparisonPath(c.Comparison, "repair"), Needs: access.PostBatches, Hidden: c.Repairs.Count == 0},
		},
	}
}

// Summary stands above the differences.
func (c Comparison) Summary() templ.Component {
	figures := ui.Stats(comparisonFigures(c.Comparison)...)
	switch {
	case !c.NoRepairs.IsZero():
		return templ.Join(figures, ui.Notice{Tone: ui.Info, Title: c.NoRepairs})
	case c.Repairs.Count > 0:
		return templ.Join(figures, ui.Say(ui.Warn,
			"Find the cause first: book what was missed as what it is. Adjustments cover only the balances that differ, and have the control figures {0}.", c.Repairs.Say()))
	default:
		return figures
	}
}

// comparisonFigures sum a comparison up.
func comparisonFigures(c site.Comparison) []ui.Fact {
	return []ui.Fact{
		ui.Count("Prisoners compared", c.Compared), ui.Count("Prisoners who differ", c.Differing).Flag(c.Differing > 0, ui.Warn),
		ui.Money("In the old system", c.Theirs), ui.Money("In Bursar", c.Ours), ui.Money("Difference", c.Theirs-c.Ours),
	}
}

// Comparisons is the history of days.
var Comparisons = ui.Table[site.Comparison]{
	Title: "Comparisons",
	Empty: "No export of the old system has been compared yet.",
	Columns: func(c site.Comparison) []ui.Fact {
		facts := append([]ui.Fact{ui.Day("Balances at the end of", c.Day).Link(ComparisonPath(c)).Note(phrase.Literal(c.FileName))}, comparisonFigures(c)...)
		return append(facts, ui.Who("Compared by", c.Maker), ui.Time("Compared at", c.MadeAt))
	},
}

// Differences lists the prisoners about whom the systems disagree.
var Differences = ui.Table[site.Difference]{
	Title: "Differences from the old system",
	Empty: "No such difference was found.",
	Columns: func(d site.Difference) []ui.Fact {
		number := ui.Code("Prisoner number", d.Number)
		if d.Kind != site.OnlyTheirs {
			number = number.Link(ui.Path("/accounts", d.Number))
		}
		return []ui.Fact{
			number, ui.Text("Name", d.Name), ui.Text("Wing", d.Wing), ui.Label("What differs", d.Kind.Label()).Note(d.Remark),
			ui.Money("In the old system", d.Theirs), ui.Money("In Bursar", d.Ours), ui.Money("Difference", d.Amount()).Total(),
			ui.Money("In transit", d.InTransit).BlankZero(),
		}
	},
}
