// Package monitorjobs raises and clears alerts.
package monitorjobs

import (
	"context"
	"time"

	"bursar/db/monitordb"
	"bursar/domain/access"
	"bursar/jobs/work"
)

// Register adds the watch.
func Register(plan *work.Plan) {
	plan.SweepEach("alerts", time.Minute, func(ctx context.Context, actor access.Actor) error {
		return monitordb.Watch(ctx, plan.DB, actor)
	})
}
