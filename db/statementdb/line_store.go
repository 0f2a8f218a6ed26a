package statementdb

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// Intake is what storing a file's or a pull's lines did.
type Intake struct {
	// Of is the id of the stored line that each given line is.
	Of []int64
	// New are the ids of the lines that were added, and Held those of them that
	// may be duplicates.
	New  []int64
	Held []statement.Stored
	// Fresh are those to be explained, which have no row until Record or InsertRemaining writes it.
	Fresh []statement.Stored
	// Changed are the ids of known lines that now bear other evidence, and so are to be weighed again.
	Changed []int64
	// Conflicts are the known lines that were contradicted or left out.
	Conflicts []statement.Conflict
}

// Store finds the lines that are new, and records where each line was seen. The
// caller must see to it that the fresh ones are written.
// The file is 0 for a pull, which leaves no trace of a line that Farm has shown before.
func Store(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, file int64, batch statement.Batch) (stored Intake, err error) {
	source, lines := batch.Source, batch.Lines
	if batch.EarlierExtents, err = extents(ctx, tx, bank.ID); err != nil {
		return stored, err
	}
	batch.Earlier, batch.Site = statement.Chain(bank.OpeningDate, batch.EarlierExtents), tx.Zone
	if batch.UTCOffset, err = learnClock(ctx, tx, bank.ID, lines); err != nil {
		return stored, err
	}
	known, err := knownOn(ctx, tx, bank.ID, batch.Days())
	if err != nil {
		return stored, err
	}
	pulled := map[int64]bool{}
	for i := range known {
		if file == 0 && slices.ContainsFunc(known[i].Sightings, func(s statement.Sighting) bool { return s.Source == source }) {
			pulled[known[i].ID] = true
		}
	}

	merged := statement.Merge(bank, known, batch)
	stored.New, err = db.Value[[]int64](ctx, tx, `select array(select nextval('statement_lines_id_seq') from generate_series(1, $1))`, len(merged.New))
	if err != nil {
		return stored, err
	}
	for i, id := range stored.New {
		if merged.New[i].ID = id; merged.New[i].Status == statement.Held {
			stored.Held = append(stored.Held, merged.New[i])
		}
	}
	stored.Changed, stored.Conflicts = merged.Informed, merged.Conflicts
	stored.Of = db.Map(merged.Of, func(line *statement.Stored) int64 { return line.ID })
	sightings := make([]sighting, 0, len(lines))
	for i, id := range stored.Of {
		if !pulled[id] {
			sightings = append(sightings, sighting{id, &lines[i]})
		}
	}
	var unbooked []statement.Stored
	stored.Fresh = merged.New[:0]
	for _, line := range merged.New {
		if line.Fresh = line.Status == statement.Unexplained; line.Fresh {
			stored.Fresh = append(stored.Fresh, line)
		} else {
			unbooked = append(unbooked, line)
		}
	}
	if err := lineTable(tx).Insert(ctx, tx, unbooked); err != nil {
		return stored, err
	}
	if err := updateLines(ctx, tx, merged.Changed); err != nil {
		return stored, err
	}
	return stored, sightingTable(tx, file, source).Insert(ctx, tx, sightings)
}

// InsertRemaining writes the fresh lines that Record has not, as they stand.
func InsertRemaining(ctx context.Context, tx *db.Tx, lines []statement.Stored) error {
	var fresh []int64
	for i := range lines {
		if lines[i].Fresh {
			fresh = append(fresh, lines[i].ID)
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	written, err := db.Values[int64](ctx, tx, `select id from statement_lines where id between $1 and $2 order by id`, slices.Min(fresh), slices.Max(fresh))
	if err != nil {
		return err
	}
	var left []statement.Stored
	for i := range lines {
		if _, found := slices.BinarySearch(written, lines[i].ID); lines[i].Fresh && !found {
			left = append(left, lines[i])
		}
	}
	return lineTable(tx).Insert(ctx, tx, left)
}

func knownOn(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, days []calendar.Day) ([]statement.KnownLine, error) {
	const onDays = `l.bank_account_id = $2 and l.booked_on = any($3::text[]::date[]) `
	var (
		args = []any{tx.Institution(), bank, db.Map(days, calendar.Day.String)}
		scan = scanLine(tx)
		at   = map[int64]int{}
	)
	known, err := db.Collect(ctx, tx, func(row pgx.CollectableRow) (statement.KnownLine, error) {
		line, err := scan(row)
		if err != nil {
			return statement.KnownLine{}, err
		}
		at[line.ID] = len(at)
		return statement.KnownLine{Stored: line}, nil
	}, selectLines+onDays+`order by l.booked_on, l.position, l.id`, args...)
	if err != nil || len(known) == 0 {
		return nil, err
	}
	var (
		seen statement.Sighting
		id   int64
	)
	fields := append(sightingFields(&seen), db.Into("s.line_id", &id))
	rows, err := tx.Query(ctx, `select distinct `+fields.SQL()+`
		from line_sightings s join statement_lines l on l.id = s.line_id where l.institution_id = $1 and `+onDays, args...)
	if err != nil {
		return nil, err
	}
	_, err = pgx.ForEachRow(rows, fields.Targets(), func() error {
		known[at[id]].Sightings = append(known[at[id]].Sightings, seen)
		seen = statement.Sighting{}
		return nil
	})
	return known, err
}

// updateLines writes lines back. A broken one can only have moved, and keeps its seal.
func updateLines(ctx context.Context, tx *db.Tx, lines []statement.Stored) error {
	for chunk := range slices.Chunk(lines, linesPerStatement) {
		var (
			batch         pgx.Batch
			whole, broken []statement.Stored
		)
		for _, line := range chunk {
			if line.Broken {
				broken = append(broken, line)
			} else {
				whole = append(whole, line)
			}
		}
		table := lineChanges(tx)
		table.QueueUpdate(&batch, whole)
		table.Columns = []db.Column[statement.Stored]{table.Columns[0], positionColumn}
		table.QueueUpdate(&batch, broken)
		if err := tx.Send(ctx, &batch); err != nil {
			return err
		}
	}
	return nil
}

var positionColumn = db.Int("position", func(l *statement.Stored) int { return l.Position })

func lineChanges(tx *db.Tx) db.Table[statement.Stored] {
	return statusChanges(tx).With(reportedColumns(func(l *statement.Stored) *statement.Line { return &l.Line })...).With(
		positionColumn,
		db.Text("fingerprint", func(l *statement.Stored) string { return l.Fingerprint }),
		db.IntOrNull("twin_id", func(l *statement.Stored) int64 { return l.Twin }),
	)
}

func lineTable(tx *db.Tx) db.Table[statement.Stored] {
	return lineChanges(tx).With(
		db.Int("institution_id", func(*statement.Stored) access.InstitutionID { return tx.Institution() }),
		db.Int("bank_account_id", func(l *statement.Stored) ledger.BankAccountID { return l.BankAccount }),
		db.ID("source_key", func(l *statement.Stored) ref.ID { return l.Key }),
	)
}

type sighting struct {
	line int64
	seen *statement.Line
}

func sightingTable(tx *db.Tx, file int64, source statement.Source) db.Table[sighting] {
	return db.Table[sighting]{Name: "line_sightings", Columns: reportedColumns(func(s *sighting) *statement.Line { return s.seen })}.With(
		db.Int("line_id", func(s *sighting) int64 { return s.line }),
		db.Int("row", func(s *sighting) int { return s.seen.Row }),
		db.IntOrNull("file_id", func(*sighting) int64 { return file }),
		db.Text("source", func(*sighting) statement.Source { return source }),
		db.Time("seen_at", func(*sighting) time.Time { return tx.Now }),
	)
}

// AddBlank stores a line that no bank has shown, and that has no amount, for money in suspense that has no line of its own.
func AddBlank(ctx context.Context, tx *db.Tx, line statement.Stored) (_ statement.Stored, err error) {
	if line.ID, err = db.Value[int64](ctx, tx, `select nextval('statement_lines_id_seq')`); err != nil {
		return line, err
	}
	if err = lineTable(tx).Insert(ctx, tx, []statement.Stored{line}); db.IsUniqueViolation(err) {
		return line, db.ErrRaced
	}
	return line, err
}
