package jobs

import (
	"context"
	"errors"
	"time"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/domain/access"
)

// planBills adds the sweeps. There is no queued job: the outbox is the queue.
func planBills(plan *Plan) {
	plan.Sweep("bill exchange", 250*time.Millisecond, func(ctx context.Context) error {
		due, err := billdb.InstitutionsDueToCall(ctx, plan.DB)
		if err != nil {
			return err
		}
		for _, institution := range due {
			err = errors.Join(err, ExchangeMessages(ctx, plan.DB, access.System(institution), plan.Getenv))
		}
		return err
	})
	plan.SweepEach("bill maturities", time.Minute, func(ctx context.Context, system access.Actor) error {
		return plan.DB.Write(ctx, system, func(tx *db.Tx) error { return billdb.MaturePieces(ctx, tx) })
	})
}
