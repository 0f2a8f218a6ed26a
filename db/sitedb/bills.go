package sitedb

import (
	"context"

	"bursar/db"
	"bursar/db/billgatewaydb"
	"bursar/db/billstockdb"
	"bursar/domain/bill"
	"bursar/domain/site"
)

func addHolder(ctx context.Context, tx *db.Tx, holder site.Holder) error {
	return billstockdb.AddHolder(ctx, tx, bill.Holder{Code: holder.Code, Party: bill.Party{Name: holder.Name, Account: holder.BankAccount}})
}

// saveExchanges also takes new settings for a link that is already loaded.
func saveExchanges(ctx context.Context, l *loader, exchanges []site.Exchange) {
	unloaded(l, exchanges)
	for _, exchange := range exchanges {
		if l.err == nil {
			l.err = l.enter(ctx, exchange.Institution)
		}
		if l.err != nil {
			return
		}
		var changed bool
		changed, l.err = billgatewaydb.Connect(ctx, l.within[exchange.Institution], exchange.Link)
		if changed && l.isLoaded(exchange.Section, exchange.Key) {
			l.changed = append(l.changed, exchange.Member)
		}
	}
}
