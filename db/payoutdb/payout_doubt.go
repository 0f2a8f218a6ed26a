package payoutdb

import (
	"context"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
)

// doubtKind is a reason for a discrepancy about a payout. A payout has at most one
// discrepancy for each.
type doubtKind struct {
	kind   discrepancy.Kind
	prefix string // of its cause, before the payout's id
}

var (
	outcomeUnknown = doubtKind{kind: discrepancy.OutcomeUnknown}
	paidWithDoubt  = doubtKind{discrepancy.ChannelConflict, "doubt:"}
	unverified     = doubtKind{discrepancy.ChannelConflict, "unverified:"}
	changedAnswer  = doubtKind{discrepancy.ChannelConflict, "changed:"}
	unsendable     = doubtKind{discrepancy.ChannelConflict, "payee:"}
	paidAfterAll   = doubtKind{kind: discrepancy.PaidAfterRefund}
	paidTwice      = doubtKind{kind: discrepancy.PaidTwice}
	brokenSeal     = doubtKind{discrepancy.BrokenSeal, "payout:"}
)

func (c doubtKind) key(p *payout.Payout) discrepancy.Key {
	return discrepancy.Key{BankAccount: p.BankAccount, Kind: c.kind, Cause: c.prefix + p.ID.String()}
}

// openDoubt opens a discrepancy about a payout.
func openDoubt(ctx context.Context, tx *db.Tx, p *payout.Payout, concern doubtKind, why phrase.Message) error {
	return discrepancydb.Open(ctx, tx, discrepancy.Finding{
		Key: concern.key(p), Amount: -p.Amount, Account: p.From, Transaction: p.ID, Summary: why,
		Evidence: append(p.Facts(), phrase.Is("Key at the bank", p.Current().Key)),
	})
}

// closeDoubt closes such a discrepancy, if it is open.
func closeDoubt(ctx context.Context, tx *db.Tx, p *payout.Payout, concern doubtKind, why phrase.Message) error {
	return discrepancydb.Close(ctx, tx, why, concern.key(p))
}

// MarkUnknown records that the bank's answer leaves the outcome of a locked payout open.
// It is not sent again, and its money stays in transit.
func MarkUnknown(ctx context.Context, tx *db.Tx, p *payout.Payout, why phrase.Message) error {
	if !p.State.InTransit() {
		return nil
	}
	if err := timeOut(ctx, tx, p, why); err != nil {
		return err
	}
	return openDoubt(ctx, tx, p, outcomeUnknown, why)
}

// RecordContradiction records an answer of the bank that goes against what the books have
// acted on; paid is what it now says. An ended payout stays as it is. One in transit
// is sent no more, and succeeds if the bank has paid.
func RecordContradiction(ctx context.Context, tx *db.Tx, p *payout.Payout, paid bool, why phrase.Message) error {
	tx.Audit(About(p.ID), "payout.contradicted", why)
	concern, current := changedAnswer, p.Current()
	switch {
	case paid && p.State == ledger.Failed:
		concern = paidAfterAll
	case paid && !current.NeverArrived():
		concern = paidTwice
	}
	if err := openDoubt(ctx, tx, p, concern, why); err != nil || !p.State.InTransit() {
		return err
	}
	current.Stopped = true
	if current.NeverArrived() {
		current.Standing = payout.Unclear // on account of the earlier attempt, so it cannot be cancelled
	}
	if err := SaveAttempt(ctx, tx, p, current); err != nil {
		return err
	}
	if paid {
		return Succeed(ctx, tx, p, why)
	}
	return MarkUnknown(ctx, tx, p, why)
}
