// Package listjobs erases uploaded lists that have expired.
package listjobs

import (
	"context"
	"time"

	"bursar/db/listdb"
	"bursar/jobs/work"
)

// Register adds the sweep.
func Register(plan *work.Plan) {
	plan.Sweep("old uploads", time.Hour, func(ctx context.Context) error { return listdb.Prune(ctx, plan.DB) })
}
