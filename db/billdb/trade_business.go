package billdb

import (
	"context"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/ref"
)

// BusinessesOfTrades returns the businesses of those trades that are ours, by the names that messages give the trades.
func BusinessesOfTrades(ctx context.Context, tx *db.Tx, names []string) (map[string]bill.Business, error) {
	ids := db.Map(names, func(name string) ref.ID {
		id, _ := ref.Parse(name) // the other side names its trades as it likes
		return id
	})
	type link struct{ Trade, Business ref.ID }
	links, err := db.All[link](ctx, tx, `select id, business_id from bill_trades where id = any($1)`, db.IDs(ids))
	if err != nil {
		return nil, err
	}
	found, err := businessesWhere(ctx, tx, `id = any($2)`, db.IDs(db.Map(links, func(l link) ref.ID { return l.Business })))
	if err != nil {
		return nil, err
	}
	byID, byTrade := map[ref.ID]bill.Business{}, map[string]bill.Business{}
	for _, b := range found {
		byID[b.ID] = b
	}
	for _, l := range links {
		if b, ours := byID[l.Business]; ours {
			byTrade[l.Trade.String()] = b
		}
	}
	return byTrade, nil
}
