package statementdb

import (
	"context"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

const selectReceipts = `
	select r.id, r.account_id, r.amount, r.labour, r.reserve, r.carried, r.payer, r.payer_account, r.reference, r.memo, r.due_on,
		r.no, r.bank_account_id, r.state, r.made_on, r.maker, r.transaction_id, r.received_on, r.seal
	from receipts r where r.institution_id = $1 and `

var receiptSeals = db.Seals[ledger.Receipt]{
	Content: ledger.Receipt.Content,
	Name:    func(r ledger.Receipt) phrase.Message { return phrase.Say("Expected receipt {0}", r.No) },
	Broken:  func(r *ledger.Receipt) *bool { return &r.Broken },
	Scan: func(row pgx.CollectableRow) (r ledger.Receipt, err error) {
		err = row.Scan(&r.ID, &r.Account, &r.Amount, &r.Labour, &r.Reserve, &r.Carried, &r.Payer, &r.PayerAccount, &r.Reference, &r.Memo, &r.DueOn,
			&r.No, &r.BankAccount, &r.State, &r.MadeOn, &r.Maker, &r.Transaction, &r.ReceivedOn)
		return r, err
	},
}

// VerifyReceipts is the db.Check of the receipts' seals.
func VerifyReceipts(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	return receiptSeals.Verify(ctx, tx, selectReceipts+`true order by r.no`, tx.Institution())
}

func receiptsWhere(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]ledger.Receipt, error) {
	return receiptSeals.AsFound(ctx, tx, selectReceipts+condition, append([]any{tx.Institution()}, args...)...)
}

// GetReceipt returns a receipt, or db.ErrNotFound.
func GetReceipt(ctx context.Context, tx *db.Tx, id ref.ID) (ledger.Receipt, error) {
	return db.Only(receiptsWhere(ctx, tx, `r.id = $2`, id))
}

// GetReceipts returns those of the receipts that exist, oldest first.
func GetReceipts(ctx context.Context, tx *db.Tx, ids ...ref.ID) ([]ledger.Receipt, error) {
	return receiptsWhere(ctx, tx, `r.id = any($2) order by r.no`, db.IDs(ids))
}

// ExpectedReceipts returns what a bank account still waits for, oldest first.
func ExpectedReceipts(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID) ([]ledger.Receipt, error) {
	return receiptsWhere(ctx, tx, `r.bank_account_id = $2 and r.state = 'expected' order by r.no`, bank)
}

// OverdueReceipts counts and sums the receipts that should have come before today.
func OverdueReceipts(ctx context.Context, tx *db.Tx) (count int, amount money.Amount, err error) {
	err = tx.QueryRow(ctx, `select count(*), coalesce(sum(amount), 0)::bigint from receipts where institution_id = $1 and state = 'expected' and due_on < $2`,
		tx.Institution(), tx.Day).Scan(&count, &amount)
	return count, amount, err
}

// ReceiptFilter narrows a list. Its zero value is every receipt.
type ReceiptFilter struct {
	BankAccount ledger.BankAccountID
	State       ledger.ReceiptState
}

// Receipts returns up to limit receipts, newest first, that come before the given No.
func Receipts(ctx context.Context, tx *db.Tx, filter ReceiptFilter, before int64, limit int) ([]ledger.Receipt, error) {
	return receiptsWhere(ctx, tx, `($2::bigint = 0 or r.no < $2) and $3::bigint in (0, r.bank_account_id) and $4 in ('', r.state)
		order by r.no desc limit $5`, before, filter.BankAccount, filter.State, limit)
}

// AboutReceipt is the subject of a receipt's timeline.
func AboutReceipt(id ref.ID) db.Subject { return db.About("receipt", id) }
