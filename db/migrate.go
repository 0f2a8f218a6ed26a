package db

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"bursar/migrations"
)

// Migrate brings the schema at url up to date. Callers that run together take
// turns. A database that is not in UTF-8, or was made by a later release, is refused.
func Migrate(ctx context.Context, url string) error {
	pool, err := connect(ctx, url)
	if err != nil {
		return err
	}
	defer pool.Close()

	// The lock has a connection of its own, and ends with it.
	lock, err := pgx.ConnectConfig(ctx, pool.Config().ConnConfig)
	if err != nil {
		return fmt.Errorf("connect to the database: %w", err)
	}
	defer func() { _ = lock.Close(ctx) }()
	if encoding := lock.PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" {
		return fmt.Errorf("the database's encoding is %s; make one with: createdb --encoding=UTF8 --template=template0 NAME", encoding)
	}
	if _, err := lock.Exec(ctx, `select pg_advisory_lock($1, 0)`, lockMigration); err != nil {
		return fmt.Errorf("wait to migrate: %w", err)
	}

	if err := migrateOwn(ctx, pool); err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	queue, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = queue.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err != nil {
		return fmt.Errorf("migrate the job queue: %w", err)
	}
	return nil
}

func migrateOwn(ctx context.Context, pool *pgxpool.Pool) error {
	provider, err := goose.NewProvider(goose.DialectPostgres, stdlib.OpenDBFromPool(pool), migrations.FS)
	if err != nil {
		return err
	}
	defer func() { _ = provider.Close() }()

	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > known {
		return fmt.Errorf("the database is at version %d and this Bursar knows only %d; use a later release", current, known)
	}
	_, err = provider.Up(ctx)
	return err
}

// KnownSchema is the version that Migrate brings a database to.
func KnownSchema() int64 {
	names, _ := fs.Glob(migrations.FS, "*.sql") // the pattern is well formed
	version, _ := goose.NumericComponent(slices.Max(names))
	return version
}

// Schema is the version that the database is at. It changes nothing.
func (d *DB) Schema(ctx context.Context) (version int64, err error) {
	err = d.Pool.QueryRow(ctx, `select max(version_id) from goose_db_version`).Scan(&version)
	return version, err
}
