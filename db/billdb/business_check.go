package billdb

import (
	"context"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/settings"
)

// caseOf returns what a site's checks see of an application.
func caseOf(tx *db.Tx, business bill.Business, holder bill.Holder) settings.RuleCase {
	c := settings.NewRuleCase(settings.ForBill, business.Amount, business.Maker, business.MadeAt.In(tx.Zone))
	c.Party, c.Category, c.Account, c.Name = business.Counterparty.Name, string(business.Kind), holder.Code, holder.Name
	return c
}

// RecentCases returns the latest applications, for the dry run of a check.
func RecentCases(ctx context.Context, tx *db.Tx, limit int) (cases []settings.RuleCase, err error) {
	holders, err := ListHolders(ctx, tx)
	if err != nil {
		return nil, err
	}
	recent, err := businessesWhere(ctx, tx, `request_id is null order by no desc limit $2`, limit)
	if err != nil {
		return nil, err
	}
	return db.Map(recent, func(business bill.Business) settings.RuleCase {
		return caseOf(tx, business, holders.ByID(business.Holder))
	}), nil
}
