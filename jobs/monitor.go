package jobs

import (
	"context"
	"time"

	"bursar/db/monitordb"
	"bursar/domain/access"
)

// planMonitor adds the watch.
func planMonitor(plan *Plan) {
	plan.SweepEach("alerts", time.Minute, func(ctx context.Context, actor access.Actor) error {
		return monitordb.Watch(ctx, plan.DB, actor)
	})
}
