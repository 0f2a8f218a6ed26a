// Package filejobs watches for exported payouts that nothing has settled in time.
package filejobs

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/filedb"
	"bursar/domain/access"
	"bursar/jobs/work"
)

// Register adds the sweep.
func Register(plan *work.Plan) {
	plan.SweepEach("escalate payout files", 2*time.Second, func(ctx context.Context, actor access.Actor) error {
		return plan.DB.Write(ctx, actor, func(tx *db.Tx) error {
			if err := filedb.Recall(ctx, tx); err != nil {
				return err
			}
			return filedb.Escalate(ctx, tx)
		})
	})
}
