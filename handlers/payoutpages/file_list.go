package payoutpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/payoutview"
	"bursar/views/ui"
)

type progress string

const unsettled progress = "unsettled"

func (progress) Label() phrase.Text { return "Not yet settled" }

func list(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	waiting, err := payoutdb.ListExportable(ctx, tx)
	if err != nil {
		return nil, err
	}
	var only progress
	return page.List[payout.FileSummary]{
		Heading: ui.Heading{Title: "Payout files", Lead: phrase.Say("Batches of payouts for banks that take a file through their portal.")},
		Above:   templ.Join(db.Map(waiting, offer)...),
		Filters: ui.Fields{ui.SelectField("show", "State", &only, ui.Options(unsettled))},
		Table:   payoutview.Files,
		Fetch: func(after page.Cursor, limit int) ([]payout.FileSummary, error) {
			return payoutdb.Files(ctx, tx, only == unsettled, after.Int(), limit)
		},
		Cursor: func(file payout.FileSummary) page.Cursor { return page.IntCursor(file.No) },
	}.Show(ctx, tx, r)
}

func offer(bank payout.Exportable) templ.Component {
	notice := ui.Say(ui.Info, "Ready to export from {0} {1}: {2|payout|payouts}, {3} in all.", bank.Bank, bank.Number, bank.Count, bank.Total)
	notice.Link = ui.Action{Label: "Check and export", Href: exportPath(bank.Number), Needs: access.PayOut}
	return notice
}
