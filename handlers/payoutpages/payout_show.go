package payoutpages

import (
	"context"
	"errors"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/reviewdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/review"
	"bursar/views/payoutview"
	"bursar/views/ui"
)

func extendTransaction(ctx context.Context, tx *db.Tx, t ledger.Transaction, extras *ui.Extras) error {
	if t.Kind != ledger.KindPayout {
		return nil
	}
	p, err := payoutdb.Get(ctx, tx, t.ID)
	if errors.Is(err, db.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	shown, err := caseOf(ctx, tx, payout.Listed{Payout: p})
	if err != nil {
		return err
	}
	evidence, err := payoutdb.RecentCalls(ctx, tx, p.ID)
	if err != nil {
		return err
	}
	shown.Extend(extras, evidence)
	return nil
}

// caseOf finds out what can be done about a payout.
func caseOf(ctx context.Context, tx *db.Tx, listed payout.Listed) (payoutview.Case, error) {
	bank, err := ledgerdb.BankAccountAsFound(ctx, tx, listed.BankAccount)
	if err != nil {
		return payoutview.Case{}, err
	}
	c := payoutview.Case{Listed: listed, BankNumber: bank.Number}
	if c.Trouble, err = payoutdb.WhyStuck(ctx, tx, c.Payout); err != nil {
		return c, err
	}
	history, err := payoutdb.FarmHistoryOf(ctx, tx, listed.Payout)
	if err != nil {
		return c, err
	}
	c.ViaFarm, c.Calls = history.ViaFarm, history.Calls
	c.CanVerify = history.Verifiable && c.Uncleared != 0 && c.Current().Fingerprint == ""

	reviews, err := reviewdb.Of(ctx, tx, payoutdb.About(c.ID))
	if err != nil {
		return c, err
	}
	c.InReview = slices.ContainsFunc(reviews, func(r review.Review) bool { return r.State == review.Pending })

	err = payoutdb.CheckCancel(ctx, tx, c.Payout)
	if _, refused := fault.As(err); err != nil && !refused {
		return c, err
	}
	c.CanCancel = err == nil

	err = payoutdb.CheckFail(ctx, tx, c.Payout)
	if refusal, ok := fault.As(err); ok {
		c.NoRuling, err = refusal.Message, nil
	}
	return c, err
}
