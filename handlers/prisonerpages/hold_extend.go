package prisonerpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/handlers/page"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

func extendHold(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	account, hold, err := openHold(ctx, tx, r)
	if err != nil {
		return page.Form{}, err
	}
	order := ledger.Extend{Account: account.ID, Hold: hold.ID}
	return page.Form{
		Heading: ui.Heading{Title: "Extend the hold", Back: prisonerview.BackToAccount(account)},
		Above:   templ.Join(prisonerview.AccountHeader(account), ui.InlineFacts(prisonerview.Hold(hold)...)),
		Fields: ui.Fields{
			ui.DayField("expires_on", "New last day", &order.ExpiresOn).Focused(),
			ui.TextField("reference", "Document that extends it", &order.Reference),
		},
		Submit: "Extend the hold",
		Run: func(string) (page.Done, error) {
			_, err := ledgerdb.PostOne(ctx, tx, order)
			return page.Success(prisonerview.AccountPath(account, "holds"), "The hold now lasts through {0}.", order.ExpiresOn), err
		},
	}, nil
}
