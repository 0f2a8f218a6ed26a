package payoutpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/payoutview"
	"bursar/views/ui"
)

func listFiles(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	waiting, err := payoutdb.ListExportable(ctx, tx)
	if err != nil {
		return nil, err
	}
	var only payoutview.FileFilter
	return page.List[payout.FileSummary]{
		Heading: ui.Heading{Title: "Payout files", Lead: phrase.Say("Batches of payouts for banks that take a file through their portal.")},
		Above:   templ.Join(db.Map(waiting, payoutview.OfferExport)...),
		Filters: ui.Fields{ui.SelectField("show", "State", &only, ui.Options(payoutview.Unsettled))},
		Table:   payoutview.Files,
		Fetch: func(after page.Cursor, limit int) ([]payout.FileSummary, error) {
			return payoutdb.Files(ctx, tx, only == payoutview.Unsettled, after.Int(), limit)
		},
		Cursor: func(file payout.FileSummary) page.Cursor { return page.IntCursor(file.No) },
	}.Show(ctx, tx, r)
}
