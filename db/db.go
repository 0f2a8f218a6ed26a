// Package db runs use cases in database transactions. The use cases themselves
// are in a package per area, beside their SQL.
package db

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"bursar/db/sentlog"
	"bursar/domain/seal"
)

const (
	defaultMaxConns = 20
	connectTimeout  = 10 * time.Second

	// JobCooldown must be the same where jobs are inserted and where they are worked. River
	// announces one insert in each, and a job that is not announced waits for a poll.
	JobCooldown = 10 * time.Millisecond
)

// DB is a migrated database with the keys that seal its rows.
type DB struct {
	Pool *pgxpool.Pool
	Keys *seal.Keyring
	// Clock gives each transaction its one instant.
	Clock func() time.Time

	// Sent is the data directory's record of what has left. Without one, only a hold that is
	// already in the database stops a send.
	Sent *sentlog.Log

	// played says that the clock is not the machine's, so it is neither doubted nor believed.
	played bool
	// queue only inserts jobs; package jobs has the client that works them.
	queue *river.Client[pgx.Tx]
	// slots, if set, has one for each transaction that may be open.
	slots chan struct{}
}

// Open connects to the database at url.
func Open(ctx context.Context, url string, keys *seal.Keyring) (*DB, error) {
	pool, err := connect(ctx, url)
	if err != nil {
		return nil, err
	}
	queue, err := river.NewClient(riverpgxv5.New(pool), &river.Config{FetchCooldown: JobCooldown})
	if err != nil {
		pool.Close()
		return nil, fmt.Errorf("make the job queue: %w", err)
	}
	return &DB{Pool: pool, Keys: keys, Clock: time.Now, queue: queue}, nil
}

// Close waits for open transactions and disconnects.
func (d *DB) Close() { d.Pool.Close() }

// At returns the same database with its clock stopped at the instant, for work
// that is played on another day.
func (d *DB) At(instant time.Time) *DB {
	then := *d
	then.Clock, then.played = func() time.Time { return instant }, true
	return &then
}

// With returns the same database under other keys, for a rotation.
func (d *DB) With(keys *seal.Keyring) *DB {
	other := *d
	other.Keys = keys
	return &other
}

// Half returns the same database for one kind of caller, who may have half of its
// connections. However many of those wait, they do it here and not in the pool's
// queue, so that others need not wait behind them.
func (d *DB) Half() *DB {
	half := *d
	half.slots = make(chan struct{}, max(d.Pool.Config().MaxConns/2, 1))
	return &half
}

func connect(ctx context.Context, url string) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The parser's own message may quote the password.
		return nil, errors.New("the database URL cannot be read; write it like postgres://user:password@host:5432/name")
	}
	if plain, err := pgx.ParseConfig(url); err == nil && plain.RuntimeParams["pool_max_conns"] == "" {
		config.MaxConns = defaultMaxConns
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	config.ConnConfig.AfterConnect = watchPeer
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connect to the database: %w", err)
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("connect to the database: %w", err)
	}
	return pool, nil
}

// watchPeer has PostgreSQL drop a connection whose server has lost power or network
// within a minute. By default its locks would stand for over two hours.
func watchPeer(ctx context.Context, conn *pgconn.PgConn) error {
	return conn.Exec(ctx, `set tcp_keepalives_idle = 30; set tcp_keepalives_interval = 10; set tcp_keepalives_count = 3`).Close()
}
