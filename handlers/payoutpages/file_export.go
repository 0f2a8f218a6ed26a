package payoutpages

import (
	"context"
	"errors"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/domain/fault"
	"bursar/domain/ref"
	"bursar/handlers/page"
	"bursar/views/payoutview"
	"bursar/views/ui"
)

// exportFile is its own summary: it shows the payouts, and exports those or nothing.
func exportFile(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	from, err := ledgerdb.BankAccountByNumber(ctx, tx, r.Param("number"))
	if err != nil {
		return page.Form{}, err
	}
	queue, id, err := payoutdb.ExportQueue(ctx, tx, from)
	if err != nil {
		return page.Form{}, err
	}
	if len(queue.Payouts) == 0 {
		return page.Form{}, fault.Conflict("nothing_ready", "No approved payout of this bank account is left to export. Someone may just have exported them.")
	}
	seen := id.String()
	return page.Form{
		Heading: ui.Heading{Title: "Export a payout file", Back: payoutview.BackToFiles},
		Above:   payoutview.FileQueue(queue),
		Fields:  ui.Fields{ui.HiddenField("seen", &seen)},
		Submit:  "Export these payouts",
		Run: func(string) (page.Done, error) {
			shown, _ := ref.Parse(seen) // a malformed one is zero, which no queue has
			file, err := payoutdb.ExportFile(ctx, tx, from.ID, shown)
			switch {
			case errors.Is(err, payoutdb.ErrQueueChanged):
				// Shown again as a refusal, the form would keep the id that is out of date.
				return page.Done{To: payoutview.ExportPath(from.Number), Notice: ui.Notice{Tone: ui.Warn, Title: payoutdb.ErrQueueChanged.Message}}, nil
			case err != nil:
				return page.Done{}, err
			case file.Count < len(queue.Payouts):
				left := ui.Say(ui.Bad, "Only {0} of the {1} payouts were exported. The books refused the others.", file.Count, len(queue.Payouts))
				return page.Done{To: payoutview.FilesPath, Notice: left}.Link("See the stuck payouts", "/payouts/stuck"), nil
			}
			return page.Success(payoutview.FilePath(file.ID), "Exported {0}: {1|payout|payouts}, {2} in all.", file.Number(), file.Count, file.Total), nil
		},
	}, nil
}
