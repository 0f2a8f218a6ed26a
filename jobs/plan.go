package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/monitor"
	"bursar/domain/site"
)

// defaultWorkers leaves half of the database's connections to the pages.
const defaultWorkers = 10

// Site is what background work may use.
type Site struct {
	DB        *db.DB
	Log       *slog.Logger
	DataDir   string
	PublicURL string
	Webhooks  site.AllowList
	// Getenv reads the variables that hold secrets, such as a channel's key.
	Getenv func(name string) string
}

// Plan collects the work of every area.
type Plan struct {
	Site

	workers *river.Workers
	jobs    []string // the types of job that have a worker
	queues  map[string]river.QueueConfig
	sweeps  []*sweep
}

// NewPlan returns a plan with no work in it.
func NewPlan(site Site) *Plan {
	plan := &Plan{Site: site, workers: river.NewWorkers(), queues: map[string]river.QueueConfig{}}
	plan.Queue(river.QueueDefault, defaultWorkers)
	return plan
}

// Handle makes do the worker of jobs of type Args. It must be safe to run twice, and has a minute.
func Handle[Args river.JobArgs](plan *Plan, do func(context.Context, Args) error) {
	addWorker(plan, river.WorkFunc(func(ctx context.Context, job *river.Job[Args]) error { return do(ctx, job.Args) }))
}

// addWorker is Handle for a worker that has its own timeout or retry policy.
func addWorker[Args river.JobArgs](plan *Plan, worker river.Worker[Args]) {
	river.AddWorker(plan.workers, worker)
	plan.jobs = append(plan.jobs, fmt.Sprintf("%T", *new(Args)))
}

// Queue adds a queue, so that slow jobs do not hold up the rest. Their InsertOpts name it.
func (p *Plan) Queue(name string, workers int) {
	p.queues[name] = river.QueueConfig{MaxWorkers: workers}
}

// Sweep runs do as the server starts, and again each time the interval has passed since it ended. Servers never
// run one sweep at the same time, but each keeps its own interval: what is due must be in the tables.
func (p *Plan) Sweep(name string, interval time.Duration, do func(context.Context) error) {
	p.CriticalSweep("", name, interval, do)
}

// CriticalSweep is Sweep for work that a server must not go without. While it keeps failing, the server has the trouble.
func (p *Plan) CriticalSweep(trouble monitor.Kind, name string, interval time.Duration, do func(context.Context) error) {
	p.sweeps = append(p.sweeps, &sweep{name: name, interval: interval, do: do, status: SweepStatus{Name: name, Trouble: trouble}})
}

// SweepEach is Sweep for each institution, as its system actor. One that fails does not stop the others.
func (p *Plan) SweepEach(name string, interval time.Duration, do func(context.Context, access.Actor) error) {
	p.Sweep(name, interval, func(ctx context.Context) error {
		return admindb.EachInstitution(ctx, p.DB, func(one admindb.Institution) error { return do(ctx, access.System(one.ID)) })
	})
}
