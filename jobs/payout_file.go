package jobs

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/access"
)

// planPayoutFiles adds the sweep that recalls lost exports and escalates the exported payouts that have timed out.
func planPayoutFiles(plan *Plan) {
	plan.SweepEach("escalate payout files", 2*time.Second, func(ctx context.Context, actor access.Actor) error {
		return plan.DB.Write(ctx, actor, func(tx *db.Tx) error {
			if err := payoutdb.RecallExports(ctx, tx); err != nil {
				return err
			}
			return payoutdb.EscalateFileLines(ctx, tx)
		})
	})
}
