// Package ledgerjobs is the books' own background work.
package ledgerjobs

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/jobs/work"
)

// Register adds the sweep that releases holds after their last day.
func Register(plan *work.Plan) {
	plan.SweepEach("lapsed holds", time.Minute, func(ctx context.Context, system access.Actor) error {
		return plan.DB.Write(ctx, system, func(tx *db.Tx) error {
			_, err := ledgerdb.ReleaseLapsed(ctx, tx)
			return err
		})
	})
}
