package ledgerpages

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/transactionview"
	"bursar/views/ui"
)

func cancelWaiting(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	waiting, err := ledgerdb.Transaction(ctx, tx, r.ID("id"))
	if err != nil {
		return page.Form{}, err
	}
	account, err := ledgerdb.Account(ctx, tx, waiting.Account)
	var reason string
	return page.Form{
		Heading: ui.Heading{
			Title: "Cancel the waiting transaction", Lead: phrase.Say("What it has gathered goes back to the prisoner."),
			Back: ui.Action{Label: "Back to the transaction", Href: transactionview.Path(waiting.ID)},
		},
		Above:   transactionview.Brief(waiting, account),
		Fields:  ui.Fields{ui.TextField("reason", "Reason", &reason).Focused()},
		Confirm: true, Rehearse: true, Submit: "Cancel the waiting transaction",
		Run: func(string) (page.Done, error) {
			return page.Success(transactionview.Path(waiting.ID), "The waiting transaction is cancelled."), ledgerdb.CancelWaiting(ctx, tx, waiting.ID, reason)
		},
	}, err
}

func offerCancelling(_ context.Context, _ *db.Tx, t ledger.Transaction, extras *ui.Extras) error {
	extras.Actions = append(extras.Actions, ui.Action{
		Label: "Cancel the waiting transaction", Href: ui.Path("/transactions", t.ID, "cancel"), Needs: access.ManageHolds, Danger: true,
		Hidden: t.State != ledger.Created || t.Kind == ledger.KindPayout,
	})
	return nil
}
