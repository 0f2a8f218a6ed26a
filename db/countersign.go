package db

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
)

const sealsPerStatement = 10_000

// Countersign has the newest key countersign every stored seal, and refuses from then on the
// servers that lack it. All other work waits until the transaction ends.
//
// It finds the seals in the catalogue, so that no table can be forgotten. A seal's column is
// therefore named seal, or ends in _seal.
func (tx *Tx) Countersign(ctx context.Context) error {
	// Every transaction begins by reading this table, so none can add an old seal behind us.
	_, err := tx.Exec(ctx, `set local statement_timeout = 0; set local lock_timeout = 0; lock table installation`)
	if err != nil {
		return err
	}
	columns, err := All[struct{ Table, Name string }](ctx, tx, `
		select c.oid::regclass::text, quote_ident(a.attname) from pg_class c join pg_attribute a on a.attrelid = c.oid
		where c.relnamespace = current_schema()::regnamespace and c.relkind = 'r' and a.atttypid = 'bytea'::regtype and a.attname ~ '(^|_)seal$'
		order by 1, 2`)
	if err != nil {
		return err
	}
	for _, column := range columns {
		if err := tx.countersignColumn(ctx, column.Table, column.Name); err != nil {
			return fmt.Errorf("countersign %s: %w", column.Table, err)
		}
	}
	_, err = tx.Exec(ctx, `update installation set sealing_keys = $1`, tx.Keys.SealingKeys())
	return err
}

func (tx *Tx) countersignColumn(ctx context.Context, table, column string) error {
	type stored struct {
		Row  pgtype.TID
		Seal []byte
	}
	_, err := tx.Exec(ctx, fmt.Sprintf(
		`alter table %[1]s disable trigger user; declare seals no scroll cursor for select ctid, %[2]s from %[1]s where %[2]s is not null`, table, column))
	if err != nil {
		return err
	}
	for {
		page, err := All[stored](ctx, tx, fmt.Sprintf(`fetch %d from seals`, sealsPerStatement), pgx.QueryExecModeDescribeExec)
		if err != nil {
			return err
		}
		if len(page) == 0 {
			break
		}
		_, err = tx.Exec(ctx, fmt.Sprintf(`
			update %s t set %s = given.seal from unnest($1::tid[], $2::bytea[]) given (place, seal)
			where t.ctid = any($1) and t.ctid = given.place`, table, column),
			Map(page, func(s stored) pgtype.TID { return s.Row }), Map(page, func(s stored) []byte { return tx.Keys.Countersign(s.Seal) }))
		if err != nil {
			return err
		}
	}
	_, err = tx.Exec(ctx, `close seals; alter table `+table+` enable trigger user`)
	return err
}
