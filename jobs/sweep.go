package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"bursar/db"
	"bursar/domain/fault"

	"github.com/jackc/pgx/v5"
)

const (
	sweepTimeout = 30 * time.Minute
	turnTimeout  = 10 * time.Second
	// failurePause keeps a frequent sweep from flooding the log while the database is away.
	failurePause = 2 * time.Second
	// The pause doubles with each failure in a row, up to about four minutes or the sweep's interval.
	maxDoublings = 7
)

// A sweep is a loop of our own, since River's periodic jobs wait for a leader, and lose the runs that they miss.
type sweep struct {
	name     string
	interval time.Duration
	do       func(context.Context) error

	mu       sync.Mutex
	standing Standing
}

func (s *sweep) repeat(ctx context.Context, turns *turns, log *slog.Logger) {
	for ctx.Err() == nil {
		wait := s.interval
		switch ran, err := s.once(ctx, turns); {
		case ctx.Err() != nil:
		case fault.Code(err) == db.ClockLeapt:
			wait = failurePause // so that it goes on as soon as the date is confirmed
		case db.IsAway(err) || err != nil && !ran:
			log.ErrorContext(ctx, "sweep failed", "sweep", s.name, "error", err)
			wait = failurePause // the database's failure, which does not count against the sweep
		case err != nil:
			log.ErrorContext(ctx, "sweep failed", "sweep", s.name, "error", err)
			wait = min(max(wait, failurePause), failurePause<<min(s.note(err)-1, maxDoublings))
		case ran:
			s.note(nil)
		default:
			wait = min(wait, failurePause) // another server has the turn, and does not look after this one's files
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
}

func (s *sweep) once(ctx context.Context, turns *turns) (ran bool, err error) {
	taken, err := turns.ask(ctx, `select pg_try_advisory_lock(hashtextextended('sweep ' || $1, 0))`, s.name)
	if !taken {
		return false, err
	}
	defer func() {
		if value := recover(); value != nil {
			ran, err = true, fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
		_, unlockErr := turns.ask(ctx, `select pg_advisory_unlock(hashtextextended('sweep ' || $1, 0))`, s.name)
		err = errors.Join(err, unlockErr)
	}()
	limited, cancel := context.WithTimeout(ctx, sweepTimeout)
	defer cancel()
	return true, s.do(limited)
}

// turns holds a server's sweep locks on one connection outside the pool. They end with it, so the sweeps of a
// killed server pass to the others at once. They only spare work: rows are guarded by their own locks.
type turns struct {
	config *pgx.ConnConfig

	mu   sync.Mutex
	conn *pgx.Conn
}

func (t *turns) ask(ctx context.Context, sql, name string) (answer bool, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), turnTimeout)
	defer cancel()
	if t.conn == nil {
		if t.conn, err = pgx.ConnectConfig(ctx, t.config); err != nil {
			return false, err
		}
	}
	if err = t.conn.QueryRow(ctx, sql, name).Scan(&answer); err != nil {
		t.close() // so that no lock is left in doubt
	}
	return answer, err
}

func (t *turns) close() {
	if t.conn != nil {
		_ = t.conn.Close(context.Background())
		t.conn = nil
	}
}
