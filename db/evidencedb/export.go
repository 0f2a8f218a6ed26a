package evidencedb

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/db"
)

// ExportManifest describes an export.
type ExportManifest struct {
	Format   int           `json:"format"`
	At       time.Time     `json:"at"`
	Currency string        `json:"currency"`
	TimeZone string        `json:"time_zone"`
	Notes    []string      `json:"notes"`
	Tables   []ExportTable `json:"tables"`
}

// ExportTable is one file of an export, with a JSON object on each line.
type ExportTable struct {
	Name    string         `json:"name"`
	Columns []ExportColumn `json:"columns"`
	File    string         `json:"file"`
	Rows    int64          `json:"rows"`
	SHA256  string         `json:"sha256"`
}

// ExportColumn is a field of a table's objects.
type ExportColumn struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

const (
	// Working state, of no use elsewhere.
	tablesLeftOut = `^(river_.*|goose_.*|sessions|requests|api_nonces|sign_in_attempts|sign_outs|troubles)$`
	secretColumns = `password|secret|totp|recovery`
)

// Export exports every table from the transaction's snapshot, in constant memory.
func Export(ctx context.Context, tx *db.Tx, create func(file string) (io.WriteCloser, error)) (ExportManifest, error) {
	found, err := db.All[struct {
		Name    string
		Columns []ExportColumn
	}](ctx, tx, `
		select c.relname, json_agg(json_build_object('name', a.attname, 'type', format_type(a.atttypid, null)) order by a.attnum)
		from pg_class c join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
		where c.relnamespace = current_schema()::regnamespace and c.relkind = 'r' and c.relname !~ $1 and a.attname !~ $2
		group by 1 order by 1`, tablesLeftOut, secretColumns)
	if err != nil {
		return ExportManifest{}, err
	}
	manifest := ExportManifest{Format: 1, At: tx.Now, Currency: tx.Currency, TimeZone: tx.Zone.String(), Notes: []string{
		"Each file has one JSON object a line, in UTF-8.",
		"Money in a bigint column is a whole number of hundredths: 5017 is 50.17.",
		`Bytes, such as the original statement files, are \x followed by hex digits.`,
	}}
	for _, one := range found {
		table := ExportTable{Name: one.Name, Columns: one.Columns, File: one.Name + ".jsonl"}
		file, err := create(table.File)
		if err != nil {
			return ExportManifest{}, fmt.Errorf("export %s: %w", table.Name, err)
		}
		if err := errors.Join(table.write(ctx, tx, file), file.Close()); err != nil {
			return ExportManifest{}, fmt.Errorf("export %s: %w", table.Name, err)
		}
		manifest.Tables = append(manifest.Tables, table)
	}
	return manifest, nil
}

func (t *ExportTable) write(ctx context.Context, tx *db.Tx, file io.Writer) error {
	columns := strings.Join(db.Map(t.Columns, func(c ExportColumn) string { return pgx.Identifier{c.Name}.Sanitize() }), ", ")
	rows, err := tx.Query(ctx, `select to_jsonb(exported)::text from (select `+columns+` from `+pgx.Identifier{t.Name}.Sanitize()+`) exported`)
	if err != nil {
		return err
	}
	var (
		hash = sha256.New()
		out  = bufio.NewWriter(io.MultiWriter(file, hash))
		line string
	)
	_, err = pgx.ForEachRow(rows, []any{&line}, func() error {
		t.Rows++
		_, err := out.WriteString(line + "\n")
		return err
	})
	if err := errors.Join(err, out.Flush()); err != nil {
		return err
	}
	t.SHA256 = hex.EncodeToString(hash.Sum(nil))
	return nil
}
