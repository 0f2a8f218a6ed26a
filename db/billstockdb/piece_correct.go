package billstockdb

import (
	"context"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/bill/export"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// Correct removes an unused piece, and returns it with the one that has taken its place, if any.
func Correct(ctx context.Context, tx *db.Tx, c bill.Correction) (wrong, right bill.Piece, err error) {
	if err := Hold(ctx, tx); err != nil {
		return wrong, right, err
	}
	if wrong, err = Get(ctx, tx, c.Piece); err != nil {
		return wrong, right, err
	}
	if err := remove(ctx, tx, wrong, c.Reason); err != nil || c.Remove {
		return wrong, right, err
	}
	if right, err = c.Replacement(wrong); err != nil {
		return wrong, right, err
	}
	if right.Bill, err = enterCorrected(ctx, tx, right, c.Reason); err != nil || right.Bill == wrong.Bill {
		return wrong, right, err
	}
	back, err := Back(ctx, tx, wrong.Bill, wrong.Range)
	if err != nil {
		return wrong, right, err
	}
	return wrong, right, Endorse(ctx, tx, right.Bill, right.Range, back...)
}

// remove strikes the piece's face too, if no other piece bears it out.
func remove(ctx context.Context, tx *db.Tx, piece bill.Piece, reason string) error {
	history, err := History(ctx, tx, piece)
	if err != nil {
		return err
	}
	if err := piece.CheckUnused(history); err != nil {
		return err
	}
	if err := Move(ctx, tx, piece, bill.OnRemove, bill.Cause{Reason: reason}); err != nil {
		return err
	}
	tx.Audit(db.About("bill", piece.Face.Number), "bill.removed", phrase.Say("{0}: {1}", piece.Name(), bill.OnRemove))
	_, err = tx.Exec(ctx, `update bills set struck = true where id = $1 and not exists (select from bill_pieces where bill_id = $1 and stock <> 'removed')`, piece.Bill)
	return err
}

// enterCorrected holds the piece to the rules of an import.
func enterCorrected(ctx context.Context, tx *db.Tx, piece bill.Piece, reason string) (bill.ID, error) {
	known, err := Register(ctx, tx, piece.Face)
	if err != nil {
		return 0, err
	}
	row := export.Row{Place: piece.Name(), Face: piece.Face, Range: piece.Range, State: piece.State}
	planned, err := plan(ctx, tx, []export.Row{row}, piece.Holder, piece.Side, map[bill.Number]bill.Registered{known.Number: known})
	if err != nil {
		return 0, err
	}
	if planned.New == 0 {
		return 0, fault.Conflict("bill_known", "The books have that piece already. Remove this one instead.")
	}
	fresh := planned.Fresh()[0]
	fresh.RefusedOn = piece.RefusedOn
	if err := Enter(ctx, tx, bill.OnCorrection, bill.Cause{Reason: reason}, fresh); err != nil {
		return 0, err
	}
	tx.Audit(db.About("bill", known.Number), "bill.corrected", phrase.Say("{0}: {1}", piece.Name(), bill.OnCorrection))
	if risk, flagged := planned.Flags[known.Number]; flagged {
		return known.ID, Flag(ctx, tx, known.Number, risk, tx.Now, reason)
	}
	return known.ID, nil
}
