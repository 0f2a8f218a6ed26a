package db

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"bursar/domain/fault"
)

// ErrNotFound is the refusal for a record that does not exist, or belongs to
// another institution.
var ErrNotFound = fault.NotFound("not_found", "There is no such record.")

// All returns a query's rows as structs, whose fields the columns fill in order.
func All[T any](ctx context.Context, tx *Tx, sql string, args ...any) ([]T, error) {
	return Collect(ctx, tx, pgx.RowToStructByPos[T], sql, args...)
}

// One is All for exactly one row. No row is ErrNotFound.
func One[T any](ctx context.Context, tx *Tx, sql string, args ...any) (T, error) {
	return CollectOne(ctx, tx, pgx.RowToStructByPos[T], sql, args...)
}

// Values returns the one column of a query's rows.
func Values[T any](ctx context.Context, tx *Tx, sql string, args ...any) ([]T, error) {
	return Collect(ctx, tx, pgx.RowTo[T], sql, args...)
}

// Value is Values for exactly one row. No row is ErrNotFound.
func Value[T any](ctx context.Context, tx *Tx, sql string, args ...any) (T, error) {
	return CollectOne(ctx, tx, pgx.RowTo[T], sql, args...)
}

// Collect returns a query's rows as read by scan.
func Collect[T any](ctx context.Context, tx *Tx, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	rows, _ := tx.Query(ctx, sql, args...) // the rows carry its error
	found, err := pgx.CollectRows(rows, scan)
	return found, doing(err)
}

// CollectOne is Collect for exactly one row. No row is ErrNotFound.
func CollectOne[T any](ctx context.Context, tx *Tx, scan pgx.RowToFunc[T], sql string, args ...any) (T, error) {
	rows, _ := tx.Query(ctx, sql, args...) // the rows carry its error
	row, err := pgx.CollectExactlyOneRow(rows, scan)
	if errors.Is(err, pgx.ErrNoRows) {
		return row, ErrNotFound
	}
	return row, doing(err)
}

// Exec runs a statement. Its failure says what was being done.
func (tx *Tx) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	tag, err := tx.Tx.Exec(ctx, sql, args...)
	return tag, doing(err)
}

// Only returns the one row of what a list function found. No row is ErrNotFound.
func Only[T any](found []T, err error) (row T, _ error) {
	if err != nil {
		return row, err
	}
	if len(found) == 0 {
		return row, ErrNotFound
	}
	return found[0], nil
}

// Send runs a pipeline's statements in one round trip, and empties it.
func (tx *Tx) Send(ctx context.Context, batch *pgx.Batch) error {
	if batch.Len() == 0 {
		return nil
	}
	defer func() { *batch = pgx.Batch{} }()
	return doing(tx.SendBatch(ctx, batch).Close())
}
