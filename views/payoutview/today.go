package payoutview

import (
	"bursar/domain/access"
	"bursar/domain/money"
	"bursar/domain/monitor"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/views/ui"
)

// AddPayoutsToToday adds the payouts that need a person, and those that are late, to the home page.
func AddPayoutsToToday(work *ui.Work, reader access.Actor, troubles payout.Troubles, late int, lateAmount money.Amount) {
	work.Shortcuts = append(work.Shortcuts, New(""))
	work.Await(reader, access.PayOut,
		ui.Task{What: phrase.Say("Payouts that Bursar could not settle"), Count: troubles.Dead, Amount: troubles.DeadAmount, Href: monitor.DashboardPath},
		ui.Task{What: phrase.Say("Payouts stopped as possible duplicates, or for a debt"), Count: troubles.Suspect, Amount: troubles.SuspectAmount, Href: "/payouts/stuck"})
	work.Late = append(work.Late, ui.Task{What: phrase.Say("Payouts in transit for over a day"), Count: late, Amount: lateAmount, Href: "/payouts"})
}

// AddFilesToToday adds what is ready to export, and the unsettled files, to the home page.
func AddFilesToToday(work *ui.Work, exportable []payout.Exportable, unsettled []payout.FileSummary) {
	ready := ui.Task{What: phrase.Say("Approved payouts to export for the bank"), Href: FilesPath}
	for _, bank := range exportable {
		ready.Count, ready.Amount = ready.Count+bank.Count, ready.Amount+bank.Total
	}
	var (
		list         = ui.Href(FilesPath, "show", string(Unsettled))
		undownloaded = ui.Task{What: phrase.Say("Payout files that nobody has downloaded"), Href: list}
		withBank     = ui.Task{What: phrase.Say("Payout files that await the bank’s result"), Href: list}
		late         = ui.Task{What: phrase.Say("Payout files with no result in time"), Href: list}
	)
	for _, file := range unsettled {
		task := &withBank
		if file.Unknown > 0 {
			task = &late
		} else if file.Downloads == 0 {
			task = &undownloaded
		}
		task.Count, task.Amount = task.Count+1, task.Amount+file.InTransit
	}
	work.Awaiting, work.Late = append(work.Awaiting, ready, undownloaded, withBank), append(work.Late, late)
}
