package jobs

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/monitor"
)

const (
	// failurePause keeps a loop from flooding the log while the database is away.
	failurePause = 2 * time.Second
	// The pause doubles with each failure in a row, up to about four minutes or the loop's interval.
	maxDoublings = 7
)

// LoopStatus is how one of this server's loops has fared since it started.
type LoopStatus struct {
	Name string
	// Trouble is what its failure means for the server, if the server must not go without it.
	Trouble monitor.Kind
	// Succeeded is when a run last ended well, if one has.
	Succeeded time.Time
	// Failures counts the runs that have failed since, and Err is the last one's error.
	Failures int
	Err      error
}

// loop is work that each server repeats for itself.
type loop struct {
	every time.Duration
	// alone keeps it from running on two servers at once, which may share a directory.
	alone bool
	do    func(context.Context) error

	mutex sync.Mutex
	LoopStatus
}

var errElsewhere = errors.New("another server is running it")

func (l *loop) repeat(ctx context.Context, site Site) {
	for ctx.Err() == nil {
		wait := l.every
		switch err := l.runOnce(ctx, site.DB); {
		case ctx.Err() != nil:
		case errors.Is(err, errElsewhere), fault.Code(err) == db.ClockLeapt:
			wait = failurePause
		case db.IsAway(err):
			site.Log.ErrorContext(ctx, "loop failed", "loop", l.Name, "error", err)
			wait = failurePause // the database's failure, which does not count against the loop
		case err != nil:
			site.Log.ErrorContext(ctx, "loop failed", "loop", l.Name, "error", err)
			wait = min(wait, failurePause<<min(l.record(err)-1, maxDoublings))
		default:
			l.record(nil)
		}
		_ = sleep(ctx, wait)
	}
}

func (l *loop) runOnce(ctx context.Context, books *db.DB) (err error) {
	defer panicInto(&err)
	ctx, cancel := context.WithTimeout(ctx, jobTimeout)
	defer cancel()
	if !l.alone {
		return l.do(ctx)
	}
	// The lock ends with the connection, and so with a killed server.
	conn, err := pgx.ConnectConfig(ctx, books.Pool.Config().ConnConfig)
	if err != nil {
		return fmt.Errorf("connect for a lock: %w", err)
	}
	defer func() { _ = conn.Close(ctx) }()
	var locked bool
	if err := conn.QueryRow(ctx, `select pg_try_advisory_lock(hashtextextended('loop ' || $1, 0))`, l.Name).Scan(&locked); err != nil {
		return fmt.Errorf("lock: %w", err)
	}
	if !locked {
		return errElsewhere
	}
	return l.do(ctx)
}

// record notes how a run ended, and returns how many have failed in a row.
func (l *loop) record(err error) (failures int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.Err = err
	if err == nil {
		l.Succeeded, l.Failures = time.Now(), 0
	} else {
		l.Failures++
	}
	return l.Failures
}

func (l *loop) status() LoopStatus {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.LoopStatus
}

// panicInto, when deferred, turns a panic into an error.
func panicInto(err *error) {
	if value := recover(); value != nil {
		*err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
	}
}
