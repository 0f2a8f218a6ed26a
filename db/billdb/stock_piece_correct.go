package billdb

import (
	"context"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// correctPiece removes an unused piece, and returns it with the one that has taken its place, if any.
func correctPiece(ctx context.Context, tx *db.Tx, c bill.Correction) (wrong, right bill.Piece, err error) {
	if err := lockStock(ctx, tx); err != nil {
		return wrong, right, err
	}
	if wrong, err = GetPiece(ctx, tx, c.Piece); err != nil {
		return wrong, right, err
	}
	if err := removePiece(ctx, tx, wrong, c.Reason); err != nil || c.Remove {
		return wrong, right, err
	}
	if right, err = c.Replacement(wrong); err != nil {
		return wrong, right, err
	}
	cause := bill.Cause{Reason: c.Reason}
	if cause.Business, err = broughtBy(ctx, tx, wrong.ID); err != nil {
		return wrong, right, err
	}
	if right.Bill, err = enterCorrected(ctx, tx, right, wrong.ID, cause); err != nil || right.Bill == wrong.Bill {
		return wrong, right, err
	}
	back, err := Endorsements(ctx, tx, wrong.Bill, wrong.Range)
	if err != nil {
		return wrong, right, err
	}
	return wrong, right, addEndorsements(ctx, tx, right.Bill, right.Range, back...)
}

// broughtBy returns the business that brought a piece into stock, or the piece that it corrects. An import is none.
func broughtBy(ctx context.Context, tx *db.Tx, piece bill.PieceID) (ref.ID, error) {
	return db.Value[ref.ID](ctx, tx, `select business_id from bill_history where piece_id = $1 order by id limit 1`, piece)
}

// removePiece strikes the piece's face too, if no other piece bears it out.
func removePiece(ctx context.Context, tx *db.Tx, piece bill.Piece, reason string) error {
	history, err := PieceHistory(ctx, tx, piece)
	if err != nil {
		return err
	}
	if err := piece.CheckUnused(history); err != nil {
		return err
	}
	if err := movePiece(ctx, tx, piece, bill.OnRemove, bill.Cause{Reason: reason}); err != nil {
		return err
	}
	tx.Audit(db.About("bill", piece.Face.Number), "bill.removed", phrase.Say("{0}: {1}", piece.Name(), bill.OnRemove))
	_, err = tx.Exec(ctx, `update bills set struck = true where id = $1 and not exists (select from bill_pieces where bill_id = $1 and stock <> 'removed')`, piece.Bill)
	return err
}

// enterCorrected holds the piece to the rules of an import, except that one which came by a
// trade may be a range that had left stock before the wrong piece came.
func enterCorrected(ctx context.Context, tx *db.Tx, piece bill.Piece, wrong bill.PieceID, cause bill.Cause) (bill.ID, error) {
	known, err := registerBill(ctx, tx, piece.Face)
	if err != nil {
		return 0, err
	}
	stored, err := piecesWhere(ctx, tx, `p.side = $2 and p.bill_id = $3 and ($4 or p.stock = 'in'
		or (select max(id) from bill_history where piece_id = p.id) > (select min(id) from bill_history where piece_id = $5))`,
		piece.Side, known.ID, cause.Business.IsZero(), wrong)
	if err != nil {
		return 0, err
	}
	row := bill.ImportRow{Place: piece.Name(), Face: piece.Face, Range: piece.Range, State: piece.State}
	planned, err := planImportAgainst(ctx, tx, []bill.ImportRow{row}, piece.Holder, piece.Side, map[bill.Number]bill.Registered{known.Number: known}, stored)
	if err != nil {
		return 0, err
	}
	if planned.New == 0 {
		return 0, fault.Conflict("bill_known", "The books have that piece already. Remove this one instead.")
	}
	fresh := planned.Fresh()[0]
	fresh.RefusedOn = piece.RefusedOn
	if err := addPieces(ctx, tx, bill.OnCorrection, cause, fresh); err != nil {
		return 0, err
	}
	tx.Audit(db.About("bill", known.Number), "bill.corrected", phrase.Say("{0}: {1}", piece.Name(), bill.OnCorrection))
	if risk, flagged := planned.Flags[known.Number]; flagged {
		return known.ID, FlagBill(ctx, tx, known.Number, risk, tx.Now, cause.Reason)
	}
	return known.ID, nil
}
