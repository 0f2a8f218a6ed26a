package payoutdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
)

// Reconciler is the two functions of reconciledb that a pull leads to. They are passed in,
// because that package imports this one.
type Reconciler struct {
	// ImportPull stores and explains the lines of one pull.
	ImportPull func(context.Context, *db.Tx, ledger.BankAccountID, []payout.Line) error
	// RoundEnded follows a balance that has a whole pull on either side of it.
	RoundEnded func(context.Context, *db.Tx, ledger.BankAccountID) error
}

// advanceRound acts on an ended step of a round, and orders the next.
func advanceRound(ctx context.Context, tx *db.Tx, reconciler Reconciler, t task, ended payout.Task) error {
	bank, err := ledgerdb.LockBankAccount(ctx, tx, t.BankAccount)
	if err != nil {
		return err
	}
	next := t
	next.FarmID, next.Number = "", 0
	next.Order = payout.Order{Type: payout.Pull, Device: t.Order.Device, Bank: t.Order.Bank, Account: t.Order.Account}
	if t.Purpose == payout.ToRead {
		if reading, read := ended.BalanceOf(t.Order.Account, t.CreatedAt); read {
			if err := statementdb.AddReading(ctx, tx, t.BankAccount, reading); err != nil {
				return err
			}
		}
		next.Purpose = payout.ToConfirm
		return addTask(ctx, tx, next, 0)
	}

	trouble, err := importLines(ctx, tx, reconciler, bank, ended)
	if err != nil {
		return err
	}
	window, err := readWindow(ctx, tx, bank, t.Order, ended.Pull)
	if err != nil {
		return err
	}
	window.Pages = t.Number
	var deeper *payout.Order
	filed := payout.FiledWholly
	switch {
	case trouble.IsZero():
		deeper, err = pullForGap(ctx, tx, bank.ID, t.Purpose, window)
	case t.Order.Paging != nil:
		err = recordGap(ctx, tx, bank.ID, window.Unread(false), "")
	default:
		filed, err = askForFile(ctx, tx, bank.ID, window, ended.ListedWhole(), trouble)
	}
	switch {
	case err != nil:
		return err
	// A balance is trusted only with whole lines on either side of it.
	case filed == payout.NotFiled, filed == payout.FiledSoFar && t.Purpose == payout.ToConfirm:
		return endRound(ctx, tx, bank, trouble)
	case deeper != nil:
		next.Order, next.Number = *deeper, t.Number
		if deeper.Paging != nil {
			next.Number++
		}
	case t.Purpose == payout.ToPull:
		next.Purpose, next.Order.Type = payout.ToRead, payout.Balance
	default:
		if err := reconciler.RoundEnded(ctx, tx, bank.ID); err != nil {
			return err
		}
		return endRound(ctx, tx, bank, phrase.Message{})
	}
	return addTask(ctx, tx, next, 0)
}

func endRound(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, trouble phrase.Message) error {
	_, err := tx.Exec(ctx, `update farm_pulls set trouble = $2, pulled_at = case when $3 then $4 else pulled_at end where bank_account_id = $1`,
		bank.ID, trouble, trouble.IsZero(), tx.Now)
	return err
}

// importLines imports all of a pull's lines, or says why it imports none.
func importLines(ctx context.Context, tx *db.Tx, reconciler Reconciler, bank ledger.BankAccount, ended payout.Task) (phrase.Message, error) {
	if trouble := ended.PullTrouble(bank.Number); !trouble.IsZero() {
		return trouble, nil
	}
	err := tx.Try(ctx, func(tx *db.Tx) error { return reconciler.ImportPull(ctx, tx, bank.ID, ended.Pull.Lines) })
	if refusal, ok := fault.As(err); ok && refusal.Kind != fault.KindUnavailable {
		return refusal.Message, nil
	}
	return phrase.Message{}, err
}

// importForeign uses a pull or a balance that we did not order. Lines are lines,
// whenever they were read. A balance of unknown age only prompts a round of our own.
func importForeign(ctx context.Context, tx *db.Tx, reconciler Reconciler, channel payout.Channel, ended payout.Task) error {
	numbers := db.Map(ended.Balance.Readings, func(r payout.Reading) string { return r.Account })
	if ended.UsableLines() && ended.Pull.Account != "" {
		numbers = []string{ended.Pull.Account}
	}
	banks, err := db.Collect(ctx, tx, pullTarget.Scan,
		selectPullTargets+` where b.channel = $1 and replace(b.number, '-', '') = any($2) order by b.id`, channel.Code, numbers)
	if err != nil {
		return err
	}
	for _, bank := range banks {
		theirs, err := tx.As(ctx, access.System(bank.Institution))
		if err != nil {
			return err
		}
		if ended.Type == payout.Pull {
			joined, err := importForeignLines(ctx, theirs, reconciler, bank.ID, ended)
			if err != nil {
				return err
			}
			if joined {
				continue
			}
		}
		if err := startPull(ctx, theirs, bank); err != nil {
			return err
		}
	}
	return nil
}

func importForeignLines(ctx context.Context, tx *db.Tx, reconciler Reconciler, id ledger.BankAccountID, ended payout.Task) (joined bool, err error) {
	bank, err := ledgerdb.LockBankAccount(ctx, tx, id)
	if err != nil {
		return false, err
	}
	if trouble, err := importLines(ctx, tx, reconciler, bank, ended); err != nil || !trouble.IsZero() {
		return false, err
	}
	window, err := readWindow(ctx, tx, bank, payout.Order{}, ended.Pull)
	return window.Joins(), err
}
