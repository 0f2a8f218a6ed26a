package db

import (
	"context"
	"fmt"
	"sync"
	"time"

	"bursar/domain/access"
	"bursar/domain/fault"
)

const (
	// maxGathered requests share one transaction, and maxWaiting may queue for it.
	maxGathered = 256
	maxWaiting  = 2048
	// gatherTimeout ends a transaction that waits for a lock which is not freed.
	gatherTimeout = time.Minute
	// gatherPause is how long a request waits to share a commit, like PostgreSQL's
	// commit_delay. A transaction's round trips and commit cost as much as several requests.
	gatherPause = time.Millisecond
)

// Asked is one caller's request among those that share a transaction.
type Asked[Request any] struct {
	By      access.Actor
	Request Request
}

// Answer is what came of one of them.
type Answer[Result any] struct {
	Result Result
	// Refusal is why the request changed nothing, or nil.
	Refusal *fault.Error
}

// Unpack returns the answer in the usual form.
func (a Answer[Result]) Unpack() (Result, error) {
	if a.Refusal != nil {
		return a.Result, a.Refusal
	}
	return a.Result, nil
}

// Gatherer lets one commit serve many callers. A request that finds its
// institution idle runs at once; those that arrive meanwhile go together in the
// next transaction. No caller hears of success before it is committed.
type Gatherer[Request, Result any] struct {
	// work answers each request, in order, and refuses one without affecting another.
	work func(context.Context, []Asked[Request]) ([]Answer[Result], error)

	mutex sync.Mutex
	// waiting has an entry for each institution whose queue is being drained.
	waiting map[access.InstitutionID]chan *gathered[Request, Result]
}

type gathered[Request, Result any] struct {
	asked  Asked[Request]
	result Result
	err    error
	done   chan struct{}
}

// NewGatherer returns a gatherer for work, which runs as the system actor.
func NewGatherer[Request, Result any](
	d *DB, work func(context.Context, *Tx, []Asked[Request]) ([]Answer[Result], error),
) *Gatherer[Request, Result] {
	return NewBareGatherer(func(ctx context.Context, asked []Asked[Request]) ([]Answer[Result], error) {
		system := access.System(asked[0].By.Institution)
		return withResult(ctx, d.writeGathered, system, func(tx *Tx) ([]Answer[Result], error) { return work(ctx, tx, asked) })
	})
}

// NewBareGatherer returns a gatherer for work that is outside the books, and commits for itself.
func NewBareGatherer[Request, Result any](work func(context.Context, []Asked[Request]) ([]Answer[Result], error)) *Gatherer[Request, Result] {
	return &Gatherer[Request, Result]{work: work, waiting: map[access.InstitutionID]chan *gathered[Request, Result]{}}
}

// KeepPlans has a transaction reuse its statements' plans. PostgreSQL costs a kept plan for arrays
// of ten, and so would plan afresh for each smaller batch.
const KeepPlans = `set local plan_cache_mode = force_generic_plan`

func (d *DB) writeGathered(ctx context.Context, actor access.Actor, work func(*Tx) error) error {
	return d.retry(ctx, actor, BeginWrite+"; "+KeepPlans, shareDay, work)
}

// Do has the request done and waits for the outcome. If ctx ends first, the
// request may still be done, so it must be safe to repeat.
func (g *Gatherer[Request, Result]) Do(ctx context.Context, actor access.Actor, request Request) (Result, error) {
	var none Result
	own := &gathered[Request, Result]{asked: Asked[Request]{By: actor, Request: request}, done: make(chan struct{})}

	if !g.join(ctx, own) {
		return none, errBusy
	}
	select {
	case <-own.done:
		return own.result, own.err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// join queues the request, and reports whether there was room.
func (g *Gatherer[Request, Result]) join(ctx context.Context, one *gathered[Request, Result]) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	institution := one.asked.By.Institution
	queue, draining := g.waiting[institution]
	if !draining {
		queue = make(chan *gathered[Request, Result], maxWaiting)
		g.waiting[institution] = queue
		go g.drain(context.WithoutCancel(ctx), institution, queue)
	}
	select {
	case queue <- one:
		return true
	default:
		return false
	}
}

func (g *Gatherer[Request, Result]) drain(ctx context.Context, institution access.InstitutionID, queue chan *gathered[Request, Result]) {
	for callers := 0; ; {
		batch := g.next(institution, queue, callers)
		if len(batch) == 0 {
			return
		}
		answers, err := g.run(ctx, Map(batch, func(one *gathered[Request, Result]) Asked[Request] { return one.asked }))
		callers = min(len(batch)+len(queue), maxGathered)
		for i, one := range batch {
			if err != nil {
				one.err = err
			} else {
				one.result, one.err = answers[i].Unpack()
			}
			close(one.done)
		}
	}
}

// next takes what is queued, after a short wait for as many callers as there just were.
// It retires a queue that has nothing.
func (g *Gatherer[Request, Result]) next(
	institution access.InstitutionID, queue chan *gathered[Request, Result], callers int,
) (batch []*gathered[Request, Result]) {
	for pause := time.After(gatherPause); len(batch) < callers; {
		select {
		case one := <-queue:
			batch = append(batch, one)
		case <-pause:
			callers = 0
		}
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for len(queue) > 0 && len(batch) < maxGathered {
		batch = append(batch, <-queue)
	}
	if len(batch) == 0 {
		delete(g.waiting, institution)
	}
	return batch
}

func (g *Gatherer[Request, Result]) run(ctx context.Context, asked []Asked[Request]) (answers []Answer[Result], err error) {
	// No server's recovery covers this goroutine.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in gathered work: %v", cause)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, gatherTimeout)
	defer cancel()
	return g.work(ctx, asked)
}
