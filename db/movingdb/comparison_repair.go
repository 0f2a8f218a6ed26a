package movingdb

import (
	"bytes"
	"context"

	"bursar/db"
	"bursar/db/batchdb"
	"bursar/db/paralleldb"
	"bursar/domain/batch"
	"bursar/domain/export"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/moving"
	"bursar/domain/table"
)

// Repairs returns the adjustments that would make Bursar agree with the old system,
// and their control figures. Only the latest comparison has any, and only for wings
// that the old system still runs.
func Repairs(ctx context.Context, tx *db.Tx, c moving.Comparison, title string) (export.Sheet, batch.Sum, error) {
	latest, err := Latest(ctx, tx)
	if err != nil {
		return export.Sheet{}, batch.Sum{}, err
	}
	if latest.ID != c.ID {
		return export.Sheet{}, batch.Sum{}, fault.Conflict("stale", "There is a later comparison. Make adjustments from that one.")
	}
	plan, err := paralleldb.Plan(ctx, tx)
	if err != nil {
		return export.Sheet{}, batch.Sum{}, err
	}
	differences, err := Differences(ctx, tx, c, moving.OtherBalance, 0, c.Differing)
	sheet, total := moving.Adjustments(title, differences, plan)
	return sheet, batch.Sum{Count: len(sheet.Rows), Total: total}, err
}

// DraftRepairs makes a draft batch of the Repairs, which goes to review like any other.
func DraftRepairs(ctx context.Context, tx *db.Tx, key string, c moving.Comparison, title string, against ledger.AccountKind) (batch.Batch, error) {
	sheet, control, err := Repairs(ctx, tx, c, title)
	if err != nil {
		return batch.Batch{}, err
	}
	var data bytes.Buffer
	if err := sheet.Write(&data, export.CSV); err != nil {
		return batch.Batch{}, err
	}
	return batchdb.Upload(ctx, tx, key, batchdb.File{
		Terms: batch.Terms{Kind: batch.Adjustments, Title: title, Against: against},
		Name:  c.Day.String() + ".csv", Data: data.Bytes(), Options: table.Options{DecimalMark: table.DecimalPoint}, Control: control,
	})
}
