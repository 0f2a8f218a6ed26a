package db

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/seal"
	"bursar/domain/settings"
)

// Tx is one database transaction, by one actor, at one instant. No network call
// is made while one is open.
type Tx struct {
	pgx.Tx

	Actor access.Actor
	Now   time.Time
	Keys  *seal.Keyring

	Currency string
	Zone     *time.Location
	Settings settings.Settings
	// Day is the open accounting day, on which anything posted now falls.
	Day calendar.Day
	// ClosedThrough is the last closed day, if any is.
	ClosedThrough calendar.Day
	// Behind means that the books may lack the latest work, as after a restore. They may not know
	// what has left, so nothing is sent and no payout is cancelled.
	Behind bool
	// LeaptFrom is when Bursar last ran, if the clock has since leapt. Writes then wait for a person.
	LeaptFrom time.Time
	// Warned is what the actor was warned of before confirming. Any review that they request carries it.
	Warned []phrase.Message
	// Approval is set while an approved request is carried out. What is posted bears its two names.
	Approval access.Signers
	// ApprovalSteps are the steps that were signed for that request.
	ApprovalSteps review.Steps

	db      *DB
	audited *[]AuditRecord
	leaving *leaving
	lock    dayLock
}

// Institution is the institution that every query of this transaction is
// limited to.
func (tx *Tx) Institution() access.InstitutionID { return tx.Actor.Institution }

// ErrRaced tells Write that another transaction got in between a read and a
// write, so that running again will see what it did.
var ErrRaced = errors.New("another transaction wrote the same record")

var errBusy = fault.Unavailable("busy", "The books are busy. Nothing was changed; try again.")

const maxTries = 6

// BeginWrite states the isolation level because each statement after a lock must
// see what the lock's last holder committed.
const BeginWrite = `begin isolation level read committed`

// Write runs work in a transaction that commits unless work returns an error.
// It holds the institution's open day, shared, which is first in the lock order.
//
// After a deadlock or ErrRaced it runs work again, so work must have no effect
// outside the transaction.
func (d *DB) Write(ctx context.Context, actor access.Actor, work func(*Tx) error) error {
	return d.retry(ctx, actor, BeginWrite, shareDay, work)
}

// WriteAlone is Write with the open day held alone: it waits for the
// institution's other writes, and later ones wait for it.
func (d *DB) WriteAlone(ctx context.Context, actor access.Actor, work func(*Tx) error) error {
	return d.retry(ctx, actor, BeginWrite, takeDay, work)
}

var errDayShared = errors.New("the open day must be held alone")

// TakeDay is for work that finds out on the way that it needs the open day alone.
// Return its error: Write then rolls back and runs the work again as WriteAlone
// would. Two transactions that waited for the day while holding it shared would
// deadlock.
func (tx *Tx) TakeDay() error {
	if tx.lock != takeDay {
		return errDayShared
	}
	return nil
}

// Read runs work on one snapshot of the database, which it cannot change.
func (d *DB) Read(ctx context.Context, actor access.Actor, work func(*Tx) error) error {
	return d.run(ctx, actor, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, leaveDay, work)
}

// Write is DB.Write for work that has a result.
func Write[T any](ctx context.Context, d *DB, actor access.Actor, work func(*Tx) (T, error)) (T, error) {
	return withResult(ctx, d.Write, actor, work)
}

// Read is DB.Read for work that has a result.
func Read[T any](ctx context.Context, d *DB, actor access.Actor, work func(*Tx) (T, error)) (T, error) {
	return withResult(ctx, d.Read, actor, work)
}

func withResult[T any](
	ctx context.Context, run func(context.Context, access.Actor, func(*Tx) error) error,
	actor access.Actor, work func(*Tx) (T, error),
) (T, error) {
	var result, none T
	err := run(ctx, actor, func(tx *Tx) (err error) {
		result, err = work(tx)
		return err
	})
	if err != nil {
		return none, err
	}
	return result, nil
}

// Try runs work under a savepoint: if it fails, only its own changes are undone.
func (tx *Tx) Try(ctx context.Context, work func(*Tx) error) error {
	audited, left := len(*tx.audited), len(tx.leaving.entries)
	err := pgx.BeginFunc(ctx, tx.Tx, func(savepoint pgx.Tx) error {
		inner := *tx
		inner.Tx = savepoint
		return work(&inner)
	})
	if err != nil {
		*tx.audited, tx.leaving.entries = (*tx.audited)[:audited], tx.leaving.entries[:left]
	}
	return err
}

var errRehearsed = errors.New("the rehearsal is rolled back")

// Rehearse does the work, rolls it back, and returns the work's own error. What people are shown
// beforehand thus comes from the code that will run, and cannot promise what that would not do.
func (tx *Tx) Rehearse(ctx context.Context, work func(*Tx) error) error {
	err := tx.Try(ctx, func(tx *Tx) error { return cmp.Or(work(tx), errRehearsed) })
	if errors.Is(err, errRehearsed) {
		return nil
	}
	return err
}

// As returns the same transaction acting as someone else, who may be of another
// institution. A write holds that one's open day too.
func (tx *Tx) As(ctx context.Context, actor access.Actor) (*Tx, error) {
	other := *tx
	other.Actor, other.Warned = actor, nil
	if actor.Institution == tx.Institution() {
		return &other, nil
	}
	if tx.lock == leaveDay {
		return &other, other.enter(ctx, leaveDay)
	}
	return &other, other.enter(ctx, shareDay)
}

// Carrying returns the same transaction as it carries out an approved request.
func (tx *Tx) Carrying(approval access.Signers) *Tx {
	other := *tx
	other.Approval = approval
	return &other
}

func (d *DB) retry(ctx context.Context, actor access.Actor, begin string, lock dayLock, work func(*Tx) error) error {
	for try := range maxTries {
		err := d.run(ctx, actor, pgx.TxOptions{BeginQuery: begin}, lock, work)
		if errors.Is(err, errDayShared) {
			lock = takeDay
			continue
		}
		if !errors.Is(err, ErrRaced) && sqlState(err) != pgerrcode.DeadlockDetected {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(5 * time.Millisecond << try)):
		}
	}
	return errBusy
}

func (d *DB) run(ctx context.Context, actor access.Actor, options pgx.TxOptions, lock dayLock, work func(*Tx) error) error {
	if d.slots != nil {
		select {
		case d.slots <- struct{}{}:
			defer func() { <-d.slots }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	begun, err := d.Pool.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	defer func() { _ = begun.Rollback(ctx) }() // which does nothing after a commit

	tx := &Tx{Tx: begun, Actor: actor, Keys: d.Keys, db: d, audited: new([]AuditRecord), leaving: new(leaving)}
	if err := tx.enter(ctx, lock); err != nil {
		return fmt.Errorf("begin: %w", err)
	}
	if err := work(tx); err != nil {
		return err
	}
	if err := tx.writeAudit(ctx); err != nil {
		return err
	}
	return tx.commit(ctx)
}

// IsUniqueViolation reports whether a unique index refused a row.
func IsUniqueViolation(err error) bool { return sqlState(err) == pgerrcode.UniqueViolation }

// Violates reports whether the named constraint or index refused a row.
func Violates(err error, constraint string) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && pgerrcode.IsIntegrityConstraintViolation(failure.Code) && failure.ConstraintName == constraint
}

func sqlState(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}
