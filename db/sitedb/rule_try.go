package sitedb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/db/ledgerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/settings"
)

const (
	casesTried    = 1000
	daysTried     = 90
	examplesShown = 5
)

// RuleTrial is what a rule would have done to recent cases.
type RuleTrial struct {
	Tried, Refused, Failed int
	// Examples are refused cases, without names: an administrator does not read the books.
	Examples []phrase.Message
}

// Facts describes the trial.
func (t RuleTrial) Facts() []phrase.Fact {
	facts := []phrase.Fact{phrase.Is("Dry run",
		phrase.Say("Of {0|recent case|recent cases}, it would refuse {1}, and could not be worked out for {2}.", t.Tried, t.Refused, t.Failed))}
	for _, example := range t.Examples {
		facts = append(facts, phrase.Is("Would be refused", example))
	}
	return facts
}

// TryRule runs a rule on the latest cases of its businesses, and changes nothing.
// Accounts are seen as they stand now.
func TryRule(ctx context.Context, tx *db.Tx, r settings.Rule) (trial RuleTrial, err error) {
	if err := r.Check(); err != nil {
		return trial, err
	}
	cases, err := recentCases(ctx, tx, r.Businesses)
	if err != nil {
		return RuleTrial{}, err
	}
	for _, c := range cases {
		trial.Tried++
		switch fault.Code(settings.Rules{r}.Apply(c)) {
		case "":
			continue
		case settings.CodeRuleFailed:
			trial.Failed++
		default:
			trial.Refused++
		}
		if len(trial.Examples) < examplesShown {
			trial.Examples = append(trial.Examples, phrase.Say("{0} of {1} on {2}", settings.Business(c.Business), money.Amount(c.Amount), c.Date))
		}
	}
	return trial, nil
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
