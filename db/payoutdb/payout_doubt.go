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

// Concern is a reason for a discrepancy about a payout. A payout has at most one
// discrepancy for each.
type Concern struct {
	kind   discrepancy.Kind
	prefix string // of its cause, before the payout's id
}

// The concerns.
var (
	OutcomeUnknown = Concern{kind: discrepancy.OutcomeUnknown}
	PaidWithDoubt  = Concern{discrepancy.ChannelConflict, "doubt:"}
	Unverified     = Concern{discrepancy.ChannelConflict, "unverified:"}
	changedWord    = Concern{discrepancy.ChannelConflict, "changed:"}
	paidAfterAll   = Concern{kind: discrepancy.PaidAfterRefund}
	paidTwice      = Concern{kind: discrepancy.PaidTwice}
	brokenSeal     = Concern{discrepancy.BrokenSeal, "payout:"}
)

func (c Concern) key(p *payout.Payout) discrepancy.Key {
	return discrepancy.Key{BankAccount: p.BankAccount, Kind: c.kind, Cause: c.prefix + p.ID.String()}
}

// Doubt opens a discrepancy about a payout.
func Doubt(ctx context.Context, tx *db.Tx, p *payout.Payout, concern Concern, why phrase.Message) error {
	return discrepancydb.Open(ctx, tx, discrepancy.Finding{
		Key: concern.key(p), Amount: -p.Amount, Account: p.From, Transaction: p.ID, Summary: why,
		Evidence: append(p.Facts(), phrase.Is("Key at the bank", p.Current().Key)),
	})
}

// Allay closes such a discrepancy, if it is open.
func Allay(ctx context.Context, tx *db.Tx, p *payout.Payout, concern Concern, why phrase.Message) error {
	return discrepancydb.Close(ctx, tx, why, concern.key(p))
}

// Unknown records that the bank's word leaves the outcome of a locked payout open.
// It is not sent again, and its money stays in transit.
func Unknown(ctx context.Context, tx *db.Tx, p *payout.Payout, why phrase.Message) error {
	if !p.State.InTransit() {
		return nil
	}
	if err := timeOut(ctx, tx, p, why); err != nil {
		return err
	}
	return Doubt(ctx, tx, p, OutcomeUnknown, why)
}

// Contradicted records a word of the bank that goes against what the books have
// acted on; paid is what it now says. An ended payout stays as it is. One in transit
// is sent no more, and succeeds if the bank has paid.
func Contradicted(ctx context.Context, tx *db.Tx, p *payout.Payout, paid bool, why phrase.Message) error {
	tx.Audit(About(p.ID), "payout.contradicted", why)
	concern, current := changedWord, p.Current()
	switch {
	case paid && p.State == ledger.Failed:
		concern = paidAfterAll
	case paid && !current.NeverArrived():
		concern = paidTwice
	}
	if err := Doubt(ctx, tx, p, concern, why); err != nil || !p.State.InTransit() {
		return err
	}
	if current.Stopped = true; current.NeverArrived() {
		current.Standing = payout.Unclear // on account of the earlier attempt, so it cannot be cancelled
	}
	if err := SaveAttempt(ctx, tx, p, current); err != nil {
		return err
	}
	if paid {
		return Succeed(ctx, tx, p, why)
	}
	return Unknown(ctx, tx, p, why)
}
