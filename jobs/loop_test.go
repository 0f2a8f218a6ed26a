package jobs

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/domain/seal"
)

func newSite(t *testing.T) Site {
	t.Helper()
	books, err := db.Open(t.Context(), dbtest.URL(t), seal.Generate())
	require.NoError(t, err)
	t.Cleanup(books.Close)
	return Site{DB: books, Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
}

func TestOneServerAtATimeRunsALoopThatIsAlone(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	second := &loop{alone: true, do: func(context.Context) error { return nil }}
	first := &loop{alone: true, do: func(ctx context.Context) error { return second.runOnce(ctx, site.DB) }}
	require.ErrorIs(t, first.runOnce(t.Context(), site.DB), errElsewhere)
	require.Eventually(t, func() bool { return second.runOnce(t.Context(), site.DB) == nil }, time.Minute, 5*time.Millisecond)
}

func TestALoopOutlivesItsFailuresAndCountsThem(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	var runs atomic.Int64
	failing := &loop{every: time.Millisecond, do: func(context.Context) error {
		if runs.Add(1) == 1 {
			panic("not today")
		}
		return errors.New("nor tomorrow")
	}}
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() { failing.repeat(ctx, site) })
	require.Eventually(t, func() bool { return failing.status().Failures >= 2 }, time.Minute, 5*time.Millisecond)
	require.EqualError(t, failing.status().Err, "nor tomorrow")
}
