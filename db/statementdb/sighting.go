package statementdb

import (
	"context"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/statement"
)

func sightingFields(s *statement.Sighting) db.Fields {
	return append(reportedFields("s", &s.Line), db.Into("s.source", &s.Source))
}

var seenRow = db.Row[statement.Seen](func(s *statement.Seen) db.Fields {
	return append(sightingFields(&s.Sighting),
		db.Into("s.row", &s.Row), db.Into("coalesce(s.file_id, 0)", &s.File), db.Into("coalesce(f.name, '')", &s.FileName), db.Into("s.seen_at", &s.At),
	)
})

const maxSightings = 100

// Sightings returns the first sightings of a line.
func Sightings(ctx context.Context, tx *db.Tx, line statement.Stored) ([]statement.Seen, error) {
	return db.Collect(ctx, tx, seenRow.Scan, `select `+seenRow.SQL()+`
		from line_sightings s left join statement_files f on f.id = s.file_id
		where s.line_id = $1 order by s.seen_at, s.file_id limit $2`, line.ID, maxSightings)
}

// Unite records that a held line is its twin, which takes over its sightings. It reports
// whether the twin now bears other evidence.
func Unite(ctx context.Context, tx *db.Tx, held statement.Stored) (changed bool, err error) {
	twin, err := Line(ctx, tx, held.Twin)
	if err != nil {
		return false, err
	}
	if twin.Broken {
		return false, errBroken(twin)
	}
	together, err := db.Value[bool](ctx, tx, `
		select exists (select from line_sightings a join line_sightings b on a.file_id = b.file_id where a.line_id = $1 and b.line_id = $2)`,
		held.ID, twin.ID)
	if err != nil {
		return false, err
	}
	if together {
		return false, fault.Invalid("seen_together", "One file shows these as two rows, so they are two movements.")
	}
	sightings, err := Sightings(ctx, tx, held)
	if err != nil {
		return false, err
	}
	ofTwin, err := Sightings(ctx, tx, twin)
	if err != nil {
		return false, err
	}
	united := twin.Unite(ofTwin, held, sightings)
	if err := Record(ctx, tx, statement.Explanation{Line: held, As: statement.Duplicate}); err != nil {
		return false, err
	}
	if _, err := tx.Exec(ctx, `update line_sightings set line_id = $2 where line_id = $1`, held.ID, twin.ID); err != nil {
		return false, err
	}
	// Lines that were taken for the held one are now taken for its twin.
	waiting, err := LinesWhere(ctx, tx, `l.status = 'held' and l.twin_id = $2`, held.ID)
	if err != nil {
		return false, err
	}
	for i := range waiting {
		waiting[i].Twin = twin.ID
	}
	return !united.SameEvidence(twin), updateLines(ctx, tx, append(waiting, united))
}
