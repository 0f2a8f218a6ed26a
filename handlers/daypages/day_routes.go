package daypages

import (
	"context"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/ui"
)

// registerDays adds the routes, and the days' part of the home page.
func registerDays(router *page.Router) {
	router.Get("/days", access.ReadBooks, listDays)
	router.Form("/days/close", access.CloseDay, closeDays)
	router.Get("/days/:day", access.ReadBooks, showSheet)
	router.Get("/days/:day/balances", access.ReadBooks, listBalances)
	router.Today(access.ReadBooks, addToToday)
}

var backToDays = ui.Action{Label: "Accounting days", Href: "/days"}

func addToToday(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	if tx.Actor.Role == access.Bureau {
		return nil // its page has a column for the days
	}
	due, err := daydb.Due(ctx, tx)
	if err != nil {
		return err
	}
	pending, err := daydb.Pending(ctx, tx)
	if err != nil {
		return err
	}
	task := ui.Task{What: phrase.Say("Days that have ended and are not closed"), Count: due.Count(), Href: "/days"}
	switch {
	case due.Late():
		work.Late = append(work.Late, task)
	case len(pending) == 0:
		work.Await(tx.Actor, access.CloseDay, task)
	}
	return nil
}
