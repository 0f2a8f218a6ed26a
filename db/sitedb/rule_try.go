package sitedb

import (
	"context"
	"slices"

	"bursar/domain/site"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/domain/settings"
)

const (
	casesTried = 1000
	daysTried  = 90
)

// TryRule runs a rule on the latest cases of its businesses, and changes nothing.
// Accounts are seen as they stand now.
func TryRule(ctx context.Context, tx *db.Tx, r settings.Rule) (site.RuleTrial, error) {
	if err := r.Check(); err != nil {
		return site.RuleTrial{}, err
	}
	cases, err := recentCases(ctx, tx, r.Businesses)
	if err != nil {
		return site.RuleTrial{}, err
	}
	return site.TrialOf(r, cases), nil
}

func recentCases(ctx context.Context, tx *db.Tx, businesses []settings.Business) (cases []settings.RuleCase, err error) {
	transactions, err := ledgerdb.TransactionsWhere(ctx, tx, `t.kind = any($2) and t.day > $3 order by t.day desc, t.no desc limit $4`,
		businesses, tx.Day-daysTried, casesTried)
	if err != nil {
		return nil, err
	}
	accounts, err := ledgerdb.AccountsByID(ctx, tx, db.Map(transactions, func(t ledger.Transaction) ledger.AccountID { return t.Account })...)
	if err != nil {
		return nil, err
	}
	for _, t := range transactions {
		if t.Checked() {
			cases = append(cases, t.Case(accounts[t.Account], tx.Zone))
		}
	}
	if !slices.Contains(businesses, settings.ForBill) {
		return cases, nil
	}
	bills, err := billdb.RecentCases(ctx, tx, casesTried)
	if err != nil {
		return nil, err
	}
	return append(cases, bills...), nil
}
