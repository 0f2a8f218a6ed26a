package jobs

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
)

// planLedger adds the sweep that releases holds after their last day.
func planLedger(plan *Plan) {
	plan.SweepEach("lapsed holds", time.Minute, func(ctx context.Context, system access.Actor) error {
		return plan.DB.Write(ctx, system, func(tx *db.Tx) error {
			_, err := ledgerdb.ReleaseLapsed(ctx, tx)
			return err
		})
	})
}
