package billdb

import (
	"context"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/fault"
)

// lockStock serialises the institution's writes on bills, and comes before any
// read that a write depends on. A trade between two holders touches two businesses,
// a request and several pieces; one lock spares them an order, and bills are few.
// It is taken after the open day and before any lock of the ledger.
func lockStock(ctx context.Context, tx *db.Tx) error {
	if tx.Currency != bill.Currency {
		return fault.Invalid("wrong_currency", "Bills are drawn in {0} only, and these books are kept in {1}.", bill.Currency, tx.Currency)
	}
	_, err := tx.Exec(ctx, `select pg_advisory_xact_lock(hashtextextended('bills', $1))`, tx.Institution())
	return err
}

// Today is the calendar's day, by which bills mature. The accounting day may be
// ahead of it.
func Today(tx *db.Tx) calendar.Day { return calendar.Of(tx.Now, tx.Zone) }
