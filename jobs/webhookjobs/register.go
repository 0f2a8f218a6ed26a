// Package webhookjobs fills the outbox of webhooks and sends it.
package webhookjobs

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"bursar/db"
	"bursar/db/webhookdb"
	"bursar/domain/access"
	"bursar/domain/webhook"
	"bursar/jobs/work"
)

const (
	atOnce = 16
	// turn is how long a busy endpoint goes on before the others are looked at again.
	turn = 5 * time.Second
)

// Register adds the sweeps.
func Register(plan *work.Plan) {
	plan.Sweep("webhooks", time.Second, NewSender(plan.DB, plan.Webhooks).Round)
	plan.Sweep("old webhooks", time.Hour, func(ctx context.Context) error { return webhookdb.Prune(ctx, plan.DB) })
}

// Round gives each endpoint that has work a turn. Any number of servers may do so at once.
func (s *Sender) Round(ctx context.Context) error {
	busy, err := webhookdb.Busy(ctx, s.books)
	busy = slices.DeleteFunc(busy, func(e webhook.Endpoint) bool { return e.Broken })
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

func (s *Sender) serve(ctx context.Context, e webhook.Endpoint, settled int64) error {
	actor := access.System(e.Institution)
	for end := time.Now().Add(turn); time.Now().Before(end); {
		var (
			more bool
			due  []webhook.Delivery
		)
		err := s.books.Write(ctx, actor, func(tx *db.Tx) (err error) {
			if more, err = webhookdb.Fill(ctx, tx, e, settled); err == nil {
				due, err = webhookdb.Take(ctx, tx, e, atOnce)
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
		err = s.books.Write(ctx, actor, func(tx *db.Tx) error { return webhookdb.Record(ctx, tx, due) })
		if err != nil || slices.ContainsFunc(due, func(d webhook.Delivery) bool { return d.State != webhook.Delivered }) {
			return err // a receiver in trouble is not pressed
		}
	}
	return nil
}
