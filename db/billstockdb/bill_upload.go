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
	rows, err := export.Read(f.Data, f.Side, f.Options)
	if err != nil {
		return export.Preview{}, err
	}
	holder, err := HolderByCode(ctx, tx, f.Holder)
	if err != nil {
		return export.Preview{}, err
	}
	bills, err := byNumber(ctx, tx, facesOf(rows))
	if err != nil {
		return export.Preview{}, err
	}
	return plan(ctx, tx, rows, holder.ID, f.Side, bills)
}

// Import imports the file.
func (f File) Import(ctx context.Context, tx *db.Tx) (export.Imported, error) {
	rows, err := export.Read(f.Data, f.Side, f.Options)
	if err != nil {
		return export.Imported{}, err
	}
	return Import(ctx, tx, f.Holder, f.Side, rows)
}
