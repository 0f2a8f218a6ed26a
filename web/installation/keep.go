package installation

import (
	"context"
	"log/slog"
	"time"
)

const (
	keepEvery    = time.Second
	failurePause = 10 * time.Second
)

// Keep starts the private PostgreSQL again whenever it dies, until ctx ends. With any other it returns at once.
func (i *Installation) Keep(ctx context.Context, log *slog.Logger) {
	for wait := keepEvery; i.private != nil; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		wait = keepEvery
		switch died, err := i.private.Revive(ctx); {
		case ctx.Err() != nil:
		case err != nil:
			log.Error("the private PostgreSQL has died and does not start", "error", err)
			wait = failurePause
		case died:
			i.DB.Pool.Reset()
			log.Warn("the private PostgreSQL died, and was started again")
		}
	}
}
