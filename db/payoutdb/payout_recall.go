package payoutdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/db/statementdb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
)

// Open returns the payouts in transit that Bursar is to send through channels of a kind, oldest first.
func Open(ctx context.Context, tx *db.Tx, kind payout.ChannelKind) ([]payout.Payout, error) {
	return Where(ctx, tx, unfinished+` and exists (
		select from payouts p join channels c on c.code = p.channel where p.id = t.id and c.kind = $2 and not p.parallel) order by t.no`, kind)
}

// Recall records that a locked payout, which the books have as funded and unsent, left at some time
// from since on. Whatever approved it was lost with the record of its sending.
func Recall(ctx context.Context, tx *db.Tx, p *payout.Payout, since time.Time, why phrase.Message) error {
	channel, err := Channel(ctx, tx, p.Channel)
	if err != nil {
		return err
	}
	tx.Audit(Subject(p.ID), "payout.recalled", why)
	if err := reviewdb.Void(ctx, tx, why, Subject(p.ID)); err != nil {
		return err
	}
	p.Approved, p.Suspect, p.Trouble, p.TimeoutAt = true, false, phrase.Message{}, tx.Now.Add(channel.Timeout)
	if len(p.Attempts) == 0 {
		if err := Begin(ctx, tx, p); err != nil {
			return err
		}
	}
	if p.State == ledger.Pending {
		if err := move(ctx, tx, p, ledger.BankSubmitted, phrase.Message{}); err != nil {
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
