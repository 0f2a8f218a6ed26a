// Package receiptdb keeps expected receipts. Any area can expect money and ask
// whether it has come; reconciliation receives it when its line arrives.
package receiptdb

import (
	"context"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/receipt"
	"bursar/domain/ref"
)

const selectReceipts = `
	select r.id, r.account_id, r.amount, r.labour, r.reserve, r.carried, r.payer, r.payer_account, r.reference, r.memo, r.due_on,
		r.no, r.bank_account_id, r.state, r.made_on, r.maker, r.transaction_id, r.received_on, r.seal
	from receipts r where r.institution_id = $1 and `

var seals = db.Seals[receipt.Receipt]{
	Content: receipt.Receipt.Content,
	Name:    func(r receipt.Receipt) phrase.Message { return phrase.Say("Expected receipt {0}", r.No) },
	Broken:  func(r *receipt.Receipt) *bool { return &r.Broken },
	Scan: func(row pgx.CollectableRow) (r receipt.Receipt, err error) {
		err = row.Scan(&r.ID, &r.Account, &r.Amount, &r.Labour, &r.Reserve, &r.Carried, &r.Payer, &r.PayerAccount, &r.Reference, &r.Memo, &r.DueOn,
			&r.No, &r.BankAccount, &r.State, &r.MadeOn, &r.Maker, &r.Transaction, &r.ReceivedOn)
		return r, err
	},
}

// Verify is the db.Check of the receipts' seals.
func Verify(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	return seals.Verify(ctx, tx, selectReceipts+`true order by r.no`, tx.Institution())
}

func where(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]receipt.Receipt, error) {
	return seals.AsFound(ctx, tx, selectReceipts+condition, append([]any{tx.Institution()}, args...)...)
}

// Get returns a receipt, or db.ErrNotFound.
func Get(ctx context.Context, tx *db.Tx, id ref.ID) (receipt.Receipt, error) {
	return db.Only(where(ctx, tx, `r.id = $2`, id))
}

// GetEach returns those of the receipts that exist, oldest first.
func GetEach(ctx context.Context, tx *db.Tx, ids ...ref.ID) ([]receipt.Receipt, error) {
	return where(ctx, tx, `r.id = any($2) order by r.no`, db.IDs(ids))
}

// Expected returns what a bank account still waits for, oldest first.
func Expected(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID) ([]receipt.Receipt, error) {
	return where(ctx, tx, `r.bank_account_id = $2 and r.state = 'expected' order by r.no`, bank)
}

// Overdue counts and sums the receipts that should have come before today.
func Overdue(ctx context.Context, tx *db.Tx) (count int, amount money.Amount, err error) {
	err = tx.QueryRow(ctx, `select count(*), coalesce(sum(amount), 0)::bigint from receipts where institution_id = $1 and state = 'expected' and due_on < $2`,
		tx.Institution(), tx.Day).Scan(&count, &amount)
	return count, amount, err
}

// Filter narrows a list. Its zero value is every receipt.
type Filter struct {
	BankAccount ledger.BankAccountID
	State       receipt.State
}

// List returns up to limit receipts, newest first, that come before the given No.
func List(ctx context.Context, tx *db.Tx, filter Filter, before int64, limit int) ([]receipt.Receipt, error) {
	return where(ctx, tx, `($2::bigint = 0 or r.no < $2) and $3::bigint in (0, r.bank_account_id) and $4 in ('', r.state)
		order by r.no desc limit $5`, before, filter.BankAccount, filter.State, limit)
}

// About is the subject of a receipt's timeline.
func About(id ref.ID) db.Subject { return db.About("receipt", id) }
