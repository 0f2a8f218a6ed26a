package prisonerpages

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/handlers/page"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

func refundPurchase(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	sale, err := ledgerdb.Transaction(ctx, tx, r.ID("id"))
	if err != nil {
		return page.Form{}, err
	}
	buyer, err := ledgerdb.Account(ctx, tx, sale.Account)
	if err != nil {
		return page.Form{}, err
	}
	order, path := prisonerdb.Refund{Purchase: sale.ID}, prisonerview.TransactionPath(sale.ID)
	return page.Form{
		Heading: ui.Heading{Title: "Give a refund", Back: ui.Action{Label: "Back to the transaction", Href: path}},
		Above:   prisonerview.TransactionBrief(sale, buyer),
		Fields: ui.Fields{
			ui.MoneyField("amount", "Amount", &order.Amount).Focused().
				Hint("Up to {0} of the {1} that was paid.", (sale.Amount - sale.Refunded).Grouped(), sale.Amount.Grouped()),
			ui.TextField("memo", "Reason", &order.Memo),
		},
		Confirm: true, Rehearse: true, Submit: "Record the refund",
		Run: func(key string) (page.Done, error) {
			order.Key = key
			made, err := prisonerdb.MakeRefund(ctx, tx, order)
			if err != nil {
				return page.Done{}, err
			}
			return page.Success(path, "Refund of {0} recorded.", order.Amount).Link("See the transaction", prisonerview.TransactionPath(made.ID)), nil
		},
	}, sale.CheckReversible()
}
