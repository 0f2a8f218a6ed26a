package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"

	"bursar/db"
)

const (
	jobTimeout = time.Minute
	// rescueAfter is when a job left running by a killed server is tried again. Sweeps get there sooner.
	rescueAfter = 2 * time.Minute
	// stopGrace is how long running jobs may go on after a stop.
	stopGrace = 10 * time.Second
)

// Runner works a plan.
type Runner struct {
	// Client is the working River client.
	Client *river.Client[pgx.Tx]

	plan    *Plan
	started chan struct{}
}

// NewRunner prepares to work the plan.
func NewRunner(plan *Plan) (*Runner, error) {
	config := &river.Config{
		Workers:              plan.workers,
		JobTimeout:           jobTimeout,
		RescueStuckJobsAfter: rescueAfter,
		FetchCooldown:        db.JobCooldown,
		SoftStopTimeout:      stopGrace,
		Logger:               slog.New(warningsOnly{plan.Log.Handler()}),
		ErrorHandler:         failureLog{plan.Log},
	}
	if len(plan.jobs) > 0 { // River refuses queues with no worker
		config.Queues = plan.queues
	}
	client, err := river.NewClient(riverpgxv5.New(plan.DB.Pool), config)
	if err != nil {
		return nil, fmt.Errorf("prepare the jobs: %w", err)
	}
	return &Runner{Client: client, plan: plan, started: make(chan struct{})}, nil
}

// Started is closed once Run has begun to work.
func (r *Runner) Started() <-chan struct{} { return r.started }

// Run works jobs and sweeps until ctx ends, and returns once they have all stopped.
func (r *Runner) Run(ctx context.Context) error {
	if len(r.plan.jobs) > 0 {
		if err := r.Client.Start(ctx); err != nil {
			return fmt.Errorf("start the jobs: %w", err)
		}
		defer func() { <-r.Client.Stopped() }()
	}
	locks := &sweepLocks{config: r.plan.DB.Pool.Config().ConnConfig}
	defer locks.close()
	var sweeping sync.WaitGroup
	for _, sweep := range r.plan.sweeps {
		sweeping.Go(func() { sweep.repeat(ctx, locks, r.plan.Log) })
	}
	close(r.started)
	<-ctx.Done()
	sweeping.Wait()
	return nil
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
