package payoutpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/monitordb"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/payout"
	"bursar/handlers/page"
	"bursar/views/payoutview"
)

// The dashboard is read every few seconds, so its lists are short.
const (
	compensationsShown = 10
	triesShown         = 50
)

func showDashboard(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	work, err := monitordb.Work(ctx, tx)
	if err != nil {
		return nil, err
	}
	stake, err := payoutdb.CountFailedCompensations(ctx, tx)
	if err != nil {
		return nil, err
	}
	shown := payoutview.Dashboard{Now: tx.Now, Work: work.For(tx.Actor), Failed: stake.Count, Dead: stake.Dead}
	if !tx.Actor.May(access.ReadBooks) {
		return payoutview.JobDashboard(shown), nil
	}
	shown.AtStake = stake.Amount
	failed, err := payoutdb.FailedCompensations(ctx, tx, compensationsShown)
	if err != nil {
		return nil, err
	}
	for _, listed := range failed {
		compensation, err := compensationOf(ctx, tx, listed)
		if err != nil {
			return nil, err
		}
		shown.Compensations = append(shown.Compensations, compensation)
	}
	if shown.Ended, err = payoutdb.EndedCompensations(ctx, tx, compensationsShown); err != nil {
		return nil, err
	}
	return payoutview.JobDashboard(shown), nil
}

func compensationOf(ctx context.Context, tx *db.Tx, listed payout.Listed) (c payoutview.Compensation, err error) {
	if c.Case, err = caseOf(ctx, tx, listed); err != nil {
		return c, err
	}
	if c.Tries, err = payoutdb.Tries(ctx, tx, listed.ID, triesShown); err != nil {
		return c, err
	}
	c.NextTry, err = payoutdb.NextTry(ctx, tx, listed.ID)
	return c, err
}
