package db

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"bursar/domain/calendar"
	"bursar/domain/ref"
)

// Table writes any number of rows of type R with one statement, by sending each
// column as an array, or many new rows by COPY.
type Table[R any] struct {
	Name    string
	Columns []Column[R]
}

// Column is one column of a Table, and how to get it from a row.
type Column[R any] struct {
	name, sqlType string
	value         func(row *R) any
	array         func(rows []R) any
}

const (
	// rowsPerStatement bounds the memory that one statement takes on both sides.
	rowsPerStatement = 5000
	// rowsForCopy is where COPY repays its two round trips: it logs rows by the page,
	// and the server stores the first while we are still sealing the last.
	rowsForCopy = 200
)

// With returns the table with more columns.
func (t Table[R]) With(columns ...Column[R]) Table[R] {
	return Table[R]{Name: t.Name, Columns: slices.Concat(t.Columns, columns)}
}

// Insert adds the rows, in their order.
func (t Table[R]) Insert(ctx context.Context, tx *Tx, rows []R) error {
	var batch pgx.Batch
	if err := t.InsertAfter(ctx, tx, &batch, rows); err != nil {
		return err
	}
	if err := tx.Send(ctx, &batch); err != nil {
		return fmt.Errorf("insert into %s: %w", t.Name, err)
	}
	return nil
}

// InsertAfter is Insert as part of a pipeline, which the caller then sends. A few rows
// join it. For many, what it holds so far is sent first.
func (t Table[R]) InsertAfter(ctx context.Context, tx *Tx, batch *pgx.Batch, rows []R) error {
	if len(rows) < rowsForCopy {
		t.QueueInsert(batch, rows, "")
		return nil
	}
	if err := tx.Send(ctx, batch); err != nil {
		return err
	}
	values := make([]any, len(t.Columns))
	_, err := tx.CopyFrom(ctx, pgx.Identifier{t.Name}, t.names(), pgx.CopyFromSlice(len(rows), func(row int) ([]any, error) {
		for i, column := range t.Columns {
			values[i] = column.value(&rows[row])
		}
		return values, nil
	}))
	if err != nil {
		return fmt.Errorf("copy into %s: %w", t.Name, err)
	}
	return nil
}

// QueueInsert adds an insert to a pipeline. The suffix may be an ON CONFLICT clause.
func (t Table[R]) QueueInsert(batch *pgx.Batch, rows []R, suffix string) {
	for chunk := range slices.Chunk(rows, rowsPerStatement) {
		batch.Queue(t.insertSQL()+" "+suffix, t.arrays(chunk)...)
	}
}

// QueueUpdate sets every other column of the rows that the first one identifies.
func (t Table[R]) QueueUpdate(batch *pgx.Batch, rows []R) {
	if len(rows) == 0 {
		return
	}
	key := t.Columns[0].name
	var assignments []string
	for _, column := range t.Columns[1:] {
		assignments = append(assignments, column.name+" = given."+column.name)
	}
	// The second condition keeps the planner on the index whatever the table's size.
	sql := fmt.Sprintf("update %s t set %s from %s where t.%s = given.%s and t.%s = any($1)",
		t.Name, strings.Join(assignments, ", "), t.source(), key, key, key)
	for chunk := range slices.Chunk(rows, rowsPerStatement) {
		batch.Queue(sql, t.arrays(chunk)...)
	}
}

// Source returns the rows as a subquery aliased given, and its arguments, one for
// each column, for a statement that Insert and QueueUpdate cannot write.
func (t Table[R]) Source(rows []R) (sql string, args []any) { return t.source(), t.arrays(rows) }

func (t Table[R]) insertSQL() string {
	return "insert into " + t.Name + " (" + strings.Join(t.names(), ", ") + ") select * from " + t.source()
}

func (t Table[R]) names() []string {
	return Map(t.Columns, func(c Column[R]) string { return c.name })
}

// source unnests in the select list, which streams, where unnest in FROM would
// first copy each array into a tuple store.
func (t Table[R]) source() string {
	var arrays []string
	for i, column := range t.Columns {
		arrays = append(arrays, fmt.Sprintf("unnest($%d::%s[]) as %s", i+1, column.sqlType, column.name))
	}
	return "(select " + strings.Join(arrays, ", ") + ") given"
}

func (t Table[R]) arrays(rows []R) []any {
	return Map(t.Columns, func(c Column[R]) any { return c.array(rows) })
}

// Map returns the result of get for each row.
func Map[R, V any](rows []R, get func(R) V) []V {
	values := make([]V, len(rows))
	for i, row := range rows {
		values[i] = get(row)
	}
	return values
}

func column[R, V any](name, sqlType string, get func(*R) V) Column[R] {
	return Column[R]{name: name, sqlType: sqlType, value: func(row *R) any { return get(row) }, array: func(rows []R) any {
		values := make(pgtype.FlatArray[V], len(rows))
		for i := range rows {
			values[i] = get(&rows[i])
		}
		return values
	}}
}

// Int is a bigint column: an amount, a count or an id.
func Int[R any, V ~int64 | ~int](name string, get func(*R) V) Column[R] {
	return column(name, "bigint", func(r *R) int64 { return int64(get(r)) })
}

// IntOrNull is a bigint column that is NULL for zero.
func IntOrNull[R any, V ~int64](name string, get func(*R) V) Column[R] {
	return column(name, "bigint", func(r *R) pgtype.Int8 { return pgtype.Int8{Int64: int64(get(r)), Valid: get(r) != 0} })
}

// OptionalInt is a bigint column that is NULL for nil.
func OptionalInt[R any, V ~int64](name string, get func(*R) *V) Column[R] {
	return column(name, "bigint", func(r *R) pgtype.Int8 {
		if value := get(r); value != nil {
			return pgtype.Int8{Int64: int64(*value), Valid: true}
		}
		return pgtype.Int8{}
	})
}

// Text is a text column.
func Text[R any, V ~string](name string, get func(*R) V) Column[R] {
	return column(name, "text", func(r *R) string { return string(get(r)) })
}

// Bool is a boolean column.
func Bool[R any](name string, get func(*R) bool) Column[R] { return column(name, "boolean", get) }

// Bytes is a bytea column.
func Bytes[R any](name string, get func(*R) []byte) Column[R] { return column(name, "bytea", get) }

// Time is a timestamptz column that is NULL for the zero time.
func Time[R any](name string, get func(*R) time.Time) Column[R] {
	return column(name, "timestamptz", func(r *R) pgtype.Timestamptz {
		return pgtype.Timestamptz{Time: get(r), Valid: !get(r).IsZero()}
	})
}

// Day is a date column that is NULL for the zero day.
func Day[R any](name string, get func(*R) calendar.Day) Column[R] {
	return column(name, "date", func(r *R) pgtype.Date { return pgtype.Date{Time: get(r).Start(time.UTC), Valid: get(r) != 0} })
}

// ID is a uuid column that is NULL for the zero ID.
func ID[R any](name string, get func(*R) ref.ID) Column[R] {
	return column(name, "uuid", func(r *R) pgtype.UUID { return uuid(get(r)) })
}

// IDs is a query's argument for a uuid[].
func IDs(ids []ref.ID) pgtype.FlatArray[pgtype.UUID] { return Map(ids, uuid) }

func uuid(id ref.ID) pgtype.UUID { return pgtype.UUID{Bytes: id, Valid: !id.IsZero()} }
