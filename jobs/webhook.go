package jobs

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"golang.org/x/sync/errgroup"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/jobargs"
	"bursar/domain/access"
	"bursar/domain/site"
)

const (
	deliveriesAtOnce = 16
	// timePerEndpoint is how long a busy endpoint goes on before the others are looked at again.
	timePerEndpoint = 5 * time.Second
)

// work goes on for as long as any endpoint is busy. The repair starts it again when one is.
func (s *WebhookSender) work(ctx context.Context, _ jobargs.DeliverWebhooks) error {
	busy, err := s.Round(ctx)
	if err != nil || !busy {
		return err
	}
	return river.JobSnooze(time.Second)
}

// Round sends to each endpoint that has work, and reports whether any had. Any number of servers may do so at once.
func (s *WebhookSender) Round(ctx context.Context) (bool, error) {
	busy, err := db.Read(ctx, s.books, installation, func(tx *db.Tx) ([]site.Endpoint, error) { return admindb.BusyEndpoints(ctx, tx) })
	if err != nil || len(busy) == 0 {
		return false, err
	}
	settled, err := s.books.SettledAuditID(ctx)
	if err != nil {
		return false, err
	}
	var group errgroup.Group
	for _, endpoint := range busy {
		group.Go(func() error { return s.sendDue(ctx, endpoint, settled) })
	}
	return true, group.Wait()
}

func (s *WebhookSender) sendDue(ctx context.Context, e site.Endpoint, settled int64) error {
	actor := access.System(e.Institution)
	for end := time.Now().Add(timePerEndpoint); time.Now().Before(end); {
		var (
			more bool
			due  []site.Delivery
		)
		err := s.books.Write(ctx, actor, func(tx *db.Tx) (err error) {
			if more, err = admindb.FillOutbox(ctx, tx, e, settled); err != nil {
				return err
			}
			due, err = admindb.TakeDueDeliveries(ctx, tx, e, deliveriesAtOnce)
			return err
		})
		if err != nil || (!more && len(due) == 0) {
			return err
		}

		// What was taken is finished even as the server stops, so that it is not sent twice.
		ctx := context.WithoutCancel(ctx)
		var sending sync.WaitGroup
		for i := range due {
			sending.Go(func() { due[i] = s.deliver(ctx, e, due[i]) })
		}
		sending.Wait()
		err = s.books.Write(ctx, actor, func(tx *db.Tx) error { return admindb.RecordDeliveries(ctx, tx, due) })
		if err != nil || slices.ContainsFunc(due, func(d site.Delivery) bool { return d.State != site.DeliveryDone }) {
			return err // a receiver in trouble is not pressed
		}
	}
	return nil
}
