package jobs

import (
	"context"
	"time"

	"bursar/db/admindb"
)

// planClients adds the sweep.
func planClients(plan *Plan) {
	plan.Sweep("purge nonces", time.Minute, func(ctx context.Context) error { return admindb.PurgeNonces(ctx, plan.DB) })
}
