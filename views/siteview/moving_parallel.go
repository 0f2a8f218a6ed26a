package siteview

import (
	"strings"

	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/site"
	"bursar/views/ui"
)

// BackToParallel leads to the parallel run.
var BackToParallel = ui.Action{Label: "Parallel run", Href: "/moving"}

// ComparisonPath is the address of a comparison, or of something below it.
func ComparisonPath(c site.Comparison, below ...any) string {
	return ui.Path(ui.Path("/moving/comparisons", c.ID), below...)
}

// ParallelBanner says on every page whose payouts Bursar does not send.
func ParallelBanner(plan site.ParallelPlan) ui.Notice {
	wings := strings.Join(plan.Exceptions, ", ")
	notice := ui.Say(ui.Info, "Parallel run: the old system pays for {0}. Bursar books their payouts and does not send them.", wings)
	if plan.Old && wings == "" {
		notice = ui.Say(ui.Info, "Parallel run: the old system makes all payments. Bursar books payouts and does not send them.")
	} else if plan.Old {
		notice = ui.Say(ui.Info, "Parallel run: Bursar pays only for {0}. All other payouts are booked and not sent.", wings)
	}
	notice.Link = ui.Action{Label: BackToParallel.Label, Href: BackToParallel.Href, Needs: access.ReadBooks}
	return notice
}

// WingStandings lists where each wing stands.
var WingStandings = ui.Table[site.WingStanding]{
	Title: "Who pays for each wing",
	Columns: func(w site.WingStanding) []ui.Fact {
		tone := ui.Good
		if w.System == site.OldSystem {
			tone = ui.Info
		}
		differences := ui.Count("Latest differences", w.Differences).Flag(w.Differences > 0, ui.Warn)
		if !w.Compared {
			differences = differences.BlankZero()
		}
		return []ui.Fact{
			ui.Message("Wing", w.Title()), ui.State("Payouts are made by", w.System.Label(), tone), ui.Count("Prisoners", w.Prisoners), differences,
			ui.Money("Awaiting the old system", w.AwaitedAmount).BlankZero(), ui.Count("Bursar’s open payouts", w.Unsent+w.WithBank).BlankZero(),
		}
	},
}

// ComparisonFigures sum a comparison up.
func ComparisonFigures(c site.Comparison) []ui.Fact {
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
		facts := append([]ui.Fact{ui.Day("Balances at the end of", c.Day).Link(ComparisonPath(c)).Note(phrase.Literal(c.FileName))}, ComparisonFigures(c)...)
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
