package prisonerdb

import (
	"context"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/ledger"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

// ReturnedShares finds the shares that have come back to an account, oldest first.
func ReturnedShares(ctx context.Context, tx *db.Tx, account ledger.AccountID) (prisoner.ReturnedShares, error) {
	earlier, err := Settlements(ctx, tx, account)
	if err != nil || len(earlier) == 0 {
		return nil, err
	}
	var ids []ref.ID
	for _, done := range earlier {
		if !done.Broken {
			ids = append(ids, done.Payouts()...)
		}
	}
	payouts, err := payoutdb.Where(ctx, tx, `t.id = any($2) order by t.no`, db.IDs(ids))
	if err != nil {
		return nil, err
	}
	return prisoner.ReturnedSharesOf(earlier, payouts), nil
}
