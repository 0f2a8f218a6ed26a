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

// Preview is what an import would do, with each row in the file's order.
type Preview struct {
	Imported
	Pieces []export.Planned
}

// Import brings a portal's rows into one side of a holder's books, all or none.
// A piece that the holder has, or once had, is skipped.
func Import(ctx context.Context, tx *db.Tx, holderCode string, side bill.Side, rows []export.Row) (Imported, error) {
	if err := Hold(ctx, tx); err != nil {
		return Imported{}, err
	}
	holder, err := HolderByCode(ctx, tx, holderCode)
	if err != nil {
		return Imported{}, err
	}
	if _, err := registerAll(ctx, tx, db.Map(rows, func(row export.Row) bill.Face { return row.Face })); err != nil {
		return Imported{}, err
	}
	result, err := Plan(ctx, tx, holder, side, rows)
	if err != nil || result.New == 0 {
		return result.Imported, err
	}
	var fresh []bill.Piece
	for _, planned := range result.Pieces {
		if !planned.Known {
			fresh = append(fresh, planned.Piece)
		}
	}
	tx.Audit(db.About("holder", holder.Code), "bills.imported", phrase.Say("{0|bill|bills} worth {1} imported for {2}.", result.New, result.Amount, holder.Name))
	return result.Imported, Enter(ctx, tx, bill.OnImport, bill.Cause{}, fresh...)
}

// Plan says what Import would do now, or why it would refuse. It writes nothing.
func Plan(ctx context.Context, tx *db.Tx, holder bill.Holder, side bill.Side, rows []export.Row) (Preview, error) {
	bills, err := byNumber(ctx, tx, db.Map(rows, func(row export.Row) bill.Face { return row.Face }))
	if err != nil {
		return Preview{}, err
	}
	stored, err := pieces(ctx, tx, `p.side = $2 and p.bill_id = any($3)`,
		side, db.Map(rows, func(row export.Row) int64 { return int64(bills[row.Face.Number].ID) }))
	if err != nil {
		return Preview{}, err
	}
	ofBill := map[bill.ID][]bill.Piece{}
	for _, piece := range stored {
		ofBill[piece.Bill] = append(ofBill[piece.Bill], piece)
	}

	type place struct {
		bill.Number
		bill.Range
	}
	result, listed := Preview{Imported: Imported{Rows: len(rows)}}, map[place]bool{}
	for i, row := range rows {
		known, ok := bills[row.Face.Number]
		if !ok {
			known = Bill{Risk: bill.NoRisk, Face: row.Face}
			bills[known.Number] = known
		}
		if err := known.Agrees(row.Face); err != nil {
			return Preview{}, fault.At(row.Place, err)
		}
		piece := known.Piece(holder.ID, side, row.Range, row.State)
		repeats := listed[place{known.Number, row.Range}] || slices.ContainsFunc(ofBill[known.ID], piece.Repeats)
		result.Pieces = append(result.Pieces, export.Planned{No: i + 1, Piece: piece, Known: repeats})
		if repeats {
			result.Known++
			continue
		}
		if i := slices.IndexFunc(ofBill[known.ID], piece.Clashes); i >= 0 {
			return Preview{}, fault.Invalid("range_overlaps", "The range {0} overlaps {1}, which is in stock.", row.Range, ofBill[known.ID][i].Range).At(row.Place)
		}
		listed[place{known.Number, row.Range}] = true
		result.New++
		result.Amount += piece.Amount()
		if !known.Number.CheckDigitFits() {
			result.Doubtful = append(result.Doubtful, known.Number)
		}
	}
	return result, nil
}
