package reconcilepages

import (
	"context"

	"bursar/db"
	"bursar/db/reconciledb"
	"bursar/db/statementdb"
	"bursar/domain/phrase"
	"bursar/domain/statement"
	"bursar/handlers/page"
	"bursar/views/reconcileview"
	"bursar/views/reviewview"
	"bursar/views/ui"
)

func offerWithdrawal(ctx context.Context, tx *db.Tx, line statement.Stored, extras *ui.Extras) error {
	omission, err := reconciledb.Omission(ctx, tx, line)
	if err != nil {
		return err
	}
	if len(omission) > 0 {
		extras.Notices = append(extras.Notices, ui.Notice{
			Tone: ui.Info, Title: phrase.Say("Ask the bank whether this line still stands."),
			Link: ui.Action{Label: "The bank has withdrawn it", Href: reconcileview.LinePath(line.ID) + "/withdraw"},
		})
	}
	return nil
}

func withdrawLine(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	line, err := statementdb.Line(ctx, tx, r.Int("id"))
	if err != nil {
		return page.Form{}, err
	}
	withdrawal := reconciledb.Withdrawal{Line: line.ID}
	return page.Form{
		Heading: ui.Heading{
			Name: phrase.Say("The bank has withdrawn the line of {0} on {1}", line.Amount, line.BookedOn),
			Back: ui.Action{Label: "Statement line", Href: reconcileview.LinePath(line.ID)},
			Lead: phrase.Say("A deposit is taken back. What has been spent of it becomes a debt."),
		},
		Fields:  ui.Fields{ui.TextField("reason", "Reason", &withdrawal.Reason).Hint("Say how you know, such as what the bank’s own page shows.")},
		Confirm: true, Rehearse: true, Submit: "Send for review",
		Run: func(key string) (page.Done, error) {
			sent, err := reconciledb.RequestWithdrawal(ctx, tx, key, withdrawal)
			if err != nil {
				return page.Done{}, err
			}
			return page.Success(reviewview.Path(sent), "Sent for review: {0}", sent.Title), nil
		},
	}, nil
}
