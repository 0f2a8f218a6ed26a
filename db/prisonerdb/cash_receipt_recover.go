package prisonerdb

import (
	"context"
	"errors"
	"time"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
)

// ReceiptNumbering says how far receipts have got, and which were lost. The books must be Behind.
func ReceiptNumbering(ctx context.Context, tx *db.Tx) (n prisoner.ReceiptNumbering, _ error) {
	gap, err := admindb.LostPeriod(ctx, tx)
	if err != nil || !tx.Behind {
		return n, err
	}
	var keptAt *time.Time
	err = tx.QueryRow(ctx, `
		select coalesce(c.last_no, 0), case when c.confirmed_at >= $2 then c.confirmed_by else '' end, coalesce(kept.no, 0), kept.created_at
		from (select) one left join cash_counters c on c.institution_id = $1 left join (
			select r.no, t.created_at from cash_receipts r join transactions t on t.id = r.transaction_id
			where r.institution_id = $1 and t.created_at < $2 order by r.no desc limit 1) kept on true`,
		tx.Institution(), gap.To).Scan(&n.Last, &n.ConfirmedBy, &n.Kept, &keptAt)
	if err != nil {
		return n, err
	}
	if keptAt != nil {
		n.KeptAt = *keptAt
	}
	// Those still open from an earlier loss stay listed.
	n.Lost, err = db.All[prisoner.LostReceipt](ctx, tx, `
		select l.no, t.id, coalesce(t.amount, 0), concat_ws(' ', a.number, a.name), coalesce(t.maker, ''),
			t.state is not distinct from 'reversed', l.voided_by, l.reason
		from lost_receipts l left join cash_receipts r using (institution_id, no) left join transactions t on t.id = r.transaction_id
			left join accounts a on a.id = t.account_id
		where l.institution_id = $1 and (l.listed_at >= $2 or t.id is null and l.voided_by = '') order by l.no`, tx.Institution(), gap.From)
	return n, err
}

// checkNumbering refuses while the next number may be on a receipt that the books have forgotten.
func checkNumbering(ctx context.Context, tx *db.Tx) error {
	if err := tx.CheckNewest(ctx); !errors.Is(err, db.ErrBehind) {
		return err
	}
	numbering, err := ReceiptNumbering(ctx, tx)
	if err != nil || numbering.ConfirmedBy != "" {
		return err
	}
	return fault.Conflict("receipts_unconfirmed", "The books may lack the latest receipts. First say under Recovery which is the last on paper, so that no number is used twice.")
}

// checkNotEnteredTwice keeps a lost receipt from being both entered again and taken as new cash. It refuses
// the second of two equal receipts, of which one has a lost number, until the clerk says that they differ.
func checkNotEnteredTwice(ctx context.Context, tx *db.Tx, account ledger.Account, deposit CashDeposit, lostNumber bool) error {
	if !tx.Behind {
		return nil
	}
	gap, err := admindb.LostPeriod(ctx, tx)
	if err != nil {
		return err
	}
	equal, err := db.Values[int64](ctx, tx, `
		select r.no from cash_receipts r join transactions t on t.id = r.transaction_id left join lost_receipts l on (l.institution_id, l.no) = (r.institution_id, r.no)
		where r.institution_id = $1 and t.account_id = $2 and t.amount = $3 and t.state = 'success' and t.created_at >= $4 and (l.no is null) = $5
		order by r.no limit 1`, tx.Institution(), account.ID, deposit.Amount, gap.To, lostNumber)
	if err != nil || len(equal) == 0 {
		return err
	}
	if !deposit.OtherCash {
		return fault.Conflict("possible_duplicate",
			"Receipt {0}, entered since the loss, has the same prisoner and amount. If it is this cash, do not enter it twice. If not, tick “This is other cash”.",
			prisoner.ReceiptNumber(equal[0])).On("other_cash")
	}
	tx.Audit(admindb.AboutRestore, "cash.said_to_differ",
		phrase.Say("Said that {0} for {1} is other cash than receipt {2}.", deposit.Amount, account.Title(), prisoner.ReceiptNumber(equal[0])))
	return nil
}

func lockNumbering(ctx context.Context, tx *db.Tx) (prisoner.ReceiptNumbering, error) {
	if !tx.Behind {
		return prisoner.ReceiptNumbering{}, admindb.ErrNotBehind
	}
	if _, err := lockCounter(ctx, tx); err != nil {
		return prisoner.ReceiptNumbering{}, err
	}
	return ReceiptNumbering(ctx, tx)
}

// ConfirmLastReceipt records which receipt a person says is the last on paper.
// New receipts go on after it, and the numbers between are listed as lost.
func ConfirmLastReceipt(ctx context.Context, tx *db.Tx, no int64) error {
	numbering, err := lockNumbering(ctx, tx)
	if err != nil {
		return err
	}
	if err := numbering.CheckLastOnPaper(no); err != nil {
		return err
	}
	tx.Audit(admindb.AboutRestore, "cash.numbering_confirmed",
		phrase.Say("The last receipt on paper is {0}, so the books lack {1|cash receipt|cash receipts}.", prisoner.ReceiptNumber(no), no-numbering.Last))
	_, err = tx.Exec(ctx, `
		with listed as (insert into lost_receipts select $1, generate_series($2::bigint + 1, $3::bigint), $4)
		update cash_counters set last_no = $3, confirmed_at = $4, confirmed_by = $5 where institution_id = $1`,
		tx.Institution(), numbering.Last, no, tx.Now, tx.Actor.Ref)
	if err != nil {
		return err
	}
	return weighWaitingCash(ctx, tx)
}

// weighWaitingCash looks again at the credits of every bank account, since any may have waited for the lost receipts.
func weighWaitingCash(ctx context.Context, tx *db.Tx) error {
	return statementdb.WeighAgain(ctx, tx, 0)
}

// ReenterReceipt credits a lost receipt under its own number, on the actor's sheet of the day that it bears.
// No cap applies: the cash has been taken, and the reviewer of the recovery sees it.
func ReenterReceipt(ctx context.Context, tx *db.Tx, no int64, day calendar.Day, deposit CashDeposit) (prisoner.CashReceipt, error) {
	if err := deposit.check(); err != nil {
		return prisoner.CashReceipt{}, err
	}
	account, err := ledgerdb.Prisoner(ctx, tx, deposit.Account)
	if err != nil {
		return prisoner.CashReceipt{}, err
	}
	numbering, err := lockNumbering(ctx, tx)
	if err != nil {
		return prisoner.CashReceipt{}, err
	}
	if err := numbering.CheckUnused(no); err != nil {
		return prisoner.CashReceipt{}, err
	}
	if err := numbering.CheckLostDay(no, day, tx.Day, tx.Zone); err != nil {
		return prisoner.CashReceipt{}, err
	}
	if err := checkNotEnteredTwice(ctx, tx, account, deposit, true); err != nil {
		return prisoner.CashReceipt{}, err
	}
	order := deposit.credit(tx.DerivedID("lost receipt", prisoner.ReceiptNumber(no)), account.ID)
	order.Reference, order.ValueDay = prisoner.ReceiptNumber(no), day
	if order.Batch, err = useReceiptNumber(ctx, tx, order.ID, no, account.BankAccount, day); err != nil {
		return prisoner.CashReceipt{}, err
	}
	posted, err := ledgerdb.PostOne(ctx, tx, order)
	if err != nil {
		return prisoner.CashReceipt{}, err
	}
	tx.Audit(admindb.AboutRestore, "cash.entered_again", phrase.Say("Entered receipt {0} again: {1} for {2}.", order.Reference, deposit.Amount, account.Title()))
	// It may have been marked as void by mistake.
	if _, err := tx.Exec(ctx, `update lost_receipts set voided_by = '', reason = '' where institution_id = $1 and no = $2`, tx.Institution(), no); err != nil {
		return prisoner.CashReceipt{}, err
	}
	return prisoner.CashReceipt{Transaction: posted.Transaction, Prisoner: account}, weighWaitingCash(ctx, tx)
}

// VoidLostReceipts records that no money stands behind lost numbers. They are never given out again.
func VoidLostReceipts(ctx context.Context, tx *db.Tx, numbers []int64, reason string) error {
	if err := fault.RequireText("reason", reason, ledger.MaxTextLength); err != nil {
		return err
	}
	numbering, err := lockNumbering(ctx, tx)
	if err != nil {
		return err
	}
	for _, no := range numbers {
		if err := numbering.CheckLost(no); err != nil {
			return err
		}
		tx.Audit(admindb.AboutRestore, "cash.lost_voided", phrase.Say("Receipt {0} was void or unused: {1}", prisoner.ReceiptNumber(no), reason))
	}
	_, err = tx.Exec(ctx, `update lost_receipts set voided_by = $3, reason = $4 where institution_id = $1 and no = any($2)`,
		tx.Institution(), numbers, tx.Actor.Ref, reason)
	if err != nil {
		return err
	}
	return weighWaitingCash(ctx, tx)
}
