package prisonerpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

// lapseNoticeDays is how long before a hold lapses the home page says so.
const lapseNoticeDays calendar.Day = 14

func listHolds(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	var filter ledgerdb.HoldFilter
	return page.List[ledger.ListedHold]{
		Heading: ui.Heading{Title: "Holds", Lead: phrase.Say("A hold lapses by itself after its last day, unless it is extended. Release reserves are not listed here: see each account.")},
		Filters: ui.Fields{
			ui.SelectField("reason", "Reason", &filter.Reason, ui.Options(ledger.ListedHoldReasons...)),
			ui.DayField("lapses_by", "Lapses by", &filter.LapsesBy),
		},
		Table: prisonerview.AllHolds(tx.Day + lapseNoticeDays),
		Fetch: func(_ page.Cursor, limit int) ([]ledger.ListedHold, error) {
			return ledgerdb.ListHolds(ctx, tx, filter, limit)
		},
	}.Show(ctx, tx, r)
}

// maxLapsing bounds the holds that the home page adds up.
const maxLapsing = 1000

func addLapsingToToday(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	soon := tx.Day + lapseNoticeDays
	holds, err := ledgerdb.ListHolds(ctx, tx, ledgerdb.HoldFilter{LapsesBy: soon}, maxLapsing)
	if err != nil {
		return err
	}
	task := ui.Task{What: phrase.Say("Holds that lapse within {0} days", int(lapseNoticeDays)), Count: len(holds), Href: ui.Href("/holds", "lapses_by", soon.String())}
	for _, hold := range holds {
		task.Amount += hold.Held()
	}
	work.Await(tx.Actor, access.ManageHolds, task)
	return nil
}
