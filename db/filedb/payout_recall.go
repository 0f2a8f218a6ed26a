package filedb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/lossdb"
	"bursar/db/payoutdb"
	"bursar/db/sentlog"
	"bursar/db/statementdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/payoutfile"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// MayHaveLeft returns the payouts that the books, while Behind, have as unsent although they may have
// been exported in the time that is missing.
func MayHaveLeft(ctx context.Context, tx *db.Tx) ([]payout.Payout, error) {
	gap, err := lossdb.Gap(ctx, tx)
	if err != nil || !tx.Behind {
		return nil, err
	}
	open, err := payoutdb.Open(ctx, tx, payout.File)
	return slices.DeleteFunc(open, func(p payout.Payout) bool { return !p.Unsent() || p.CreatedAt.After(gap.To) }), err
}

// Recall treats as sent the payouts that a data directory recorded as exported, and the books have forgotten.
func Recall(ctx context.Context, tx *db.Tx) error {
	if !tx.Behind {
		return nil
	}
	gap, err := lossdb.Gap(ctx, tx)
	if err != nil {
		return err
	}
	lost, err := lossdb.LostSends(ctx, tx, gap.From)
	if err != nil {
		return err
	}
	open, err := payoutdb.Open(ctx, tx, payout.File)
	for _, p := range open {
		exported := slices.ContainsFunc(lost, func(e sentlog.Entry) bool { return e.Kind == sentlog.IntoFile && e.ID == p.ID.String() })
		if exported && p.Unsent() && p.State != ledger.Created && !p.Tampered {
			if err := markSent(ctx, tx, p.ID, phrase.Say("The server’s own record shows that it was exported in the time that the database lacks.")); err != nil {
				return err
			}
		}
	}
	return err
}

// MarkSent takes a person's word that one of MayHaveLeft was in a file. That only ever keeps it from
// being paid again: the statement, or two people, must still end it.
func MarkSent(ctx context.Context, tx *db.Tx, id ref.ID) error {
	doubted, err := MayHaveLeft(ctx, tx)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(doubted, func(p payout.Payout) bool { return p.ID == id })
	switch {
	case at < 0:
		return fault.Conflict("stale", "Payout {0} is no longer in doubt.", id.Short())
	case !doubted[at].Approved || doubted[at].State == ledger.Created:
		return fault.Conflict("payout_not_ready", "Payout {0} must first be approved again, and have its money.", id.Short())
	}
	return markSent(ctx, tx, id, phrase.Say("Staff found that it was exported in the time that the database lacks."))
}

func markSent(ctx context.Context, tx *db.Tx, id ref.ID, why phrase.Message) error {
	gap, err := lossdb.Gap(ctx, tx)
	if err != nil {
		return err
	}
	p, err := payoutdb.Lock(ctx, tx, id)
	if err != nil || !p.Unsent() {
		return err
	}
	if err := payoutdb.Recall(ctx, tx, &p, gap.From, why); err != nil {
		return err
	}
	// Its file is lost, so no result file can settle it. The bank may yet be working on it.
	attempt := p.Current()
	attempt.Standing, attempt.Reference, attempt.EndedAt = payout.Unclear, payoutfile.Reference(p.ID), p.TimeoutAt
	if err := payoutdb.SaveAttempt(ctx, tx, &p, attempt); err != nil {
		return err
	}
	if err := payoutdb.Unknown(ctx, tx, &p, why); err != nil {
		return err
	}
	return statementdb.WeighAgain(ctx, tx, p.BankAccount)
}
