package sitedb

import (
	"context"

	"bursar/db"
	"bursar/db/billstockdb"
	"bursar/domain/bill"
	"bursar/domain/site"
)

func addHolder(ctx context.Context, tx *db.Tx, holder site.Holder) error {
	return billstockdb.AddHolder(ctx, tx, bill.Holder{Code: holder.Code, Party: bill.Party{Name: holder.Name, Account: holder.BankAccount}})
}
