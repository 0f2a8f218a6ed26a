package db

import (
	"context"
	"fmt"
)

// Remembered is All for a costly query that several parts of one page ask. A Read runs it once, since its snapshot
// cannot change. Callers share the rows, and must not change them.
func Remembered[T any](ctx context.Context, tx *Tx, sql string, args ...any) ([]T, error) {
	if tx.lock != leaveDay {
		return All[T](ctx, tx, sql, args...)
	}
	key := fmt.Sprintf("%s %#v", sql, args)
	if rows, ok := tx.remembered[key].([]T); ok {
		return rows, nil
	}
	rows, err := All[T](ctx, tx, sql, args...)
	if err == nil {
		tx.remembered[key] = rows
	}
	return rows, err
}
