// Package clientjobs keeps the API's table of nonces small.
package clientjobs

import (
	"context"
	"time"

	"bursar/db/clientdb"
	"bursar/jobs/work"
)

// Register adds the sweep.
func Register(plan *work.Plan) {
	plan.Sweep("purge nonces", time.Minute, func(ctx context.Context) error { return clientdb.PurgeNonces(ctx, plan.DB) })
}
