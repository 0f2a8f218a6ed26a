package jobs

import (
	"context"
	"errors"
	"sync"
	"time"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/db/jobargs"
	"bursar/domain/access"
)

// exchangeWorker calls the bill exchanges.
type exchangeWorker struct {
	site Site
	// rounds has a mutex for each institution. Two rounds at once are safe, but would send a message twice.
	rounds sync.Map
}

func (w *exchangeWorker) send(ctx context.Context, job jobargs.SendBillMessages) error {
	return w.round(ctx, job.Institution)
}

// poll goes on for as long as the next poll is near. The repair starts it again for one that is not.
func (w *exchangeWorker) poll(ctx context.Context, job jobargs.PollExchange) error {
	return keepTime(ctx, func() (time.Duration, error) {
		wait, err := db.Read(ctx, w.site.DB, access.System(job.Institution), func(tx *db.Tx) (time.Duration, error) { return billdb.NextPoll(ctx, tx) })
		switch {
		case errors.Is(err, db.ErrNotFound), wait > db.JobsDueWithin:
			return finished, nil
		case err != nil, wait > 0:
			return wait, err
		}
		return 0, w.round(ctx, job.Institution)
	})
}

func (w *exchangeWorker) round(ctx context.Context, institution access.InstitutionID) error {
	stored, _ := w.rounds.LoadOrStore(institution, new(sync.Mutex))
	mutex, _ := stored.(*sync.Mutex)
	mutex.Lock()
	defer mutex.Unlock()
	err := ExchangeMessages(ctx, w.site.DB, access.System(institution), w.site.Getenv)
	if noted, ok := errors.AsType[notedFailure](err); ok {
		w.site.Log.WarnContext(ctx, "a call to the bill exchange failed", "institution", institution, "error", noted.error)
		return nil
	}
	return err
}
