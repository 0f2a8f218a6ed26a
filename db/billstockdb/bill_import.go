package billstockdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/bill/export"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// Imported is what an import did.
type Imported struct {
	Rows   int
	New    int
	Known  int
	Amount money.Amount // of the new pieces
	// Doubtful lists the new numbers whose check digit does not fit.
	Doubtful []bill.Number
}

// Import brings a portal's rows into one side of a holder's books, all or none.
// A piece that the holder has, or once had, is skipped.
func Import(ctx context.Context, tx *db.Tx, holderCode string, side bill.Side, rows []export.Row) (Imported, error) {
	result := Imported{Rows: len(rows)}
	if err := Hold(ctx, tx); err != nil {
		return result, err
	}
	holder, err := HolderByCode(ctx, tx, holderCode)
	if err != nil {
		return result, err
	}
	bills, err := registerAll(ctx, tx, db.Map(rows, func(row export.Row) bill.Face { return row.Face }))
	if err != nil {
		return result, err
	}
	stored, err := pieces(ctx, tx, `p.side = $2 and p.bill_id = any($3)`,
		side, db.Map(rows, func(row export.Row) int64 { return int64(bills[row.Face.Number].ID) }))
	if err != nil {
		return result, err
	}
	ofBill := map[bill.ID][]bill.Piece{}
	for _, piece := range stored {
		ofBill[piece.Bill] = append(ofBill[piece.Bill], piece)
	}

	type place struct {
		bill.ID
		bill.Range
	}
	var fresh []bill.Piece
	listed := map[place]bool{}
	for _, row := range rows {
		known := bills[row.Face.Number]
		if err := known.Agrees(row.Face); err != nil {
			return result, fault.At(row.Place, err)
		}
		piece := known.Piece(holder.ID, side, row.Range, row.State)
		if listed[place{known.ID, row.Range}] || slices.ContainsFunc(ofBill[known.ID], piece.Repeats) {
			result.Known++
			continue
		}
		if i := slices.IndexFunc(ofBill[known.ID], piece.Clashes); i >= 0 {
			return result, fault.Invalid("range_overlaps", "The range {0} overlaps {1}, which is in stock.", row.Range, ofBill[known.ID][i].Range).At(row.Place)
		}
		listed[place{known.ID, row.Range}] = true
		fresh = append(fresh, piece)
		result.New++
		result.Amount += piece.Amount()
		if !known.Number.CheckDigitFits() {
			result.Doubtful = append(result.Doubtful, known.Number)
		}
	}
	if len(fresh) == 0 {
		return result, nil
	}
	tx.Audit(db.About("holder", holder.Code), "bills.imported", phrase.Say("{0|bill|bills} worth {1} imported for {2}.", result.New, result.Amount, holder.Name))
	return result, Enter(ctx, tx, bill.OnImport, bill.Cause{}, fresh...)
}
