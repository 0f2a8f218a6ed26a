package billstockdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/bill/export"
	"bursar/domain/fault"
	"bursar/domain/ref"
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

// keptFor is how long an upload waits to be imported.
const keptFor = 7 * 24 * time.Hour

// Upload keeps a file for its preview, unless it could not be imported.
func Upload(ctx context.Context, tx *db.Tx, id ref.ID, file File) error {
	if err := fault.CheckText("file", file.Name, bill.MaxWords); err != nil {
		return err
	}
	if _, err := file.Plan(ctx, tx); err != nil {
		return fault.On("file", err)
	}
	if _, err := tx.Exec(ctx, `delete from bill_uploads where institution_id = $1 and uploaded_at < $2`, tx.Institution(), tx.Now.Add(-keptFor)); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `insert into bill_uploads values ($1, $2, $3, $4, $5, $6, $7, $8) on conflict do nothing`,
		id, tx.Institution(), file.Holder, file.Side, file.Options, file.Name, file.Data, tx.Now)
	return err
}

// Uploaded returns a file that Upload has kept.
func Uploaded(ctx context.Context, tx *db.Tx, id ref.ID) (File, error) {
	return db.One[File](ctx, tx, `
		select holder_code, side, options, file_name, data from bill_uploads where institution_id = $1 and id = $2`, tx.Institution(), id)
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
