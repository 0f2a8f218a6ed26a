package ledgerdb

import (
	"cmp"
	"context"
	"errors"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Freeze opens a hold. One with no expiry gets the institution's usual term.
func Freeze(ctx context.Context, tx *db.Tx, order ledger.Freeze) (ledger.Result, error) {
	order.Terms.ExpiresOn = cmp.Or(order.Terms.ExpiresOn, tx.Settings.HoldExpiry(tx.Day))
	return PostOne(ctx, tx, order)
}

// Release ends a hold, or frees part of it. The order's memo must say why.
func Release(ctx context.Context, tx *db.Tx, order ledger.Release) (ledger.Result, error) {
	if err := fault.RequireText("memo", order.Memo, ledger.MaxTextLength); err != nil {
		return ledger.Result{}, err
	}
	holds, err := holdsWhere(ctx, tx, `h.id = $2`, order.Hold)
	if err != nil {
		return ledger.Result{}, err
	}
	if len(holds) > 0 {
		if err := order.CheckReviewed(holds[0]); err != nil {
			return ledger.Result{}, err
		}
	}
	return PostOne(ctx, tx, order)
}

const lapsesPerRun = 1000

// ReleaseLapsed ends holds whose last day has passed, and says how many. None ends while the
// books may lack the latest work, since it may have been extended in that time.
func ReleaseLapsed(ctx context.Context, tx *db.Tx) (int, error) {
	holds, err := holdsWhere(ctx, tx, `h.open and h.expires_on < $2 order by h.expires_on limit $3`, tx.Day, lapsesPerRun)
	if err != nil || len(holds) == 0 {
		return 0, err
	}
	if err := tx.CheckNewest(ctx); errors.Is(err, db.ErrBehind) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	// The instant is part of the id because a payout that fails can reopen a hold.
	outcomes, err := PostEach(ctx, tx, db.Map(holds, func(hold ledger.Hold) ledger.Order {
		return ledger.Release{
			ID: tx.DerivedID("lapse", hold.ID.String(), tx.Now.String()), Account: hold.Account, Hold: hold.ID,
			Details: ledger.Details{Reference: hold.Reference},
		}
	})...)
	if err != nil {
		return 0, err
	}
	released := 0
	for i, outcome := range outcomes {
		if outcome.Refusal == nil && !outcome.Replayed {
			released++
			tx.Audit(AboutTransaction(outcome.ID), "hold.lapsed", phrase.Say("The hold lapsed after {0}.", holds[i].ExpiresOn))
		}
	}
	return released, nil
}

// lockHold locks a prisoner's account, and returns it with its hold if that is still of the wanted sort.
func lockHold(ctx context.Context, tx *db.Tx, prisoner ledger.AccountID, id ref.ID, wanted func(ledger.Hold) bool) (ledger.Account, ledger.Hold, error) {
	account, err := LockPrisoner(ctx, tx, prisoner)
	if err != nil {
		return ledger.Account{}, ledger.Hold{}, err
	}
	account, err = WithHolds(ctx, tx, account)
	if err != nil {
		return ledger.Account{}, ledger.Hold{}, err
	}
	if hold := account.Hold(id); hold != nil && wanted(*hold) {
		return account, *hold, nil
	}
	return account, ledger.Hold{}, ledger.ErrHoldClosed
}
