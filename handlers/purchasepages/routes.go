// Package purchasepages serves the canteen: purchases, refunds, limits and suppliers.
package purchasepages

import (
	"context"
	"errors"

	"bursar/db"
	"bursar/db/purchasedb"
	"bursar/domain/access"
	"bursar/domain/canteen"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/spending"
	"bursar/handlers/page"
	"bursar/views/transactionview"
	"bursar/views/ui"
)

// Register adds the routes.
func Register(router *page.Router) {
	router.Form("/purchases/new", access.Purchase, purchase)
	router.Form("/transactions/:id/refund", access.Purchase, refund)
	router.Get("/canteen", access.ReadBooks, showTakings)
	router.Form("/canteen/pay", access.PayOut, paySupplier)
	router.Get("/canteen/limits", access.ReadBooks, listHeadroom)

	page.Extend(router, access.ReadBooks, addToAccount)
	page.Extend(router, access.ReadBooks, addToTransaction)
}

func addToAccount(ctx context.Context, tx *db.Tx, account ledger.Account, extras *ui.Extras) error {
	if account.Kind != ledger.Prisoner || account.Status == ledger.Closed {
		return nil
	}
	room, err := db.Only(purchasedb.HeadroomOf(ctx, tx, account))
	if room.Limit != nil {
		extras.Facts = append(extras.Facts, ui.Money("May still spend this month", room.Left()).
			Note(phrase.Say("{0} spent of a limit of {1}", room.Spent.Grouped(), room.Limit.Grouped())))
	}
	return err
}

func addToTransaction(ctx context.Context, tx *db.Tx, t ledger.Transaction, extras *ui.Extras) error {
	if canteen.IsSale(t) {
		extras.Facts = append(extras.Facts, ui.Message("Category", tx.Settings.Categories.Name(spending.Category(t.Category))))
		extras.Actions = append(extras.Actions, ui.Action{
			Label: "Give a refund", Href: transactionview.Path(t.ID) + "/refund", Needs: access.Purchase, Hidden: t.CheckReversible() != nil,
		})
	}
	if t.Kind != ledger.KindPayout {
		return nil
	}
	payment, err := purchasedb.SupplierPaymentOf(ctx, tx, t.ID)
	if errors.Is(err, db.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	takings, err := purchasedb.Takings(ctx, tx, payment.Period)
	extras.Panels = append(extras.Panels, ui.CardOf("Takings by category", takingsTable(tx).Of(takings)))
	return err
}
