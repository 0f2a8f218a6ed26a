package ledgerpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/handlers/page"
	"bursar/views/accountview"
	"bursar/views/transactionview"
	"bursar/views/ui"
)

// openHold returns the account and the hold that the path names.
func openHold(ctx context.Context, tx *db.Tx, r *page.Request) (ledger.Account, ledger.Hold, error) {
	account, err := accountWithHolds(ctx, tx, r)
	if err != nil {
		return account, ledger.Hold{}, err
	}
	if hold := account.Hold(r.ID("id")); hold != nil {
		return account, *hold, nil
	}
	return account, ledger.Hold{}, fault.Conflict("hold_closed", "This hold is no longer open.")
}

func release(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	account, hold, err := openHold(ctx, tx, r)
	if err != nil {
		return page.Form{}, err
	}
	order := ledger.Release{ID: tx.DerivedID("preview"), Account: account.ID, Hold: hold.ID, Details: ledger.Details{Reference: hold.Reference}}
	return page.Form{
		Heading: ui.Heading{Title: "Release frozen money", Back: accountview.Back(account)},
		Above:   templ.Join(accountview.Header(account), ui.InlineFacts(accountview.Hold(hold)...)),
		Fields: ui.Fields{
			ui.MoneyField("amount", "Amount", &order.Amount).Optional().Hint("Leave it empty to end the whole hold."),
			ui.TextField("memo", "Why it is released", &order.Memo).Focused(),
		},
		Confirm: true,
		Summary: func(summary *ui.Summary) error { return preview(ctx, tx, summary, order) },
		Submit:  "Release the money",
		Run: func(key string) (page.Done, error) {
			order.ID = tx.CallerID(key)
			released, err := ledgerdb.Release(ctx, tx, order)
			return page.Success(accountview.Path(account, "holds"), "{0} released.", released.Amount).
				Link("See the transaction", transactionview.Path(released.ID)), err
		},
	}, nil
}
