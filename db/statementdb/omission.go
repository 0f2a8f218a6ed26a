package statementdb

import (
	"context"

	"bursar/db"
	"bursar/domain/statement"
)

// NoteOmitted records that a file leaves out lines that it should have, unless an earlier one did.
func NoteOmitted(ctx context.Context, tx *db.Tx, file int64, lines []int64) error {
	_, err := tx.Exec(ctx, `insert into line_omissions select unnest($1::bigint[]), $2 on conflict do nothing`, lines, file)
	return err
}

// ClearOmitted returns the omitted lines that a file has shown since, and forgets their omission.
func ClearOmitted(ctx context.Context, tx *db.Tx) ([]statement.Stored, error) {
	ids, err := db.Values[int64](ctx, tx, `
		delete from line_omissions o using statement_lines l
		where l.id = o.line_id and l.institution_id = $1 and l.status <> 'withdrawn' and exists (
			select from line_sightings seen join statements s on s.file_id = seen.file_id and s.bank_account_id = l.bank_account_id
			where seen.line_id = l.id and s.id > (select max(id) from statements where bank_account_id = l.bank_account_id and file_id = o.file_id))
		returning l.id`, tx.Institution())
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	return LinesWhere(ctx, tx, `l.id = any($2)`, ids)
}
