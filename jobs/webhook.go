package jobs

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/site"
)

const (
	atOnce = 16
	// turn is how long a busy endpoint goes on before the others are looked at again.
	turn = 5 * time.Second
)

// planWebhooks adds the sweeps.
func planWebhooks(plan *Plan) {
	plan.Sweep("webhooks", time.Second, NewWebhookSender(plan.DB, plan.Webhooks).Round)
	plan.Sweep("old webhooks", time.Hour, func(ctx context.Context) error { return admindb.PruneDeliveries(ctx, plan.DB) })
}

// Round gives each endpoint that has work a turn. Any number of servers may do so at once.
func (s *WebhookSender) Round(ctx context.Context) error {
	busy, err := admindb.BusyEndpoints(ctx, s.books)
	busy = slices.DeleteFunc(busy, func(e site.Endpoint) bool { return e.Broken })
	if err != nil || len(busy) == 0 {
		return err
	}
	settled, err := s.books.SettledAuditID(ctx)
	if err != nil {
		return err
	}
	var group errgroup.Group
	for _, endpoint := range busy {
		group.Go(func() error { return s.serve(ctx, endpoint, settled) })
	}
	return group.Wait()
}

func (s *WebhookSender) serve(ctx context.Context, e site.Endpoint, settled int64) error {
	actor := access.System(e.Institution)
	for end := time.Now().Add(turn); time.Now().Before(end); {
		var (
			more bool
			due  []site.Delivery
		)
		err := s.books.Write(ctx, actor, func(tx *db.Tx) (err error) {
			if more, err = admindb.FillOutbox(ctx, tx, e, settled); err == nil {
				due, err = admindb.TakeDueDeliveries(ctx, tx, e, atOnce)
			}
			return err
		})
		if err != nil || (!more && len(due) == 0) {
			return err
		}

		// What was taken is finished even as the server stops, so that it is not sent twice.
		ctx := context.WithoutCancel(ctx)
		var sending sync.WaitGroup
		for i := range due {
			sending.Go(func() { due[i] = s.try(ctx, e, due[i]) })
		}
		sending.Wait()
		err = s.books.Write(ctx, actor, func(tx *db.Tx) error { return admindb.RecordDeliveries(ctx, tx, due) })
		if err != nil || slices.ContainsFunc(due, func(d site.Delivery) bool { return d.State != site.DeliveryDone }) {
			return err // a receiver in trouble is not pressed
		}
	}
	return nil
}
