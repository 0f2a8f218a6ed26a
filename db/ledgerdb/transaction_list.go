package ledgerdb

import (
	"context"
	"slices"
	"strings"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
)

// ListTransactions returns a page of transactions, usually newest first. It reads no further than
// the filter's days, its account's transactions or the unfinished ones.
func ListTransactions(ctx context.Context, tx *db.Tx, filter TransactionFilter, page db.Page) ([]ledger.ListedTransaction, error) {
	where := filter.condition()
	clause, err := filter.Orders().Clause(where, page)
	if err != nil {
		return nil, err
	}
	if filter.Account == 0 {
		return listTransactions(ctx, tx, clause, where.Args...)
	}
	// Each side's index gives one page. With OR, the account's whole history would be sorted.
	account := where.Arg(filter.Account)
	return listTransactions(ctx, tx, `t.id = any(array(
		(select id `+fromTransactions+`t.account_id = `+account+` and `+clause+`)
		union all
		(select id from transactions t where `+receivedBy(account)+` and `+clause+`)
	)) and `+clause, where.Args...)
}

// ListedByID returns those of the transactions that exist.
func ListedByID(ctx context.Context, tx *db.Tx, ids []ref.ID) (map[ref.ID]ledger.ListedTransaction, error) {
	transactions, err := listTransactions(ctx, tx, `t.id = any($2)`, db.IDs(ids))
	if err != nil {
		return nil, err
	}
	byID := make(map[ref.ID]ledger.ListedTransaction, len(transactions))
	for _, t := range transactions {
		byID[t.ID] = t
	}
	return byID, nil
}

const maxFollowers = 200

// Followers returns what came of a transaction: its refunds, its reversal, and
// the debts that were collected from it.
func Followers(ctx context.Context, tx *db.Tx, id ref.ID) ([]ledger.ListedTransaction, error) {
	return listTransactions(ctx, tx, `t.original_id = $2 order by t.no limit $3`, id, maxFollowers)
}

// FindTransaction returns the one transaction whose id starts with these digits,
// of which there must be as many as people are shown. Otherwise it is db.ErrNotFound.
func FindTransaction(ctx context.Context, tx *db.Tx, digits string) (ledger.Transaction, error) {
	missing := 2*len(ref.ID{}) - len(digits)
	if missing < 0 || len(digits) < len(ref.ID{}.Short()) {
		return ledger.Transaction{}, db.ErrNotFound
	}
	low, err := ref.Parse(digits + strings.Repeat("0", missing))
	if err != nil {
		return ledger.Transaction{}, db.ErrNotFound
	}
	found, err := TransactionsWhere(ctx, tx, `t.id between $2 and $3 limit 2`, low, digits+strings.Repeat("f", missing))
	if err != nil {
		return ledger.Transaction{}, err
	}
	if len(found) != 1 {
		return ledger.Transaction{}, db.ErrNotFound
	}
	return found[0], nil
}

// Backlog is the unfinished transactions in one state.
type Backlog struct {
	State  ledger.State
	Count  int
	Amount money.Amount
}

// Backlogs returns a Backlog for each state that has one.
func Backlogs(ctx context.Context, tx *db.Tx) ([]Backlog, error) {
	return db.All[Backlog](ctx, tx, `
		select t.state, count(*), sum(t.amount)::bigint from transactions t
		where t.institution_id = $1 and `+UnfinishedSQL+` group by t.state order by t.state desc`, tx.Institution())
}

func listTransactions(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]ledger.ListedTransaction, error) {
	transactions, err := TransactionsWhere(ctx, tx, condition, args...)
	if err != nil {
		return nil, err
	}
	if transactions, err = Signed(ctx, tx, transactions...); err != nil {
		return nil, err
	}
	accounts, err := AccountsByID(ctx, tx, db.Map(transactions, func(t ledger.Transaction) ledger.AccountID { return t.Account })...)
	if err != nil {
		return nil, err
	}
	listed := db.Map(transactions, func(t ledger.Transaction) ledger.ListedTransaction {
		one := ledger.ListedTransaction{Transaction: t, About: accounts[t.Account]}
		if tx.Actor.KeptToWings() {
			return one.ForWing()
		}
		return one
	})
	return listed, addHoldCauses(ctx, tx, listed)
}

func addHoldCauses(ctx context.Context, tx *db.Tx, transactions []ledger.ListedTransaction) error {
	ids := slices.DeleteFunc(db.Map(transactions, ledger.ListedTransaction.HoldMoved), ref.ID.IsZero)
	if len(ids) == 0 {
		return nil
	}
	causes, err := db.All[ledger.HoldCause](ctx, tx, `select id, reason, reference from holds where id = any($1)`, db.IDs(ids))
	if err != nil {
		return err
	}
	byID := make(map[ref.ID]ledger.HoldCause, len(causes))
	for _, cause := range causes {
		byID[cause.ID] = cause
	}
	for i, t := range transactions {
		transactions[i].Hold = byID[t.HoldMoved()]
	}
	return nil
}
