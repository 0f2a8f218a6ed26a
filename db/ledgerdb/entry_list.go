package ledgerdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/ref"
)

// ListEntries returns up to limit of an account's entries from before the one
// numbered after, newest first. A zero day or number sets no bound.
func ListEntries(ctx context.Context, tx *db.Tx, account ledger.AccountID, from, to calendar.Day, after int64, limit int) ([]ledger.ListedEntry, error) {
	var where db.Condition
	where.And(`e.account_id = (select id from accounts where institution_id = $1 and id = ?)`, account)
	where.AndIf(from != 0, `e.day >= ?`, from)
	where.AndIf(to != 0, `e.day <= ?`, to)
	where.AndIf(after != 0, `e.seq < ?`, after)
	return listEntries(ctx, tx, where.Page("e.seq desc", limit), where.Args...)
}

// EntriesOf returns what a transaction posted, step by step.
func EntriesOf(ctx context.Context, tx *db.Tx, id ref.ID) ([]ledger.ListedEntry, error) {
	return listEntries(ctx, tx, `
		e.transaction_id = (select id from transactions where institution_id = $1 and id = $2) order by e.at, e.book, e.seq`, id)
}

func listEntries(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]ledger.ListedEntry, error) {
	entries, err := EntriesWhere(ctx, tx, condition, append([]any{tx.Institution()}, args...)...)
	if err != nil {
		return nil, err
	}
	accounts, err := AccountsByID(ctx, tx, db.Map(entries, func(e ledger.Entry) ledger.AccountID { return e.Account })...)
	if err != nil {
		return nil, err
	}
	transactions, err := listTransactions(ctx, tx, `t.id = any($2)`, db.Map(entries, func(e ledger.Entry) [16]byte { return e.Transaction }))
	if err == nil {
		err = addHoldCauses(ctx, tx, transactions)
	}
	byID := make(map[ref.ID]ledger.ListedTransaction, len(transactions))
	for _, t := range transactions {
		byID[t.ID] = t
	}
	return db.Map(entries, func(e ledger.Entry) ledger.ListedEntry {
		return ledger.ListedEntry{Entry: e, In: accounts[e.Account], Of: byID[e.Transaction]}
	}), err
}

func addHoldCauses(ctx context.Context, tx *db.Tx, transactions []ledger.ListedTransaction) error {
	ids := slices.DeleteFunc(db.Map(transactions, ledger.ListedTransaction.HoldMoved), ref.ID.IsZero)
	if len(ids) == 0 {
		return nil
	}
	causes, err := db.All[ledger.HoldCause](ctx, tx, `select id, reason, reference from holds where id = any($1)`, db.IDs(ids))
	byID := make(map[ref.ID]ledger.HoldCause, len(causes))
	for _, cause := range causes {
		byID[cause.ID] = cause
	}
	for i, t := range transactions {
		transactions[i].Hold = byID[t.HoldMoved()]
	}
	return err
}
