// Package billjobs carries messages between the gateway's tables and the bill
// exchange, and marks bills as they mature.
package billjobs

import (
	"context"
	"errors"
	"time"

	"bursar/db"
	"bursar/db/billgatewaydb"
	"bursar/db/billstockdb"
	"bursar/domain/access"
	"bursar/jobs/work"
)

// Register adds the sweeps. There is no queued job: the outbox is the queue.
func Register(plan *work.Plan) {
	plan.Sweep("bill exchange", 250*time.Millisecond, func(ctx context.Context) error {
		due, err := billgatewaydb.Due(ctx, plan.DB)
		for _, institution := range due {
			err = errors.Join(err, Exchange(ctx, plan.DB, access.System(institution), plan.Getenv))
		}
		return err
	})
	plan.SweepEach("bill maturities", time.Minute, func(ctx context.Context, system access.Actor) error {
		return plan.DB.Write(ctx, system, func(tx *db.Tx) error { return billstockdb.Mature(ctx, tx) })
	})
}
