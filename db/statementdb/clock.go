package statementdb

import (
	"context"
	"slices"
	"time"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/statement"
)

// Clock returns the zone in which a bank account's days begin and end: the site's, until the bank has written another.
func Clock(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID) (*time.Location, error) {
	offset, err := utcOffset(ctx, tx, bank)
	if err != nil || offset == 0 {
		return tx.Zone, err
	}
	return time.FixedZone("", int(offset)), nil
}

func utcOffset(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID) (int32, error) {
	return db.Value[int32](ctx, tx, `select coalesce((select utc_offset from bank_clocks where bank_account_id = $1), 0)`, bank)
}

// learnClock returns the UTC offset of a bank's clock, or 0 while no line has stated it.
// The first that is not the site's also goes to the lines that files have brought so far.
func learnClock(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, lines []statement.Line) (int32, error) {
	known, err := utcOffset(ctx, tx, bank)
	if err != nil {
		return 0, err
	}
	stated := known
	for _, line := range slices.Backward(lines) {
		if line.UTCOffset != 0 {
			stated = line.UTCOffset
			break
		}
	}
	if stated == known {
		return known, nil
	}
	if _, site := tx.Now.In(tx.Zone).Zone(); known == 0 && site != int(stated) {
		_, err = tx.Exec(ctx, `update statement_lines set utc_offset = $2 where bank_account_id = $1 and fingerprint = ''`, bank, stated)
		if err != nil {
			return 0, err
		}
	}
	_, err = tx.Exec(ctx, `insert into bank_clocks values ($1, $2) on conflict (bank_account_id) do update set utc_offset = $2`, bank, stated)
	return stated, err
}
