package payoutdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// PullIntake is where what Farm has read goes. It is handed in because reconciliation
// orders pulls in its turn.
type PullIntake struct {
	// Lines stores and explains the lines of one pull.
	Lines func(context.Context, *db.Tx, ledger.BankAccountID, []payout.Line) error
	// RoundEnded follows a balance that has a whole pull on either side of it.
	RoundEnded func(context.Context, *db.Tx, ledger.BankAccountID) error
}

// pulled acts on an ended step of a round, and orders the next.
func pulled(ctx context.Context, tx *db.Tx, intake PullIntake, t task, ended payout.Task) error {
	bank, err := ledgerdb.LockBankAccount(ctx, tx, t.BankAccount)
	if err != nil {
		return err
	}
	next := t
	next.FarmID, next.Number = "", 0
	next.Order = payout.Order{Type: payout.Pull, Device: t.Order.Device, Bank: t.Order.Bank, Account: t.Order.Account}
	if t.Purpose == payout.ToRead {
		if err := keepReading(ctx, tx, t, ended); err != nil {
			return err
		}
		next.Purpose = payout.ToConfirm
		return add(ctx, tx, next, 0)
	}

	trouble, err := takeLines(ctx, tx, intake, bank, ended)
	if err != nil {
		return err
	}
	if !trouble.IsZero() && t.Order.Paging == nil {
		return endRound(ctx, tx, bank, trouble)
	}
	deeper, err := chaseGap(ctx, tx, bank, t, ended.Pull, trouble.IsZero())
	switch {
	case err != nil:
		return err
	case deeper != nil:
		next.Order, next.Number = *deeper, t.Number+count(deeper.Paging != nil)
	case t.Purpose == payout.ToPull:
		next.Purpose, next.Order.Type = payout.ToRead, payout.Balance
	default:
		if err := intake.RoundEnded(ctx, tx, bank.ID); err != nil {
			return err
		}
		return endRound(ctx, tx, bank, phrase.Message{})
	}
	return add(ctx, tx, next, 0)
}

func endRound(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, trouble phrase.Message) error {
	_, err := tx.Exec(ctx, `update farm_pulls set trouble = $2, pulled_at = case when $3 then $4 else pulled_at end where bank_account_id = $1`,
		bank.ID, trouble, trouble.IsZero(), tx.Now)
	return err
}

// takeLines takes all of a pull's lines, or says why it takes none.
func takeLines(ctx context.Context, tx *db.Tx, intake PullIntake, bank ledger.BankAccount, ended payout.Task) (phrase.Message, error) {
	switch other := ended.Pull.Account; {
	case len(ended.Errors) > 0:
		return phrase.Say("Farm could not read the lines ({0}).", ended.Cause()), nil
	case ended.Type != payout.Pull || !ended.UsableLines():
		return phrase.Say("Farm’s list of lines was incomplete or unreadable, so none of it was taken."), nil
	case other != "" && other != payout.PlainNumber(bank.Number):
		return phrase.Say("Farm sent the lines of another account, {0}.", other), nil
	}
	err := tx.Try(ctx, func(tx *db.Tx) error { return intake.Lines(ctx, tx, bank.ID, ended.Pull.Lines) })
	if refusal, ok := fault.As(err); ok && refusal.Kind != fault.KindUnavailable {
		return refusal.Message, nil
	}
	return phrase.Message{}, err
}

// keepReading dates a balance to when it was ordered, the earliest that it can be from.
func keepReading(ctx context.Context, tx *db.Tx, t task, ended payout.Task) error {
	if ended.State != payout.Succeeded || len(ended.Errors) > 0 {
		return nil
	}
	reading := statement.Reading{At: t.CreatedAt, Partial: ended.Balance.Partial || ended.Garbled}
	ours := slices.DeleteFunc(slices.Clone(ended.Balance.Readings), func(r payout.Reading) bool {
		return r.Account != payout.PlainNumber(t.Order.Account)
	})
	if len(ours) == 1 {
		reading.Balance = ours[0].Balance
	}
	return statementdb.AddReading(ctx, tx, t.BankAccount, reading)
}

// takeUnasked uses a pull or a balance that we did not order. Lines are lines,
// whenever they were read. A balance of unknown age only prompts a round of our own.
func takeUnasked(ctx context.Context, tx *db.Tx, intake PullIntake, channel payout.Channel, ended payout.Task) error {
	numbers := db.Map(ended.Balance.Readings, func(r payout.Reading) string { return r.Account })
	if ended.UsableLines() && ended.Pull.Account != "" {
		numbers = []string{ended.Pull.Account}
	}
	banks, err := db.Collect(ctx, tx, scanBankAccount,
		selectBankAccount+` where b.channel = $1 and replace(b.number, '-', '') = any($2) order by b.id`, channel.Code, numbers)
	if err != nil {
		return err
	}
	for _, bank := range banks {
		theirs, err := tx.As(ctx, access.System(bank.Institution))
		if err != nil {
			return err
		}
		joined := false
		if ended.Type == payout.Pull {
			joined, err = takeUnaskedLines(ctx, theirs, intake, bank.ID, ended)
		}
		if err == nil && !joined {
			err = startPull(ctx, theirs, bank)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func takeUnaskedLines(ctx context.Context, tx *db.Tx, intake PullIntake, id ledger.BankAccountID, ended payout.Task) (joined bool, err error) {
	bank, err := ledgerdb.LockBankAccount(ctx, tx, id)
	if err != nil {
		return false, err
	}
	if trouble, err := takeLines(ctx, tx, intake, bank, ended); err != nil || !trouble.IsZero() {
		return false, err
	}
	return joins(ctx, tx, bank, ended.Pull.Lines)
}
