package daydb

import (
	"context"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/domain/day"
)

// Overview adds up the institution's books as they are now.
func Overview(ctx context.Context, tx *db.Tx) (o day.Overview, err error) {
	o.ClosedThrough, o.Behind = tx.ClosedThrough, tx.Behind
	if o.Prisoners, err = ledgerdb.TotalAccounts(ctx, tx, ledgerdb.AccountFilter{}); err != nil {
		return o, err
	}
	if o.DebtToPool, err = ledgerdb.DebtToPool(ctx, tx); err != nil {
		return o, err
	}
	backlogs, err := ledgerdb.Backlogs(ctx, tx)
	if err != nil {
		return o, err
	}
	for _, backlog := range backlogs {
		if backlog.State.InTransit() {
			o.InTransit += backlog.Amount
		}
	}
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	if err != nil {
		return o, err
	}
	runs, err := reconciledb.LatestRuns(ctx, tx)
	if err != nil {
		return o, err
	}
	o.AddBanks(banks, runs)
	open, err := discrepancydb.OpenGroups(ctx, tx)
	if err != nil {
		return o, err
	}
	for _, group := range open {
		o.Discrepancies += group.Count
	}
	o.Due, err = Due(ctx, tx)
	return o, err
}
