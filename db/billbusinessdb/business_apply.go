package billbusinessdb

import (
	"context"

	"bursar/db"
	"bursar/db/billstockdb"
	"bursar/domain/bill"
	"bursar/domain/ref"
)

// Apply locks the pieces that an application names, all or none, and puts the
// business to a supervisor. The caller makes it happen once for a key.
func Apply(ctx context.Context, tx *db.Tx, id ref.ID, application bill.Application) (bill.Business, error) {
	if err := billstockdb.Hold(ctx, tx); err != nil {
		return bill.Business{}, err
	}
	holder, err := billstockdb.HolderByCode(ctx, tx, application.Holder)
	if err != nil {
		return bill.Business{}, err
	}
	today := billstockdb.Today(tx)
	business, err := application.Open(id, holder, today)
	if err != nil {
		return business, err
	}
	pieces, err := billstockdb.OfLines(ctx, tx, application.Lines)
	if err != nil {
		return business, err
	}
	for i, line := range application.Lines {
		if pieces[i], err = business.Take(pieces[i], line.Amount, today); err != nil {
			return business, err
		}
	}

	if err := insert(ctx, tx, &business, application.Lines); err != nil {
		return business, err
	}
	if err := tx.Settings.Rules.Apply(caseOf(tx, business, holder)); err != nil {
		return business, err
	}
	if err := billstockdb.SaveLocks(ctx, tx, pieces...); err != nil {
		return business, err
	}
	return business, putToReview(ctx, tx, business.ID)
}
