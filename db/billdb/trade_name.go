package billdb

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/ref"
)

// tradeID names a trade by what it does, and by how often that has been done before. So books that
// have lost a business give it the same name when it is entered again, and the exchange knows it.
func (d deal) tradeID(ctx context.Context, tx *db.Tx, number bill.Number, units bill.Range) (ref.ID, error) {
	what := []string{string(number), fmt.Sprint(units.Start, "-", units.End)}
	byID, err := db.Value[bool](ctx, tx, `select exists (select from bill_businesses where id = $1 and trades_named_by_id)`, d.ID)
	if err != nil || byID {
		return tx.DerivedID("bill trade", append([]string{d.ID.String()}, what...)...), err
	}
	for repeat := 0; ; repeat++ {
		id := tx.DerivedID("bill trade/2", slices.Concat(what, d.Gist(d.holder, d.request), []string{strconv.Itoa(repeat)})...)
		taken, err := db.Value[bool](ctx, tx, `select exists (select from bill_trades where id = $1)`, id)
		if err != nil || !taken {
			return id, err
		}
	}
}
