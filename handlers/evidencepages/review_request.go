package evidencepages

import (
	"context"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/db/ledgerdb"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/handlers/page"
	"bursar/views/evidenceview"
	"bursar/views/reviewview"
	"bursar/views/ui"
)

func accept(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	return askWithReason(phrase.Say("Accept the restored database"), func(key, reason string) (review.Review, error) {
		return evidencedb.RequestAcceptance(ctx, tx, key, reason)
	}), nil
}

func (p pages) restart(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	account, err := ledgerdb.AccountByNumber(ctx, tx, r.Param("number"))
	return askWithReason(phrase.Say("Restart {0}", account.Title()), func(key, reason string) (review.Review, error) {
		return evidencedb.RequestRestart(ctx, tx, p.folder, key, account.ID, reason)
	}), err
}

func askWithReason(title phrase.Message, request func(key, reason string) (review.Review, error)) page.Form {
	var reason string
	return page.Form{
		Heading: ui.Heading{Name: title, Back: ui.Action{Label: "Seals and checkpoints", Href: evidenceview.Path}},
		Fields:  ui.Fields{ui.TextArea("reason", "What happened, and what was checked", &reason)},
		Submit:  "Send for review",
		Run: func(key string) (page.Done, error) {
			asked, err := request(key, reason)
			return page.Success(reviewview.Path(asked), "Sent for review: {0}", asked.Title), err
		},
	}
}
