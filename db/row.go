package db

import (
	"strings"

	"github.com/jackc/pgx/v5"
)

// Field is a selected column, or an expression, beside the variable that it is read into.
type Field struct {
	sql  string
	into any
}

// Into reads a column into a variable.
func Into(sql string, variable any) Field { return Field{sql, variable} }

// Fields give both a query's columns and what scans them, so that two columns cannot be swapped unseen.
type Fields []Field

// SQL is the list of columns, for a SELECT or a RETURNING.
func (fields Fields) SQL() string {
	return strings.Join(Map(fields, func(f Field) string { return f.sql }), ", ")
}

// Targets are the variables, as pgx scans into them. A scanner of many rows can ask once.
func (fields Fields) Targets() []any { return Map(fields, func(f Field) any { return f.into }) }

// Scan reads a row that was selected by SQL.
func (fields Fields) Scan(row pgx.Row) error { return row.Scan(fields.Targets()...) }

// Row says how a T is selected and read.
type Row[T any] func(*T) Fields

// SQL is the list of columns.
func (r Row[T]) SQL() string { return r(new(T)).SQL() }

// Scan is the pgx.RowToFunc of a query that selects SQL.
func (r Row[T]) Scan(row pgx.CollectableRow) (T, error) {
	var value T
	err := r(&value).Scan(row)
	return value, err
}
