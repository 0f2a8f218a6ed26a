package ledgerdb

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/ref"
)

// lockBook takes the locks in the one order: transactions, prisoners' accounts by
// id, house accounts by id. An account's lock also guards its holds.
func lockBook(ctx context.Context, tx *db.Tx, needs *ledger.Needs) (*ledger.Book, error) {
	l := loader{tx: tx, needs: needs}
	if err := l.lockTransactions(ctx, needs.Transactions); err != nil {
		return nil, err
	}
	if err := l.loadCaused(ctx); err != nil {
		return nil, err
	}
	waiting, err := l.lockPrisoners(ctx)
	if err != nil {
		return nil, err
	}
	if err := l.loadInTransit(ctx); err != nil {
		return nil, err
	}
	// Out of order, since only the holds name them. Cancelling one at this very
	// moment is a deadlock, which db.Write resolves.
	if err := l.lockTransactions(ctx, waiting); err != nil {
		return nil, err
	}
	if err := l.lockHouses(ctx); err != nil {
		return nil, err
	}
	terms := ledger.Terms{Now: tx.Now, Zone: tx.Zone, Day: tx.Day, Actor: tx.Actor.Ref, Approval: tx.Approval, Settings: tx.Settings}
	return ledger.NewBook(terms, l.accounts, l.transactions), nil
}

type loader struct {
	tx           *db.Tx
	needs        *ledger.Needs
	accounts     []ledger.Account
	transactions []ledger.Transaction
}

func (l *loader) lockTransactions(ctx context.Context, ids []ref.ID) error {
	if len(ids) == 0 {
		return nil
	}
	locked, err := TransactionsWhere(ctx, l.tx, `t.id = any($2) order by t.id for no key update`, db.IDs(ids))
	if err != nil {
		return err
	}
	for _, transaction := range locked {
		l.needs.Follow(transaction)
	}
	l.transactions = append(l.transactions, locked...)
	return nil
}

// loadCaused loads what was taken from the credits that are to be undone. The credits' locks guard it.
func (l *loader) loadCaused(ctx context.Context) error {
	if len(l.needs.Undoing) == 0 {
		return nil
	}
	caused, err := TransactionsWhere(ctx, l.tx, `t.original_id = any($2) and t.kind in ('freeze', 'collection') order by t.no`, db.IDs(l.needs.Undoing))
	if err != nil {
		return err
	}
	for _, transaction := range caused {
		l.needs.Follow(transaction)
	}
	l.transactions = append(l.transactions, caused...)
	return nil
}

// loadInTransit loads the payouts that may carry a share of a credit that is to be undone. They
// are only read, and cannot end without their accounts' locks.
func (l *loader) loadInTransit(ctx context.Context) error {
	if len(l.needs.Undoing) == 0 {
		return nil
	}
	var payers []ledger.AccountID
	for _, account := range l.accounts {
		if account.InTransit > 0 {
			payers = append(payers, account.ID)
		}
	}
	if len(payers) == 0 {
		return nil
	}
	away, err := TransactionsWhere(ctx, l.tx, InTransitSQL+` and t.from_id = any($2) and t.id <> all($3)`,
		payers, db.IDs(l.needs.Transactions))
	if err != nil {
		return err
	}
	l.transactions = append(l.transactions, away...)
	return nil
}

func (l *loader) lockPrisoners(ctx context.Context) (waiting []ref.ID, err error) {
	var (
		batch pgx.Batch
		holds []sealedHold
		ids   = l.accountIDs()
	)
	l.accounts = slices.Grow(l.accounts, len(ids))
	queue(&batch, &l.accounts, scanAccount(l.tx),
		selectAccounts+`a.id = any($2) and a.kind = 'prisoner' order by a.id for no key update`, l.tx.Institution(), ids)
	queue(&batch, &holds, scanHold(l.tx),
		selectHolds+`h.account_id = any($1) and (h.open or h.id = any($2) or h.reason = 'debt' and h.reference = any($3)
			or $4 and h.reason = 'judgment')`+oldestHoldFirst,
		ids, db.IDs(l.needs.Holds), l.needs.Debts, len(l.needs.Undoing) > 0)
	if err := l.tx.Send(ctx, &batch); err != nil {
		return nil, err
	}
	attachHolds(l.accounts, holds)
	for _, hold := range holds {
		if l.needs.FollowHold(hold.Hold) {
			waiting = append(waiting, hold.ID)
		}
	}
	return waiting, nil
}

func (l *loader) lockHouses(ctx context.Context) error {
	ids := l.accountIDs()
	// Prisoners' accounts are sorted by id.
	ids = slices.DeleteFunc(ids, func(id int64) bool {
		_, isPrisoner := slices.BinarySearchFunc(l.accounts, id, func(a ledger.Account, id int64) int { return int(int64(a.ID) - id) })
		return isPrisoner
	})
	if l.needs.Shortfall {
		banks := db.Map(l.accounts, func(a ledger.Account) int64 { return int64(a.BankAccount) })
		shortfalls, err := db.Values[int64](ctx, l.tx, `select id from accounts where kind = 'shortfall' and bank_account_id = any($1)`, distinct(banks))
		if err != nil {
			return err
		}
		ids = append(ids, shortfalls...)
	}

	var batch pgx.Batch
	if len(ids) > 0 {
		queue(&batch, &l.accounts, scanAccount(l.tx),
			selectAccounts+`a.id = any($2) and a.kind <> 'prisoner' order by a.id for no key update`, l.tx.Institution(), ids)
	}
	// Looked up last, so that a request with the same key which held one of these locks is seen.
	queue(&batch, &l.transactions, scanTransaction(l.tx), selectTransactions+`t.id = any($2)`, l.tx.Institution(), db.IDs(l.needs.Making))
	return l.tx.Send(ctx, &batch)
}

func (l *loader) accountIDs() []int64 {
	ids := distinct(db.Map(l.needs.Accounts, func(id ledger.AccountID) int64 { return int64(id) }))
	return slices.DeleteFunc(ids, func(id int64) bool { return id == 0 })
}

func distinct(ids []int64) []int64 {
	slices.Sort(ids)
	return slices.Compact(ids)
}

// queue adds a query to a pipeline, and appends its rows to into.
func queue[T any](batch *pgx.Batch, into *[]T, scan pgx.RowToFunc[T], sql string, args ...any) {
	batch.Queue(sql, args...).Query(func(rows pgx.Rows) (err error) {
		*into, err = pgx.AppendRows(*into, rows, scan)
		return err
	})
}
