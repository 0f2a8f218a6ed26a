package billdb

import (
	"context"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/ref"
)

// saveLocks stores the pieces' balances and locks, in one step: locks that are no
// longer listed end, and those with no ID begin.
func saveLocks(ctx context.Context, tx *db.Tx, pieces ...bill.Piece) error {
	var batch pgx.Batch
	for _, piece := range pieces {
		if err := piece.Check(); err != nil {
			return err
		}
		queuePiece(&batch, tx, piece)
	}
	return tx.Send(ctx, &batch)
}

func queueLocks(batch *pgx.Batch, tx *db.Tx, piece bill.Piece) {
	batch.Queue(`update bill_locks set ended_at = $3 where piece_id = $1 and ended_at is null and id <> all($2)`,
		piece.ID, db.Map(piece.Locks, func(l bill.Lock) int64 { return l.ID }), tx.Now)
	for _, lock := range piece.Locks {
		if lock.ID == 0 {
			batch.Queue(`
				insert into bill_locks (piece_id, business_id, amount, range_start, range_end, trade_id, made_at)
				values ($1, $2, $3, nullif($4::bigint, 0), nullif($5::bigint, 0), $6, $7)`,
				piece.ID, lock.Business, lock.Amount, lock.Range.Start, lock.Range.End, lock.Trade, tx.Now)
		}
	}
}

// unlockPieces ends all of a business's locks.
func unlockPieces(ctx context.Context, tx *db.Tx, business ref.ID) error {
	locked, err := PiecesLockedBy(ctx, tx, business)
	if err != nil {
		return err
	}
	return saveLocks(ctx, tx, db.Map(locked, func(p bill.Piece) bill.Piece {
		return p.Unlock(func(lock bill.Lock) bool { return lock.Business == business })
	})...)
}
