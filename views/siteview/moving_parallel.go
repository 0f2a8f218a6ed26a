package siteview

import (
	"strings"

	"bursar/domain/access"
	"bursar/domain/site"
	"bursar/views/ui"
)

// BackToParallel leads to the parallel run.
var BackToParallel = ui.Action{Label: "Parallel run", Href: "/moving"}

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

// wingStandings lists where each wing stands.
var wingStandings = ui.Table[site.WingStanding]{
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
