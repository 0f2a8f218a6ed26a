package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/fault"
)

const (
	sweepTimeout = 30 * time.Minute
	lockTimeout  = 10 * time.Second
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

	mu     sync.Mutex
	status SweepStatus
}

func (s *sweep) repeat(ctx context.Context, locks *sweepLocks, log *slog.Logger) {
	for ctx.Err() == nil {
		wait := s.interval
		switch ran, err := s.runOnce(ctx, locks); {
		case ctx.Err() != nil:
		case fault.Code(err) == db.ClockLeapt:
			wait = failurePause // so that it goes on as soon as the date is confirmed
		case db.IsAway(err) || err != nil && !ran:
			log.ErrorContext(ctx, "sweep failed", "sweep", s.name, "error", err)
			wait = failurePause // the database's failure, which does not count against the sweep
		case err != nil:
			log.ErrorContext(ctx, "sweep failed", "sweep", s.name, "error", err)
			wait = min(max(wait, failurePause), failurePause<<min(s.recordRun(err)-1, maxDoublings))
		case ran:
			s.recordRun(nil)
		default:
			wait = min(wait, failurePause) // another server holds the lock, and does not look after this one's files
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
}

func (s *sweep) runOnce(ctx context.Context, locks *sweepLocks) (ran bool, err error) {
	taken, err := locks.query(ctx, `select pg_try_advisory_lock(hashtextextended('sweep ' || $1, 0))`, s.name)
	if !taken {
		return false, err
	}
	defer func() {
		if value := recover(); value != nil {
			ran, err = true, fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
		_, unlockErr := locks.query(ctx, `select pg_advisory_unlock(hashtextextended('sweep ' || $1, 0))`, s.name)
		err = errors.Join(err, unlockErr)
	}()
	limited, cancel := context.WithTimeout(ctx, sweepTimeout)
	defer cancel()
	return true, s.do(limited)
}

// sweepLocks holds a server's sweep locks on one connection outside the pool. They end with it, so the sweeps of a
// killed server pass to the others at once. They only spare work: rows are guarded by their own locks.
type sweepLocks struct {
	config *pgx.ConnConfig

	mu   sync.Mutex
	conn *pgx.Conn
}

func (l *sweepLocks) query(ctx context.Context, sql, name string) (answer bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lockTimeout)
	defer cancel()
	if l.conn == nil {
		if l.conn, err = pgx.ConnectConfig(ctx, l.config); err != nil {
			return false, fmt.Errorf("connect for the lock of sweep %q: %w", name, err)
		}
	}
	if err := l.conn.QueryRow(ctx, sql, name).Scan(&answer); err != nil {
		l.close() // so that no lock is left in doubt
		return false, fmt.Errorf("lock or unlock sweep %q: %w", name, err)
	}
	return answer, nil
}

func (l *sweepLocks) close() {
	if l.conn != nil {
		_ = l.conn.Close(context.Background())
		l.conn = nil
	}
}
