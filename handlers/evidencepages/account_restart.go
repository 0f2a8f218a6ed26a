package evidencepages

import (
	"context"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/db/ledgerdb"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/evidenceview"
	"bursar/views/ui"
)

func (p checkpointPages) restart(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	account, err := ledgerdb.AccountByNumber(ctx, tx, r.Param("number"))
	if err != nil {
		return page.Form{}, err
	}
	var reason string
	return page.Form{
		Heading: ui.Heading{Name: phrase.Say("Restart {0}", account.Title()), Back: ui.Action{Label: "Seals and checkpoints", Href: evidenceview.Path}},
		Fields:  ui.Fields{ui.TextArea("reason", "What happened, and what was checked", &reason)},
		Submit:  "Send for review",
		Run: func(key string) (page.Done, error) {
			return page.SentForReview(evidencedb.RequestRestart(ctx, tx, p.folder, key, account.ID, reason))
		},
	}, nil
}
