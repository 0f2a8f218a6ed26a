package payoutdb

import (
	"cmp"
	"context"
	"slices"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
)

// The outcomes of a task that recalls.
const (
	farmHasIt = "known"
	// enteredTwice means that Farm has it, but another payout has been entered for its debit.
	enteredTwice = "repeated"
)

// UnconfirmedByFarm returns the open payouts about which Farm has said nothing since the books were found to be
// Behind. Any of them may have been sent in the time that they lack, even one that awaits its review.
func UnconfirmedByFarm(ctx context.Context, tx *db.Tx) ([]payout.Payout, error) {
	gap, err := admindb.LostPeriod(ctx, tx)
	if err != nil || !tx.Behind {
		return nil, err
	}
	open, err := OpenPayouts(ctx, tx, payout.ByFarm)
	if err != nil {
		return nil, err
	}
	var unconfirmed []payout.Payout
	for _, p := range open {
		outcome, err := db.Value[string](ctx, tx, `
			select coalesce(max(outcome), '') from farm_tasks where payout_id = $1 and attempt = $2 and purpose = $3 and created_at >= $4`,
			p.ID, max(len(p.Attempts), 1), payout.ToRecall, gap.To)
		if err != nil {
			return nil, err
		}
		// An attempt that Farm has may prove to have failed, and have been followed by another.
		if outcome == "" || outcome == farmHasIt && p.Current().Standing == payout.Open && !p.Dead() {
			unconfirmed = append(unconfirmed, p)
		}
	}
	return unconfirmed, nil
}

// RecallFromFarm looks up each of those at Farm, by the key that it has or would have had.
func RecallFromFarm(ctx context.Context, tx *db.Tx) error {
	unconfirmed, err := UnconfirmedByFarm(ctx, tx)
	if err != nil || len(unconfirmed) == 0 {
		return err
	}
	gap, err := admindb.LostPeriod(ctx, tx)
	if err != nil {
		return err
	}
	for _, p := range unconfirmed {
		attempt := max(len(p.Attempts), 1)
		earlier, err := db.Value[int](ctx, tx, `select count(*) from farm_tasks where payout_id = $1 and attempt = $2 and purpose = $3 and created_at < $4`,
			p.ID, attempt, payout.ToRecall, gap.To)
		if err != nil {
			return err
		}
		err = addTask(ctx, tx, task{
			Institution: p.Institution, Channel: p.Channel, Purpose: payout.ToRecall, BankAccount: p.BankAccount,
			Payout: p.ID, Attempt: attempt, Number: earlier, Order: payout.Order{Key: payout.AttemptKey(p.ID.String(), attempt)},
		}, 0)
		if err != nil {
			return err
		}
	}
	return nil
}

// followRecall hands a payout that Farm has to the task that follows its attempt.
func followRecall(ctx context.Context, tx *db.Tx, p *payout.Payout, t *task, got callResult) error {
	t.unschedule()
	switch {
	case p.State.Ended() || t.Attempt != max(len(p.Attempts), 1):
		return nil
	case got.Reply == payout.NotFound:
		t.Outcome = notAtFarm
		tx.Audit(About(p.ID), "payout.not_at_farm", phrase.Say("Farm has no attempt {0} of this payout.", t.Attempt))
		return nil
	case got.Reply != payout.Accepted:
		t.dueIn(tx, got.Call.Channel.Wait(t.Tries))
		return nil
	case p.State == ledger.Created:
		t.dueIn(tx, got.Call.Channel.PollEvery)
		return setTrouble(ctx, tx, p, phrase.Say("Farm has this payout, but the account lacks the money. Enter again what was paid in."))
	}
	twins, err := recoveredTwins(ctx, tx, *p)
	if err != nil {
		return err
	}
	// Following it would charge the account twice. If it is another payment, its own debit settles it.
	if p.Unsent() && slices.ContainsFunc(twins, func(twin payout.Payout) bool { return len(twin.Attempts) == 0 }) {
		t.Outcome = enteredTwice
		return Screen(ctx, tx, p)
	}
	t.Outcome = farmHasIt
	_, err = Guarded(ctx, tx, p, func(tx *db.Tx) error { return resumeAtFarm(ctx, tx, p) })
	return err
}

func resumeAtFarm(ctx context.Context, tx *db.Tx, p *payout.Payout) error {
	if p.Unsent() {
		gap, err := admindb.LostPeriod(ctx, tx)
		if err != nil {
			return err
		}
		why := phrase.Say("Farm has this payout, so it was sent in the time that the database lacks.")
		if err := recallPayout(ctx, tx, p, cmp.Or(gap.From, p.CreatedAt), why); err != nil {
			return err
		}
	}
	from, err := ledgerdb.BankAccount(ctx, tx, p.BankAccount)
	if err != nil {
		return err
	}
	if err := revive(ctx, tx, p); err != nil {
		return err
	}
	if err := addPayTask(ctx, tx, p, from, 0); err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `update farm_tasks set unanswered = true, look_up = true where payout_id = $1 and attempt = $2 and purpose = 'pay'`,
		p.ID, len(p.Attempts))
	if err != nil {
		return err
	}
	if err := askAboutAttempt(ctx, tx, *p); err != nil {
		return err
	}
	return statementdb.WeighAgain(ctx, tx, p.BankAccount)
}
