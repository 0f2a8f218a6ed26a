package jobs

import (
	"context"
	"time"

	"bursar/db/admindb"
)

// planClients adds the sweep that deletes old nonces.
func planClients(plan *Plan) {
	plan.Sweep("purge nonces", time.Minute, func(ctx context.Context) error { return admindb.PurgeNonces(ctx, plan.DB) })
}
