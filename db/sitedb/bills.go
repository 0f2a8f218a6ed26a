package sitedb

import (
	"context"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/domain/bill"
	"bursar/domain/site"
)

func addHolder(ctx context.Context, tx *db.Tx, holder site.Holder) error {
	return billdb.AddHolder(ctx, tx, bill.Holder{Code: holder.Code, Party: bill.Party{Name: holder.Name, Account: holder.BankAccount}})
}
