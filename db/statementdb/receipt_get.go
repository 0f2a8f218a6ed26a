package statementdb

import (
	"context"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

var receiptRow = db.Row[ledger.Receipt](func(r *ledger.Receipt) db.Fields {
	return db.Fields{
		db.Into("r.id", &r.ID), db.Into("r.no", &r.No), db.Into("r.account_id", &r.Account), db.Into("r.bank_account_id", &r.BankAccount),
		db.Into("r.amount", &r.Amount), db.Into("r.labour", &r.Labour), db.Into("r.reserve", &r.Reserve), db.Into("r.carried", &r.Carried),
		db.Into("r.payer", &r.Payer), db.Into("r.payer_account", &r.PayerAccount), db.Into("r.reference", &r.Reference), db.Into("r.memo", &r.Memo),
		db.Into("r.due_on", &r.DueOn), db.Into("r.state", &r.State), db.Into("r.made_on", &r.MadeOn), db.Into("r.maker", &r.Maker),
		db.Into("r.transaction_id", &r.Transaction), db.Into("r.received_on", &r.ReceivedOn),
	}
})

var selectReceipts = `select ` + receiptRow.SQL() + `, r.seal from receipts r where r.institution_id = $1 and `

var receiptSeals = db.Seals[ledger.Receipt]{
	Content: ledger.Receipt.Content,
	Name:    func(r ledger.Receipt) phrase.Message { return phrase.Say("Expected receipt {0}", r.No) },
	Broken:  func(r *ledger.Receipt) *bool { return &r.Broken },
	Scan:    receiptRow.Scan,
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
