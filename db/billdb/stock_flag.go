package billdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// FlagBill sets a risk flag on every piece of a bill that is in stock, or clears it
// with bill.NoRisk. A flag older than the bill's present one changes nothing.
func FlagBill(ctx context.Context, tx *db.Tx, number bill.Number, risk bill.Risk, at time.Time, reason string) error {
	if err := lockStock(ctx, tx); err != nil {
		return err
	}
	known, err := FindBill(ctx, tx, number)
	if err != nil {
		return err
	}
	if known.ID == 0 {
		return errUnknownBill(number)
	}
	if _, err := bill.Fresh(bill.Received, bill.Negotiable).Flagged(risk); err != nil {
		return err
	}
	newer, err := tx.Exec(ctx, `update bills set risk = $2, risk_at = $3 where id = $1 and (risk_at is null or risk_at <= $3)`, known.ID, risk, at)
	if err != nil || newer.RowsAffected() == 0 {
		return err
	}
	found, err := piecesWhere(ctx, tx, `p.bill_id = $2 and p.stock = 'in' and p.risk <> $3`, known.ID, risk)
	if err != nil {
		return err
	}
	for _, piece := range found {
		if piece.State, err = piece.Flagged(risk); err != nil {
			return err
		}
		if err := savePiece(ctx, tx, piece, bill.OnFlag, bill.Cause{Reason: reason}); err != nil {
			return err
		}
	}
	tx.Audit(db.About("bill", number), "bill.flagged", phrase.Say("Risk flag of bill {0} set to “{1}”: {2}", number, risk, reason))
	return nil
}

// errUnknownBill refuses news of a bill that is not in the books.
func errUnknownBill(number bill.Number) error {
	return fault.NotFound("unknown_bill", "Bill {0} is not in our books.", number)
}
