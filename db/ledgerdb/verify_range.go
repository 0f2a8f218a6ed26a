package ledgerdb

import (
	"bytes"
	"context"

	"bursar/db"
	"bursar/domain/ref"
)

// Range is the transactions whose ids are after one, through another.
type Range struct{ After, Through ref.ID }

// Everything is the Range of all ids.
var Everything = Range{Through: ref.ID(bytes.Repeat([]byte{0xff}, len(ref.ID{})))}

// NextRange returns the range after an id that has so many transactions, of any institution, and whether more may follow.
func NextRange(ctx context.Context, tx *db.Tx, after ref.ID, count int64) (_ Range, more bool, _ error) {
	last, err := db.Values[ref.ID](ctx, tx, `select id from transactions where id > $1 order by id offset $2 limit 1`, [16]byte(after), count-1)
	if err != nil || len(last) == 0 {
		return Range{after, Everything.Through}, false, err
	}
	return Range{after, last[0]}, true, nil
}

// VerifyRange checks the seals of a range's transactions, and holds them against their entries. Run it in db.Read.
func VerifyRange(ctx context.Context, tx *db.Tx, within Range) (report Report, _ error) {
	after := [16]byte(within.After) // as a ref.ID, zero would be null
	if err := verifyTransactionSeals(ctx, tx, &report, `t.id > $2 and t.id <= $3`, after, within.Through); err != nil {
		return report, err
	}
	err := verifyAgainstEntries(ctx, tx, &report, oneRange, after, within.Through)
	return report, err
}
