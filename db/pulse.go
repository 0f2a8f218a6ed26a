package db

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	pulseEvery = 500 * time.Millisecond
	// pulsePatience is how long a database may take over an empty statement before it counts as frozen.
	pulsePatience = 4 * time.Second
)

// ErrFrozen is the cause with which a Pulse ends the contexts that it guards.
var ErrFrozen = errors.New("the database does not answer")

// Pulse tells a frozen database from a slow statement, which no deadline can. It asks on a
// connection of its own, where it waits for neither the pool nor a lock.
type Pulse struct {
	config *pgx.ConnConfig
	conn   *pgx.Conn

	mu     sync.Mutex
	awake  context.Context // ends when the database freezes
	freeze context.CancelFunc
}

// NewPulse returns a pulse that takes the database to be answering until Run finds otherwise.
func (d *DB) NewPulse() *Pulse {
	p := &Pulse{config: d.Pool.Config().ConnConfig}
	p.awake, p.freeze = context.WithCancel(context.Background())
	return p
}

// Guard returns a context that also ends, with ErrFrozen, if the database is frozen or as soon as it freezes.
func (p *Pulse) Guard(ctx context.Context) (_ context.Context, release func()) {
	p.mu.Lock()
	awake := p.awake
	p.mu.Unlock()
	ctx, cancel := context.WithCancelCause(ctx)
	if awake.Err() != nil {
		cancel(ErrFrozen)
	}
	stop := context.AfterFunc(awake, func() { cancel(ErrFrozen) })
	return ctx, func() { stop(); cancel(nil) }
}

// Run takes the pulse until ctx ends, and tells heard of each result.
func (p *Pulse) Run(ctx context.Context, heard func(error)) {
	defer p.hangUp(ctx)
	for {
		frozen, err := p.take(ctx)
		if ctx.Err() != nil {
			return
		}
		heard(err)
		p.note(frozen)
		select {
		case <-ctx.Done():
			return
		case <-time.After(pulseEvery):
		}
	}
}

// take does not call a database frozen that refuses connections: work then fails at once by itself.
func (p *Pulse) take(ctx context.Context) (frozen bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, pulsePatience)
	defer cancel()
	if p.conn != nil && p.sync(ctx) == nil {
		return false, nil
	}
	p.hangUp(ctx)
	p.conn, err = pgx.ConnectConfig(ctx, p.config)
	return err != nil && (ctx.Err() != nil || errors.Is(err, context.DeadlineExceeded)), err
}

// sync asks for an answer as a ping does, but costs the database no transaction.
func (p *Pulse) sync(ctx context.Context) error {
	pipeline := p.conn.PgConn().StartPipeline(ctx)
	return errors.Join(pipeline.Sync(), pipeline.Close())
}

func (p *Pulse) hangUp(ctx context.Context) {
	if p.conn != nil {
		_ = p.conn.Close(ctx)
		p.conn = nil
	}
}

func (p *Pulse) note(frozen bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if frozen {
		p.freeze()
	} else if p.awake.Err() != nil {
		p.awake, p.freeze = context.WithCancel(context.Background())
	}
}
