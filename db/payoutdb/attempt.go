package payoutdb

import (
	"cmp"
	"context"
	"time"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/db/sentlog"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/seal"
)

// The functions here are what a channel does with a locked payout. Each keeps the
// payout that it is given up to date.

// checkSending refuses to let a payout leave while the books may not be the newest, or while
// someone has paused the channel.
func checkSending(ctx context.Context, tx *db.Tx, channel string) error {
	return cmp.Or(tx.CheckNewest(ctx), tx.Settings.Pauses.CheckSending(channel))
}

// errTampered refuses to send a payout whose seal does not fit.
var errTampered = fault.Invalid(seal.CodeBroken, "This payout was changed outside Bursar, so it is not sent.")

// BeginAttempt adds the next attempt. The database refuses it unless every earlier one
// is proven unmoved.
func BeginAttempt(ctx context.Context, tx *db.Tx, p *payout.Payout) error {
	if p.Tampered {
		return errTampered
	}
	if !p.Approved || p.Parallel || !p.State.InTransit() {
		return fault.Conflict("payout_not_ready", "Payout {0} is not ready for the bank.", p.ID.Short())
	}
	number := len(p.Attempts) + 1
	attempt := payout.Attempt{Number: number, Key: payout.AttemptKey(p.ID.String(), number), Standing: payout.Open}
	_, err := tx.Exec(ctx, `insert into payout_attempts (payout_id, number, key, standing, seal) values ($1, $2, $3, $4, $5)`,
		p.ID, number, attempt.Key, attempt.Standing, tx.Keys.Seal(attempt.Sealed(p.ID)))
	if err != nil {
		return err
	}
	p.Attempts, p.Compensations, p.DeadAt = append(p.Attempts, attempt), 0, time.Time{}
	return save(ctx, tx, p)
}

// RecordSend records that the current attempt is about to leave, and starts the
// timer. Commit it first, and only then let the request go.
func RecordSend(ctx context.Context, tx *db.Tx, p *payout.Payout, channel payout.Channel) error {
	if err := checkSending(ctx, tx, channel.Code); err != nil {
		return err
	}
	attempt := p.Current()
	if p.Tampered {
		return errTampered
	}
	if !p.MaySend(attempt.Number) || p.Suspect || attempt.Number == 0 {
		return fault.Conflict("payout_not_ready", "Payout {0} is not ready for the bank.", p.ID.Short())
	}
	way := sentlog.ToFarm
	if channel.Kind == payout.ByFile {
		way = sentlog.IntoFile
	}
	if err := tx.Leave(ctx, way, p.ID.String(), p.Amount); err != nil {
		return err
	}
	if attempt.OpenSends == 0 {
		attempt.SentAt, p.TimeoutAt = tx.Now, tx.Now.Add(channel.Timeout)
		if err := tx.EnqueueIn(ctx, jobargs.PayoutTimer{Institution: p.Institution, Payout: p.ID}, channel.Timeout); err != nil {
			return err
		}
	}
	attempt.OpenSends++
	if p.State == ledger.Pending {
		if err := moveTo(ctx, tx, p, ledger.BankSubmitted, phrase.Message{}); err != nil {
			return err
		}
	}
	if err := SaveAttempt(ctx, tx, p, attempt); err != nil {
		return err
	}
	return save(ctx, tx, p)
}

// SaveAttempt stores what has been learnt about an attempt. It never seals one that
// has been tampered with.
func SaveAttempt(ctx context.Context, tx *db.Tx, p *payout.Payout, a payout.Attempt) error {
	if a.Standing == payout.Unclear && a.EndedAt.IsZero() {
		a.EndedAt = tx.Now
	}
	var sealed []byte
	if !a.Broken {
		sealed = tx.Keys.Seal(a.Sealed(p.ID))
	}
	p.Attempts[a.Number-1] = a
	_, err := tx.Exec(ctx, `
		update payout_attempts set standing = $3, open_sends = $4, sent_at = $5, stopped = $6, missing_since = $7,
			missing_at = $8, reference = $9, fingerprint = $10, pre_fingerprints = coalesce($11::text[], '{}'), ended_at = $12,
			task_id = $13, seal = coalesce($14, seal)
		where payout_id = $1 and number = $2`,
		p.ID, a.Number, a.Standing, a.OpenSends, nullTime(a.SentAt), a.Stopped, nullTime(a.MissingSince),
		nullTime(a.MissingAt), a.Reference, a.Fingerprint, a.PreFingerprints, nullTime(a.EndedAt), a.TaskID, sealed)
	return err
}

// setTrouble says why a payout in transit has not ended. The zero message means that
// nothing is wrong.
func setTrouble(ctx context.Context, tx *db.Tx, p *payout.Payout, trouble phrase.Message) error {
	if !p.State.InTransit() || p.Trouble.String() == trouble.String() {
		return nil
	}
	p.Trouble = trouble
	return save(ctx, tx, p)
}
