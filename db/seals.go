package db

import (
	"context"

	"github.com/jackc/pgx/v5"

	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/seal"
)

// MaxFaults is where a verification stops listing.
const MaxFaults = 1000

// Seals makes and checks the seals of one kind of row. A seal also covers the
// transaction's institution. Each query given to it selects the seal last.
type Seals[R any] struct {
	Content func(R) seal.Content
	// Name tells people which row is meant.
	Name func(R) phrase.Message
	// Scan reads the columns before the seal. Nil fills R's fields in order.
	Scan pgx.RowToFunc[R]
	// Broken, if set, is the field in which a row is told that its seal does not fit.
	Broken func(*R) *bool
}

// Of returns a row's seal.
func (s Seals[R]) Of(tx *Tx, row R) []byte {
	return tx.Keys.Seal(s.Content(row).Int(int64(tx.Institution())))
}

// Column is the seal as a column of a Table.
func (s Seals[R]) Column(tx *Tx) Column[R] {
	return Bytes("seal", func(row *R) []byte { return s.Of(tx, *row) })
}

// Each visits a query's rows, and says whether the seal of each fits.
func (s Seals[R]) Each(ctx context.Context, tx *Tx, visit func(row R, intact bool), sql string, args ...any) error {
	rows, err := tx.Query(ctx, sql, args...)
	if err != nil {
		return doing(err)
	}
	defer rows.Close()
	scan, source := s.Scan, &sealedRow{CollectableRow: rows}
	if scan == nil {
		scan = pgx.RowToStructByPos[R]
	}
	for rows.Next() {
		row, err := scan(source)
		if err != nil {
			return doing(err)
		}
		intact := tx.Keys.Check(s.Content(row).Int(int64(tx.Institution())), source.seal)
		if s.Broken != nil {
			*s.Broken(&row) = !intact
		}
		visit(row, intact)
	}
	return doing(rows.Err())
}

// AsFound returns the rows whatever their seals say, to show and not to act on.
func (s Seals[R]) AsFound(ctx context.Context, tx *Tx, sql string, args ...any) (found []R, err error) {
	err = s.Each(ctx, tx, func(row R, _ bool) { found = append(found, row) }, sql, args...)
	return found, err
}

// Intact leaves out the rows whose seals are broken. It is for rows that are safe to lose.
func (s Seals[R]) Intact(ctx context.Context, tx *Tx, sql string, args ...any) (found []R, err error) {
	err = s.Each(ctx, tx, func(row R, intact bool) {
		if intact {
			found = append(found, row)
		}
	}, sql, args...)
	return found, err
}

// All returns the rows, and refuses if the seal of any is broken.
func (s Seals[R]) All(ctx context.Context, tx *Tx, sql string, args ...any) (found []R, _ error) {
	var refusal error
	err := s.Each(ctx, tx, func(row R, intact bool) {
		if found = append(found, row); !intact && refusal == nil {
			refusal = Tampered(s.Name(row))
		}
	}, sql, args...)
	if err != nil {
		return nil, err
	}
	if refusal != nil {
		return nil, refusal
	}
	return found, nil
}

// Verify names the rows whose seals are broken, in constant memory.
func (s Seals[R]) Verify(ctx context.Context, tx *Tx, sql string, args ...any) (faults []phrase.Message, err error) {
	err = s.Each(ctx, tx, func(row R, intact bool) {
		if !intact && len(faults) < MaxFaults {
			faults = append(faults, Tampered(s.Name(row)).Message)
		}
	}, sql, args...)
	return faults, err
}

// Check is the Verify of a query whose one argument is the institution.
func (s Seals[R]) Check(sql string) Check {
	return func(ctx context.Context, tx *Tx) ([]phrase.Message, error) {
		return s.Verify(ctx, tx, sql, tx.Institution())
	}
}

// Tampered refuses a record whose seal is broken.
func Tampered(name phrase.Message) *fault.Error {
	return fault.Invalid(seal.CodeBroken, "{0} was changed outside Bursar, and is not used.", name)
}

// Check names what is wrong with some of the institution's records. Run it in Read.
type Check func(context.Context, *Tx) ([]phrase.Message, error)

// Faults returns all that the checks find.
func Faults(ctx context.Context, tx *Tx, checks ...Check) (faults []phrase.Message, _ error) {
	for _, check := range checks {
		found, err := check(ctx, tx)
		if err != nil {
			return nil, err
		}
		faults = append(faults, found...)
	}
	return faults, nil
}

// sealedRow hides a row's last column from whoever scans it.
type sealedRow struct {
	pgx.CollectableRow
	seal []byte
}

func (r *sealedRow) Scan(fields ...any) error {
	return r.CollectableRow.Scan(append(fields, &r.seal)...)
}

func (r *sealedRow) RawValues() [][]byte {
	values := r.CollectableRow.RawValues()
	return values[:len(values)-1]
}
