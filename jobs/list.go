package jobs

import (
	"context"
	"time"

	"bursar/db/admindb"
)

// planLists adds the sweep that deletes old uploads.
func planLists(plan *Plan) {
	plan.Sweep("old uploads", time.Hour, func(ctx context.Context) error { return admindb.PruneUploads(ctx, plan.DB) })
}
