package ledgerdb

import (
	"context"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
)

// Range is some accounting days. An end that is zero is open.
type Range struct{ From, Through calendar.Day }

// InRangeSQL follows a day, and says that it is in the Range whose ends are $2 and $3.
const InRangeSQL = ` between coalesce($2::date, '-infinity') and coalesce($3::date, 'infinity')`

// NextRange returns the days from one on that have so many transactions. The last range has no end.
func NextRange(ctx context.Context, tx *db.Tx, from calendar.Day, count int64) (Range, error) {
	last, err := db.Values[calendar.Day](ctx, tx, `
		select day from transactions where institution_id = $1 and day`+InRangeSQL+` order by day offset $4 limit 1`,
		tx.Institution(), from, tx.Day, count-1)
	if err != nil || len(last) == 0 {
		return Range{From: from}, err
	}
	return Range{from, last[0]}, nil
}

// VerifyRange checks the seals of the transactions that began or were posted in a range, and holds them against
// their entries. So one that is given a day outside the range is still found. Run it in db.Read.
func VerifyRange(ctx context.Context, tx *db.Tx, within Range) (report Report, err error) {
	if err := verifyTransactionSeals(ctx, tx, &report, `t.id = any(array(`+postedWithin+`))`, within.From, within.Through); err != nil {
		return report, err
	}
	if err := verifyAgainstEntries(ctx, tx, &report, oneRange, within.From, within.Through); err != nil {
		return report, err
	}
	// One that has entries in two ranges counts once.
	report.Transactions, err = db.Value[int64](ctx, tx,
		`select count(*) from transactions where institution_id = $1 and day`+InRangeSQL, tx.Institution(), within.From, within.Through)
	return report, err
}

// VerifyHeads checks every account's seal, holds and last entry, and its chain from an earlier mark.
// It counts only the entries after those marks. Run it in db.Read.
func VerifyHeads(ctx context.Context, tx *db.Tx, earlier map[ledger.AccountID]ledger.Mark) (Report, error) {
	var report Report
	err := eachPage(ctx, tx, &report, `$3`, true, func(accounts []ledger.Account) error {
		for _, account := range accounts {
			report.Entries -= earlier[account.ID].Entries
		}
		if err := verifyChains(ctx, tx, &report, accounts, earlier, func(ledger.Mark) {}); err != nil {
			return err
		}
		return verifyLastEntries(ctx, tx, &report, accounts)
	})
	return report, err
}
