package billdb

import (
	"context"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/format/table"
)

// ImportFile is a portal's export as it was uploaded.
type ImportFile struct {
	Holder  string // its code
	Side    bill.Side
	Options table.Options
	Name    string
	Data    []byte
}

// Plan says what importing the file would do now.
func (f ImportFile) Plan(ctx context.Context, tx *db.Tx) (bill.ImportPreview, error) {
	rows, err := bill.ReadImport(f.Data, f.Options)
	if err != nil {
		return bill.ImportPreview{}, err
	}
	return PreviewImport(ctx, tx, f.Holder, f.Side, rows)
}

// PreviewImport says what Import would do now.
func PreviewImport(ctx context.Context, tx *db.Tx, holderCode string, side bill.Side, rows []bill.ImportRow) (bill.ImportPreview, error) {
	holder, err := HolderByCode(ctx, tx, holderCode)
	if err != nil {
		return bill.ImportPreview{}, err
	}
	bills, err := billsByNumber(ctx, tx, facesOf(rows))
	if err != nil {
		return bill.ImportPreview{}, err
	}
	planned, err := planImport(ctx, tx, rows, holder.ID, side, bills)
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
func (f ImportFile) Import(ctx context.Context, tx *db.Tx) (bill.Imported, error) {
	rows, err := bill.ReadImport(f.Data, f.Options)
	if err != nil {
		return bill.Imported{}, err
	}
	return Import(ctx, tx, f.Holder, f.Side, rows)
}
