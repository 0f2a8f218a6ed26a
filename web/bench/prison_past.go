package main

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/calendar"
	"bursar/domain/statement"
)

// Posting ten million entries and closing their thousand days would take half an hour. So
// sampleDays are really played, and the time before them is filled with copies of their rows,
// each with earlier dates and other ids. The copies' numbers are below zero and so outside
// every chain. Their seals do not fit, but the balances, chains and checkpoints are real.
const sampleDays = 10

// pastTables are those that grow with time, largest first. Each has the column that
// tells the opening balances, which are not copied, from what came later.
var pastTables = []struct{ name, time string }{
	{"entries", "at"}, {"transactions", "created_at"}, {"audit_records", "at"}, {name: "closing_balances"}, {name: "closed_days"},
	{name: "statement_lines"}, {name: "line_sightings"}, {name: "line_links"}, {name: "statement_files"},
	{name: "suspense_credits"}, {name: "payouts"}, {name: "payout_attempts"}, {name: "payout_files"}, {name: "payout_file_lines"},
	{name: "reviews"}, {name: "discrepancies"}, {name: "reconciliations"},
}

// A copier returns the SQL for a column in copy k, with @ for its value in the sample.
type copier func(name, kind string) string

// earlier copies the sample into the same prison's past.
func earlier(name, kind string) string {
	switch kind {
	case "date":
		return fmt.Sprintf(`@ - k * %d`, sampleDays)
	case "timestamptz":
		return fmt.Sprintf(`@ - k * interval '%d hours'`, sampleDays*24)
	}
	return renumbered(name, kind)
}

func renumbered(name, kind string) string {
	switch {
	case kind == "uuid":
		// The first half keeps the ids spread over the whole index. The second is long
		// enough that no id of the sample ends in k by chance.
		return `encode(substr(uuid_send(@), 1, 8) || int8send(k), 'hex')::uuid`
	case kind == "int8" && (slices.Contains([]string{"id", "no", "seq", "file_id"}, name) || strings.HasSuffix(name, "line_id")):
		return `@ - k * 1000000::bigint`
	case name == "subject":
		return `case when @ like '%account:%' then @ when length(@) > 32 then left(@, -16) || lpad(to_hex(k), 16, '0') else @ || '-' || k end`
	case slices.Contains([]string{"key", "sha256", "cause"}, name):
		return `@ || '-' || k`
	}
	return `@`
}

// fill adds copies of the sample.
func (p *prison) fill(ctx context.Context, copies int, copied copier) error {
	if copies == 0 {
		return nil
	}
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for _, table := range pastTables {
		group.Go(func() error {
			if err := p.fillTable(ctx, table.name, table.time, copies, copied); err != nil {
				return fmt.Errorf("fill %s: %w", table.name, err)
			}
			return nil
		})
	}
	return group.Wait()
}

// addPastStatements gives each of the copied days a statement. These are really sealed,
// since every import follows their whole chain.
func (p *prison) addPastStatements(ctx context.Context, days int) error {
	statements := make([]statement.Statement, days)
	for i := range statements {
		day := p.firstDay() - calendar.Day(days-i)
		statements[i] = statement.Statement{From: day, To: day, Opening: &p.balance, Closing: &p.balance}
	}
	return p.DB.Write(ctx, p.clerk, func(tx *db.Tx) error {
		bank, err := ledgerdb.BankAccountByNumber(ctx, tx, bankAccount(0))
		if err != nil {
			return err
		}
		return statementdb.AddStatements(ctx, tx, bank.ID, 0, statements, nil)
	})
}

func (p *prison) fillTable(ctx context.Context, table, timeColumn string, copies int, copied copier) error {
	conn, err := pgx.Connect(ctx, p.place.DatabaseURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var (
		names, values []string
		name, kind    string
	)
	columns, _ := conn.Query(ctx, `select column_name, udt_name from information_schema.columns where table_name = $1 and is_generated = 'NEVER'`, table)
	_, err = pgx.ForEachRow(columns, []any{&name, &kind}, func() error {
		column := pgx.Identifier{name}.Sanitize()
		names, values = append(names, column), append(values, strings.ReplaceAll(copied(name, kind), "@", column))
		return nil
	})
	if err != nil {
		return err
	}
	sample := "true"
	if timeColumn != "" {
		sample = timeColumn + p.opened.UTC().Format(` > '2006-01-02 15:04:05.000000Z'`)
	}
	for _, sql := range []string{
		// Foreign keys are not checked, since tables are filled side by side.
		`set session_replication_role = replica; set work_mem = '256MB'; set maintenance_work_mem = '1GB'`,
		// Building an index afresh is many times quicker than keeping it up.
		`update pg_index set indisready = false, indisvalid = false where indrelid = '` + table + `'::regclass`,
		fmt.Sprintf(`with sample as materialized (select * from %[1]s where %[2]s)
			insert into %[1]s (%[3]s) overriding system value
			select copy.* from generate_series(%[5]d, 1, -1) k, lateral (select %[4]s from sample offset 0) copy`,
			table, sample, strings.Join(names, ", "), strings.Join(values, ", "), copies),
		`reindex table ` + table,
		`vacuum analyze ` + table,
	} {
		if _, err := conn.Exec(ctx, sql); err != nil {
			return err
		}
	}
	return nil
}
