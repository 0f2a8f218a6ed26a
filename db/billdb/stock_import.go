package billdb

import (
	"context"
	"maps"
	"slices"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// Import brings a portal's rows into one side of a holder's books, all or none.
// A piece that the holder has, or once had, is skipped, but its bill takes the row's risk flag.
func Import(ctx context.Context, tx *db.Tx, holderCode string, side bill.Side, rows []bill.ImportRow) (bill.Imported, error) {
	if err := lockStock(ctx, tx); err != nil {
		return bill.Imported{}, err
	}
	holder, err := HolderByCode(ctx, tx, holderCode)
	if err != nil {
		return bill.Imported{}, err
	}
	bills, err := registerBills(ctx, tx, facesOf(rows))
	if err != nil {
		return bill.Imported{}, err
	}
	result, err := planImport(ctx, tx, rows, holder.ID, side, bills)
	if err != nil {
		return bill.Imported{}, err
	}
	if err := enterImported(ctx, tx, holder, result); err != nil {
		return bill.Imported{}, err
	}
	for _, number := range slices.Sorted(maps.Keys(result.Flags)) {
		if err := FlagBill(ctx, tx, number, result.Flags[number], tx.Now, ""); err != nil {
			return bill.Imported{}, err
		}
	}
	return result.Imported, nil
}

func enterImported(ctx context.Context, tx *db.Tx, holder bill.Holder, result bill.ImportPreview) error {
	if result.New == 0 {
		return nil
	}
	tx.Audit(db.About("holder", holder.Code), "bills.imported", phrase.Say("{0|bill|bills} worth {1} imported for {2}.", result.New, result.Amount, holder.Name))
	return addPieces(ctx, tx, bill.OnImport, bill.Cause{}, result.Fresh()...)
}

// planImport holds the rows against the stored pieces of the bills.
func planImport(ctx context.Context, tx *db.Tx, rows []bill.ImportRow, holder bill.HolderID, side bill.Side, bills map[bill.Number]bill.Registered) (bill.ImportPreview, error) {
	stored, err := piecesWhere(ctx, tx, `p.side = $2 and p.bill_id = any($3)`,
		side, db.Map(rows, func(row bill.ImportRow) int64 { return int64(bills[row.Face.Number].ID) }))
	if err != nil {
		return bill.ImportPreview{}, err
	}
	return planImportAgainst(ctx, tx, rows, holder, side, bills, stored)
}

func planImportAgainst(
	ctx context.Context, tx *db.Tx, rows []bill.ImportRow, holder bill.HolderID, side bill.Side, bills map[bill.Number]bill.Registered, stored []bill.Piece,
) (bill.ImportPreview, error) {
	for _, row := range rows {
		if err := row.Face.CheckIssued(Today(tx)); err != nil {
			return bill.ImportPreview{}, fault.At(row.Place, err)
		}
	}
	planned, err := bill.PlanImport(rows, holder, side, bills, stored)
	if err != nil {
		return planned, err
	}
	return planned, checkNotRequested(ctx, tx, rows, planned)
}

// checkNotRequested refuses a new piece that a waiting request is to bring. Imported
// and passed on, it would come into stock again with the signature.
func checkNotRequested(ctx context.Context, tx *db.Tx, rows []bill.ImportRow, planned bill.ImportPreview) error {
	row := db.Row[bill.Request](func(r *bill.Request) db.Fields {
		return db.Fields{
			db.Into("ref", &r.Ref), db.Into("holder_id", &r.Holder), db.Into("kind", &r.Kind), db.Into("face", &r.Face),
			db.Into("range_start", &r.Range.Start), db.Into("range_end", &r.Range.End),
		}
	})
	waiting, err := db.Collect(ctx, tx, row.Scan, `select `+row.SQL()+` from bill_requests where institution_id = $1 and state = 'waiting' order by id`, tx.Institution())
	if err != nil {
		return err
	}
	for i, piece := range planned.Pieces {
		if at := slices.IndexFunc(waiting, piece.ComesBy); at >= 0 && !piece.Known {
			return fault.Invalid("range_requested", "Request {0} is to bring this range. Finish it under Requests to sign, and then import the file.", waiting[at].Ref).
				At(rows[i].Place)
		}
	}
	return nil
}

func facesOf(rows []bill.ImportRow) []bill.Face {
	return db.Map(rows, func(row bill.ImportRow) bill.Face { return row.Face })
}
