package payoutdb

import (
	"context"
	"errors"
	"slices"
	"time"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/db/sentlog"
	"bursar/db/statementdb"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
)

// OpenPayouts returns the payouts in transit that Bursar is to send through channels of a kind, oldest first.
func OpenPayouts(ctx context.Context, tx *db.Tx, kind payout.ChannelKind) ([]payout.Payout, error) {
	return Where(ctx, tx, ledgerdb.UnfinishedSQL+` and exists (
		select from payouts p join channels c on c.code = p.channel where p.id = t.id and c.kind = $2 and not p.parallel) order by t.no`, kind)
}

// MayBeCancelled returns the payouts from before a loss was found that could still be cancelled. A cancellation
// leaves no trace at the bank, so only staff can tell that one was lost.
func MayBeCancelled(ctx context.Context, tx *db.Tx, foundAt time.Time) ([]payout.Payout, error) {
	open, err := Where(ctx, tx, ledgerdb.UnfinishedSQL+` and t.kind = 'payout' and t.created_at < $2 order by t.no`, foundAt)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(open, func(p payout.Payout) bool { return p.Parallel || p.CheckCancel() != nil }), nil
}

// recallPayout records that a locked payout, which the books have as funded and unsent, left at some time
// from since on. Whatever approved it was lost with the record of its sending.
func recallPayout(ctx context.Context, tx *db.Tx, p *payout.Payout, since time.Time, why phrase.Message) error {
	channel, err := Channel(ctx, tx, p.Channel)
	if err != nil {
		return err
	}
	tx.Audit(About(p.ID), "payout.recalled", why)
	if err := reviewdb.Void(ctx, tx, why, About(p.ID)); err != nil {
		return err
	}
	p.Approved, p.Suspect, p.Trouble, p.TimeoutAt = true, false, phrase.Message{}, tx.Now.Add(channel.Timeout)
	if len(p.Attempts) == 0 {
		if err := BeginAttempt(ctx, tx, p); err != nil {
			return err
		}
	}
	if p.State == ledger.Pending {
		if err := moveTo(ctx, tx, p, ledger.BankSubmitted, phrase.Message{}); err != nil {
			return err
		}
	}
	attempt := p.Current()
	attempt.OpenSends, attempt.SentAt = 1, since
	if err := SaveAttempt(ctx, tx, p, attempt); err != nil {
		return err
	}
	return save(ctx, tx, p)
}

// offerToDebits has the waiting lines weighed against a stopped payout, since books that are Behind take its debit for its own.
func offerToDebits(ctx context.Context, tx *db.Tx, p *payout.Payout) error {
	if !tx.Behind || !p.Suspect || !p.Approved {
		return nil
	}
	return statementdb.WeighAgain(ctx, tx, p.BankAccount)
}

// recoveredTwins returns the equal payouts that were entered after a loss, for payments that had left by then.
// A house account's payout, such as a group's, may have been entered as anyone's, since the debit names no payer.
func recoveredTwins(ctx context.Context, tx *db.Tx, p payout.Payout) ([]payout.Payout, error) {
	return Where(ctx, tx, `t.id in (select id from payouts where institution_id = $1 and to_account = $2 and not parallel)
		and (t.from_id = $3 or (select kind from accounts where id = $3) <> 'prisoner')
		and t.amount = $4 and t.id <> $5 and t.day >= $6 and not `+ledgerdb.UnpaidSQL+`
		and exists (select from losses where institution_id = $1 and t.created_at between found_at and found_at + make_interval(days => $7))
		and coalesce((select min(sent_at) from payout_attempts where payout_id = t.id) < t.created_at, t.state = 'success') order by t.no`,
		p.Payee.Account, p.From, p.Amount, p.ID, p.Day-payout.RecoveredDays, payout.RecoveredDays)
}

// ofLostWork finds signs that a payout is a lost one, which staff and its program may each enter again.
func ofLostWork(ctx context.Context, tx *db.Tx, p payout.Payout) ([]payout.Suspicion, error) {
	twins, err := recoveredTwins(ctx, tx, p)
	if err != nil {
		return nil, err
	}
	found := db.Map(twins, func(twin payout.Payout) payout.Suspicion { return payout.Suspicion{Recovered: twin.ID, Day: twin.Day} })
	exports, err := db.Values[time.Time](ctx, tx,
		`select at from lost_sends where institution_id = $1 and kind = $2 and id = $3 order by at`, tx.Institution(), sentlog.IntoFile, p.ID.String())
	if err != nil {
		return nil, err
	}
	for _, at := range exports {
		found = append(found, payout.Suspicion{Exported: true, Day: calendar.Of(at, tx.Zone)})
	}
	return found, nil
}

// notAtFarm is the outcome of a look-up after a loss, for an attempt that Farm never had.
const notAtFarm = "absent"

// checkUnsent refuses to give back the money of a payout that may have left. Books that are Behind need
// Farm's confirmation, which lets staff cancel again before acceptance would send it.
func checkUnsent(ctx context.Context, tx *db.Tx, p payout.Payout) error {
	if err := p.CheckCancel(); err != nil {
		return err
	}
	if err := tx.CheckNewest(ctx); !errors.Is(err, db.ErrBehind) || !tx.Behind {
		return err
	}
	gap, err := admindb.LostPeriod(ctx, tx)
	if err != nil {
		return err
	}
	absent, err := db.Value[bool](ctx, tx, `
		select exists (select from farm_tasks where payout_id = $1 and attempt = $2 and purpose = $3 and created_at >= $4 and outcome = $5)`,
		p.ID, max(len(p.Attempts), 1), payout.ToRecall, gap.To, notAtFarm)
	if err != nil || absent {
		return err
	}
	return db.ErrBehind
}
