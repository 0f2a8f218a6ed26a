package jobs

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/domain/fault"
	"bursar/domain/monitor"
	"bursar/domain/payout"
)

const (
	// jobTimeout allows for the largest statement. A killed server's jobs do not wait for it: the repair frees them.
	jobTimeout = 30 * time.Minute
	// stopGrace is how long running jobs may go on after a stop.
	stopGrace = 10 * time.Second
)

// Every insert is announced, so polls are only for jobs that snooze or retry. Each costs an idle server a transaction.
var queues = map[string]river.QueueConfig{
	river.QueueDefault:     {MaxWorkers: 10, FetchPollInterval: 2 * time.Second},
	jobargs.CallQueue:      {MaxWorkers: 8 * payout.MaxCalls, FetchPollInterval: callPoll},
	jobargs.StatementQueue: {MaxWorkers: 1, FetchPollInterval: 5 * time.Second},
	jobargs.ScheduleQueue:  {MaxWorkers: 2 * len(monitor.Schedules), FetchPollInterval: 10 * time.Second},
}

// Runner works the jobs and loops of one server.
type Runner struct {
	site    Site
	client  *river.Client[pgx.Tx]
	loops   []*loop
	started chan struct{}
}

// New prepares a server's background work.
func New(site Site) (*Runner, error) {
	// However many jobs there are, they leave half of the database's connections to people and programs.
	forJobs := site
	forJobs.DB = site.DB.Half()
	client, err := river.NewClient(riverpgxv5.New(site.DB.Pool), &river.Config{
		ID:                          "bursar-" + rand.Text(),
		Workers:                     forJobs.workers().Workers,
		Queues:                      queues,
		PeriodicJobs:                periodicJobs(),
		Middleware:                  []rivertype.Middleware{river.WorkerMiddlewareFunc(snoozeWhileWaiting)},
		RetryPolicy:                 doubling{},
		JobTimeout:                  jobTimeout,
		CompletedJobRetentionPeriod: time.Hour,
		FetchCooldown:               db.JobCooldown,
		SoftStopTimeout:             stopGrace,
		Logger:                      slog.New(warningsOnly{site.Log.Handler()}),
		ErrorHandler:                failureLog{site.Log},
	})
	if err != nil {
		return nil, fmt.Errorf("prepare the jobs: %w", err)
	}
	return &Runner{site: site, client: client, loops: site.loops(), started: make(chan struct{})}, nil
}

// Started is closed once Run has begun to work.
func (r *Runner) Started() <-chan struct{} { return r.started }

// Loops returns how each of this server's loops has fared.
func (r *Runner) Loops() []LoopStatus { return db.Map(r.loops, (*loop).status) }

// Run works until ctx ends, and returns once all work has stopped.
func (r *Runner) Run(ctx context.Context) error {
	presence, err := r.site.DB.Attend(ctx, r.client.ID())
	if err != nil {
		return fmt.Errorf("start the jobs: %w", err)
	}
	var running sync.WaitGroup
	defer running.Wait()
	// The presence outlasts ctx, since jobs do.
	present, leave := context.WithCancel(context.WithoutCancel(ctx))
	defer leave()
	running.Go(func() { r.stayPresent(present, presence) })

	// A server that restarts after a kill need not wait for its own old leadership to expire.
	if err := r.site.repair(ctx, installation); err != nil {
		r.site.Log.WarnContext(ctx, "the first repair failed", "error", err)
	}
	if err := r.client.Start(ctx); err != nil {
		return fmt.Errorf("start the jobs: %w", err)
	}
	for _, loop := range r.loops {
		running.Go(func() { loop.repeat(ctx, r.site) })
	}
	close(r.started)
	<-r.client.Stopped()
	return nil
}

// stayPresent holds the connection open, and opens another whenever it breaks.
func (r *Runner) stayPresent(ctx context.Context, conn *pgx.Conn) {
	for {
		if conn != nil {
			_, _ = conn.WaitForNotification(ctx) // none comes, so this returns when either ends
			_ = conn.Close(context.WithoutCancel(ctx))
		}
		if sleep(ctx, callPoll/2) != nil {
			return
		}
		conn, _ = r.site.DB.Attend(ctx, r.client.ID()) // the server's pulse reports a database that is away
	}
}

// mustWait reports whether work was refused for a reason that is not its own, and that all work shares.
func mustWait(err error) bool { return fault.Code(err) == db.ClockLeapt || db.IsAway(err) }

// snoozeWhileWaiting keeps such a refusal from counting as a job's failure, so that it goes on as soon as it can.
func snoozeWhileWaiting(ctx context.Context, _ *rivertype.JobRow, work func(context.Context) error) error {
	err := work(ctx)
	if mustWait(err) {
		return river.JobSnooze(failurePause)
	}
	return err
}

// doubling retries after a second, then two, and so on.
type doubling struct{}

func (doubling) NextRetry(job *rivertype.JobRow) time.Time {
	longest := db.LongestRetry
	if job.Kind == (jobargs.DeliverWebhooks{}).Kind() {
		longest = retryAfterError // it serves every endpoint, and the others must not wait for one that fails
	}
	return time.Now().Add(min(time.Second<<min(len(job.Errors), 10), longest))
}

// warningsOnly drops River's account of its routine.
type warningsOnly struct{ slog.Handler }

func (warningsOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

// failureLog logs failed jobs without their arguments.
type failureLog struct{ log *slog.Logger }

func (f failureLog) HandleError(ctx context.Context, job *rivertype.JobRow, err error) *river.ErrorHandlerResult {
	f.log.WarnContext(ctx, "job failed", "kind", job.Kind, "id", job.ID, "attempt", job.Attempt, "error", err)
	return nil
}

func (f failureLog) HandlePanic(ctx context.Context, job *rivertype.JobRow, value any, stack string) *river.ErrorHandlerResult {
	f.log.ErrorContext(ctx, "job panicked", "kind", job.Kind, "id", job.ID, "panic", value, "stack", stack)
	return nil
}
