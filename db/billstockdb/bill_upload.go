package billstockdb

import (
	"context"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/bill/export"
	"bursar/domain/table"
)

// File is a portal's export as it was uploaded.
type File struct {
	Holder  string // its code
	Side    bill.Side
	Options table.Options
	Name    string
	Data    []byte
}

// Plan says what importing the file would do now.
func (f File) Plan(ctx context.Context, tx *db.Tx) (export.Preview, error) {
	rows, err := export.Read(f.Data, f.Options)
	if err != nil {
		return export.Preview{}, err
	}
	return Preview(ctx, tx, f.Holder, f.Side, rows)
}

// Preview says what Import would do now.
func Preview(ctx context.Context, tx *db.Tx, holderCode string, side bill.Side, rows []export.Row) (export.Preview, error) {
	holder, err := HolderByCode(ctx, tx, holderCode)
	if err != nil {
		return export.Preview{}, err
	}
	bills, err := byNumber(ctx, tx, facesOf(rows))
	if err != nil {
		return export.Preview{}, err
	}
	planned, err := plan(ctx, tx, rows, holder.ID, side, bills)
	if err != nil {
		return planned, err
	}
	holders, err := ListHolders(ctx, tx)
	if err != nil {
		return planned, err
	}
	for _, piece := range planned.Fresh() {
		if misfit := holders.Misfit(piece); !misfit.IsZero() {
			planned.Misfits = append(planned.Misfits, misfit)
		}
	}
	return planned, nil
}

// Import imports the file.
func (f File) Import(ctx context.Context, tx *db.Tx) (export.Imported, error) {
	rows, err := export.Read(f.Data, f.Options)
	if err != nil {
		return export.Imported{}, err
	}
	return Import(ctx, tx, f.Holder, f.Side, rows)
}
