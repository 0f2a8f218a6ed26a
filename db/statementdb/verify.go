package statementdb

import (
	"context"
	"math"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/phrase"
)

// Verify finds the institution's lines that were changed or removed, and the kept
// files that are not as they were given. Run it in db.Read.
func Verify(ctx context.Context, tx *db.Tx) ([]ledgerdb.Fault, error) {
	faults, _, err := VerifyLines(ctx, tx, 0, math.MaxInt64)
	if err != nil {
		return nil, err
	}
	rest, err := VerifyFiles(ctx, tx)
	if err != nil {
		return nil, err
	}
	return append(faults, rest...), nil
}

// VerifyLines checks the seals of so many lines after an id, and returns the id of the last.
func VerifyLines(ctx context.Context, tx *db.Tx, after, count int64) (faults []ledgerdb.Fault, last int64, _ error) {
	for ; count > 0; count -= linesPerStatement {
		lines, err := LinesWhere(ctx, tx, `l.id > $2 order by l.id limit $3`, after, min(count, linesPerStatement))
		if err != nil || len(lines) == 0 {
			return faults, after, err
		}
		for _, line := range lines {
			if after = line.ID; line.Broken && len(faults) < db.MaxFaults {
				faults = append(faults, ledgerdb.Fault{Message: phrase.Say("The seal of statement line {0}, booked on {1}, is broken.", line.ID, line.BookedOn)})
			}
		}
	}
	return faults, after, nil
}

// VerifyFiles is the rest of Verify: the kept files, and the lines that are gone.
func VerifyFiles(ctx context.Context, tx *db.Tx) (faults []ledgerdb.Fault, _ error) {
	add := func(text phrase.Text, args ...any) {
		if len(faults) < db.MaxFaults {
			faults = append(faults, ledgerdb.Fault{Message: phrase.Say(text, args...)})
		}
	}
	gone, err := db.Values[int64](ctx, tx, `
		select k.line_id from line_links k join transactions t on t.id = k.transaction_id
		where t.institution_id = $1 and not exists (select from statement_lines l where l.id = k.line_id and l.institution_id = $1)
		union
		select s.line_id from line_sightings s join statement_files f on f.id = s.file_id
		where f.institution_id = $1 and not exists (select from statement_lines l where l.id = s.line_id and l.institution_id = $1)
		order by 1 limit $2`, tx.Institution(), db.MaxFaults)
	if err != nil {
		return nil, err
	}
	for _, id := range gone {
		add("Statement line {0} has been removed.", id)
	}

	changed, err := db.Values[string](ctx, tx, `
		select name from statement_files where institution_id = $1 and sha256 <> encode(sha256(content), 'hex') order by id`, tx.Institution())
	if err != nil {
		return nil, err
	}
	for _, name := range changed {
		add("The kept statement file {0} no longer has its SHA-256.", name)
	}
	return faults, nil
}
