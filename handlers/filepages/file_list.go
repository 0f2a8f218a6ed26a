package filepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/filedb"
	"bursar/domain/access"
	"bursar/domain/payoutfile"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/fileview"
	"bursar/views/ui"
)

type progress string

const unsettled progress = "unsettled"

func (progress) Label() phrase.Text { return "Not yet settled" }

func list(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	waiting, err := filedb.ListWaiting(ctx, tx)
	if err != nil {
		return nil, err
	}
	var only progress
	return page.List[payoutfile.Summary]{
		Heading: ui.Heading{Title: "Payout files", Lead: phrase.Say("Batches of payouts for banks that take a file through their portal.")},
		Above:   templ.Join(db.Map(waiting, offer)...),
		Filters: ui.Fields{ui.SelectField("show", "State", &only, ui.Options(unsettled))},
		Table:   fileview.Files,
		Fetch: func(after page.Cursor, limit int) ([]payoutfile.Summary, error) {
			return filedb.List(ctx, tx, only == unsettled, after.Int(), limit)
		},
		Cursor: func(file payoutfile.Summary) page.Cursor { return page.IntCursor(file.No) },
	}.Show(ctx, tx, r)
}

func offer(bank filedb.Waiting) templ.Component {
	notice := ui.Say(ui.Info, "Ready to export from {0} {1}: {2|payout|payouts}, {3} in all.", bank.Bank, bank.Number, bank.Count, bank.Total)
	notice.Link = ui.Action{Label: "Check and export", Href: exportPath(bank.Number), Needs: access.PayOut}
	return notice
}
