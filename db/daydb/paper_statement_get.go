package daydb

import (
	"cmp"
	"context"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/day"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/ref"
)

// AccountStatement returns a prisoner's account over a period.
func AccountStatement(ctx context.Context, tx *db.Tx, number string, period day.Period) (day.Statement, error) {
	account, err := ledgerdb.Prisoner(ctx, tx, number)
	if err != nil {
		return day.Statement{}, fault.On("account", err)
	}
	if err := period.Check(tx.Day); err != nil {
		return day.Statement{}, err
	}
	entries, err := ledgerdb.ListEntries(ctx, tx, account.ID, period.From, period.To, 0, day.MaxPaperEntries+1)
	if err != nil {
		return day.Statement{}, err
	}
	if len(entries) > day.MaxPaperEntries {
		return day.Statement{}, fault.TooLarge("too_many_entries", "A paper covers at most {0} entries. Choose a shorter period.", day.MaxPaperEntries).On("from")
	}
	// Around the cut-off, an account's entries may be numbered out of the order of their days.
	slices.SortFunc(entries, func(a, b ledger.ListedEntry) int { return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Seq, b.Seq)) })
	opening, err := BalancesAt(ctx, tx, period.From-1, account.ID)
	if err != nil {
		return day.Statement{}, err
	}
	return day.NewStatement(account, period, opening[account.ID], entries), nil
}

// Certificate returns a prisoner's income and spending over a period. It starts no earlier than
// the account's first entry, since months that the books know nothing of would lower the average.
func Certificate(ctx context.Context, tx *db.Tx, number string, period day.Period) (day.Certificate, error) {
	statement, err := AccountStatement(ctx, tx, number, period)
	if err != nil {
		return day.Certificate{}, err
	}
	first, err := ledgerdb.EntriesWhere(ctx, tx, `e.account_id = $1 order by e.day limit 1`, statement.Account.ID)
	if err != nil {
		return day.Certificate{}, err
	}
	if len(first) == 0 || first[0].Day > period.To {
		return day.Certificate{}, fault.Invalid("no_entries", "Account {0} has no entry up to {1}.", statement.Account.Number, period.To).On("to")
	}
	statement.From = max(period.From, first[0].Day)
	undone, err := ledgerdb.TransactionsWhere(ctx, tx, `t.id = any($2)`, db.IDs(db.Map(statement.Lines, func(l day.StatementLine) ref.ID { return l.Of.Original })))
	if err != nil {
		return day.Certificate{}, err
	}
	originals := make(map[ref.ID]ledger.Transaction, len(undone))
	for _, t := range undone {
		originals[t.ID] = t
	}
	return day.NewCertificate(statement, originals), nil
}
