package billbusinessdb

import (
	"context"

	"bursar/db"
	"bursar/db/billstockdb"
	"bursar/domain/bill"
	"bursar/domain/rule"
)

// caseOf returns what a site's checks see of an application.
func caseOf(tx *db.Tx, business bill.Business, holder bill.Holder) rule.Case {
	c := rule.NewCase(rule.Bill, business.Amount, business.Maker, business.MadeAt.In(tx.Zone))
	c.Party, c.Category, c.Account, c.Name = business.Counterparty.Name, string(business.Kind), holder.Code, holder.Name
	return c
}

// RecentCases returns the latest applications, for the dry run of a check.
func RecentCases(ctx context.Context, tx *db.Tx, limit int) (cases []rule.Case, err error) {
	holders, err := billstockdb.ListHolders(ctx, tx)
	if err != nil {
		return nil, err
	}
	recent, err := businesses(ctx, tx, `request_id is null order by no desc limit $2`, limit)
	return db.Map(recent, func(business bill.Business) rule.Case { return caseOf(tx, business, holders.ByID(business.Holder)) }), err
}
