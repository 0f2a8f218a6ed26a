package api

import (
	"context"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/domain/discrepancy"
	"bursar/domain/money"
	"bursar/domain/ref"
)

type openDiscrepancy struct {
	ID          discrepancy.ID   `json:"id,string"`
	Kind        discrepancy.Kind `json:"kind"`
	Amount      money.Amount     `json:"amount"`
	Transaction *ref.ID          `json:"transaction"`
	Summary     string           `json:"summary"`
}

func listDiscrepancies(ctx context.Context, tx *db.Tx, r *request) (list[openDiscrepancy], error) {
	fetch := func(after int64, limit int) ([]discrepancy.Discrepancy, error) {
		return discrepancydb.ListOpen(ctx, tx, discrepancy.ID(after), limit)
	}
	return pageOf(r, fetch, func(d discrepancy.Discrepancy) int64 { return int64(d.ID) }, discrepancyOf)
}

func discrepancyOf(d discrepancy.Discrepancy) openDiscrepancy {
	shown := openDiscrepancy{ID: d.ID, Kind: d.Kind, Amount: d.Amount.Abs(), Summary: d.Summary.String()}
	if !d.Transaction.IsZero() {
		shown.Transaction = &d.Transaction
	}
	return shown
}
