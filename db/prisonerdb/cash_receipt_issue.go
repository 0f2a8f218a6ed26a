package prisonerdb

import (
	"context"
	"errors"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

// CashDeposit is cash handed over for a prisoner.
type CashDeposit struct {
	Account string       `json:"account"` // the prisoner's number
	Amount  money.Amount `json:"amount"`
	Payer   string       `json:"payer"`
	Memo    string       `json:"memo"`
	// OtherCash is the clerk's answer, during a recovery, that an equal receipt is for another payment.
	OtherCash bool `json:"other_cash,omitempty"`
}

func (d CashDeposit) check() error { return fault.RequireText("payer", d.Payer, ledger.MaxNameLength) }

func (d CashDeposit) credit(id ref.ID, account ledger.AccountID) ledger.Credit {
	return ledger.Credit{ID: id, Kind: ledger.KindCash, Account: account, Amount: d.Amount, Unbanked: true, Details: ledger.Details{Party: d.Payer, Memo: d.Memo}}
}

// lockCounter returns the last number given out. Whatever changes a sheet holds this
// lock, which comes before any transaction's or account's.
func lockCounter(ctx context.Context, tx *db.Tx) (int64, error) {
	return db.Value[int64](ctx, tx, `insert into cash_counters as c values ($1, 0)
		on conflict (institution_id) do update set last_no = c.last_no returning last_no`, tx.Institution())
}

// CodeOverCap refuses cash that a supervisor may still allow.
const CodeOverCap = "over_cap"

// TakeCash credits the cash at once, under the next receipt number, and puts it on the
// actor's sheet. The same key again gives the first receipt. Cash over a cap is refused with CodeOverCap.
func TakeCash(ctx context.Context, tx *db.Tx, key string, deposit CashDeposit) (prisoner.CashReceipt, error) {
	return issueReceipt(ctx, tx, tx.CallerID(key), deposit, false)
}

func issueReceipt(ctx context.Context, tx *db.Tx, id ref.ID, deposit CashDeposit, approved bool) (prisoner.CashReceipt, error) {
	if err := deposit.check(); err != nil {
		return prisoner.CashReceipt{}, err
	}
	account, err := ledgerdb.Prisoner(ctx, tx, deposit.Account)
	if err != nil {
		return prisoner.CashReceipt{}, err
	}
	last, err := lockCounter(ctx, tx)
	if err != nil {
		return prisoner.CashReceipt{}, err
	}
	order := deposit.credit(id, account.ID)
	order.Reference = prisoner.ReceiptNumber(last + 1)
	first, err := CashReceipt(ctx, tx, order.ID)
	switch {
	case err == nil:
		order.Reference, order.Batch = first.Reference, first.Batch
	case errors.Is(err, db.ErrNotFound):
		if err := checkNumbering(ctx, tx); err != nil {
			return prisoner.CashReceipt{}, err
		}
		if err := checkNotEnteredTwice(ctx, tx, account, deposit, false); err != nil {
			return prisoner.CashReceipt{}, err
		}
		objection, err := CashCapObjection(ctx, tx, deposit)
		if err != nil {
			return prisoner.CashReceipt{}, err
		}
		if !approved && !objection.IsZero() {
			return prisoner.CashReceipt{}, fault.Invalid(CodeOverCap, "{0} Hand the cash back, or send it for review.", objection).On("amount")
		}
		if order.Batch, err = useReceiptNumber(ctx, tx, order.ID, last+1, account.BankAccount, tx.Day); err != nil {
			return prisoner.CashReceipt{}, err
		}
	default:
		return prisoner.CashReceipt{}, err
	}
	posted, err := ledgerdb.PostOne(ctx, tx, order)
	if err != nil {
		return prisoner.CashReceipt{}, err
	}
	return prisoner.CashReceipt{Transaction: posted.Transaction, Prisoner: account}, nil
}

// useReceiptNumber uses up a receipt number, and returns the sheet that it goes on.
func useReceiptNumber(ctx context.Context, tx *db.Tx, receipt ref.ID, no int64, bank ledger.BankAccountID, day calendar.Day) (ref.ID, error) {
	return db.Value[ref.ID](ctx, tx, `
		with counted as (update cash_counters set last_no = greatest(last_no, $2) where institution_id = $1),
		sheet as (
			insert into cash_sheets as s (id, institution_id, bank_account_id, clerk, day) values ($4, $1, $5, $6, $7)
			on conflict (institution_id, bank_account_id, clerk, day) where banked_on is null do update set clerk = s.clerk
			returning id)
		insert into cash_receipts select $1, $2, $3, id from sheet returning sheet_id`,
		tx.Institution(), no, receipt, tx.DerivedID("cash sheet", receipt.String()), bank, tx.Actor.Ref, day)
}
