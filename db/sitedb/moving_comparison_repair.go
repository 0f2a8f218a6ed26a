package sitedb

import (
	"bytes"
	"context"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/db/prisonerdb"
	"bursar/domain/fault"
	"bursar/domain/format/export"
	"bursar/domain/format/table"
	"bursar/domain/ledger"
	"bursar/domain/prisoner"
	"bursar/domain/site"
)

// Repairs returns the adjustments that would make Bursar agree with the old system,
// and their control figures. Only the latest comparison has any, and only for wings
// that the old system still runs.
func Repairs(ctx context.Context, tx *db.Tx, c site.Comparison, title string) (export.Sheet, prisoner.LineSum, error) {
	latest, err := LatestComparison(ctx, tx)
	if err != nil {
		return export.Sheet{}, prisoner.LineSum{}, err
	}
	if latest.ID != c.ID {
		return export.Sheet{}, prisoner.LineSum{}, fault.Conflict("stale", "There is a later comparison. Make adjustments from that one.")
	}
	plan, err := payoutdb.ParallelPlan(ctx, tx)
	if err != nil {
		return export.Sheet{}, prisoner.LineSum{}, err
	}
	differences, err := Differences(ctx, tx, c, site.OtherBalance, 0, c.Differing)
	if err != nil {
		return export.Sheet{}, prisoner.LineSum{}, err
	}
	sheet, total := site.Adjustments(title, differences, plan)
	return sheet, prisoner.LineSum{Count: len(sheet.Rows), Total: total}, nil
}

// DraftRepairs makes a draft batch of the Repairs, which goes to review like any other.
func DraftRepairs(ctx context.Context, tx *db.Tx, key string, c site.Comparison, title string, against ledger.AccountKind) (prisoner.Batch, error) {
	sheet, control, err := Repairs(ctx, tx, c, title)
	if err != nil {
		return prisoner.Batch{}, err
	}
	var data bytes.Buffer
	if err := sheet.Write(&data, export.CSV); err != nil {
		return prisoner.Batch{}, err
	}
	return prisonerdb.UploadBatch(ctx, tx, key, prisonerdb.BatchFile{
		BatchTerms: prisoner.BatchTerms{Kind: prisoner.Adjustments, Title: title, Against: against},
		Name:       c.Day.String() + ".csv", Data: data.Bytes(), Options: table.Options{DecimalMark: table.DecimalPoint}, Control: control,
	})
}
