package billdb

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/fault"
)

// movePiece takes a piece through the transition table, and stores it with its locks.
func movePiece(ctx context.Context, tx *db.Tx, piece bill.Piece, event bill.Event, cause bill.Cause) error {
	piece, err := piece.Moved(event, Today(tx))
	if err != nil {
		return err
	}
	return savePiece(ctx, tx, piece, event, cause)
}

// savePiece is the one place where a stored piece's state changes.
func savePiece(ctx context.Context, tx *db.Tx, p bill.Piece, event bill.Event, cause bill.Cause) error {
	if err := p.Check(); err != nil {
		return err
	}
	var batch pgx.Batch
	queuePiece(&batch, tx, p)
	queueHistory(&batch, tx, []int64{int64(p.ID)}, event, cause)
	return tx.Send(ctx, &batch)
}

func queuePiece(batch *pgx.Batch, tx *db.Tx, p bill.Piece) {
	batch.Queue(`
		update bill_pieces set available = $2, status = $3, circulation = $4, risk = $5, stock = $6, resume = $7, refused_on = $8, seal = $9
		where id = $1`, p.ID, p.Available, p.Status, p.Circulation, p.Risk, p.Stock, p.Resume, p.RefusedOn, pieceSeals.Of(tx, p))
	queueLocks(batch, tx, p)
}

func queueHistory(batch *pgx.Batch, tx *db.Tx, pieces []int64, event bill.Event, cause bill.Cause) {
	batch.Queue(`
		insert into bill_history (piece_id, at, actor, event, status, circulation, risk, stock, business_id, reason)
		select id, $2, $3, $4, status, circulation, risk, stock, $5, $6 from bill_pieces where id = any($1) order by id`,
		pieces, tx.Now, tx.Actor.Ref, event, cause.Business, cause.Reason)
}

// addPieces brings new pieces into stock, with any locks that they carry.
func addPieces(ctx context.Context, tx *db.Tx, event bill.Event, cause bill.Cause, fresh ...bill.Piece) error {
	ids, err := db.Values[int64](ctx, tx, `select nextval('bill_pieces_id_seq') from generate_series(1, $1)`, len(fresh))
	if err != nil {
		return err
	}
	var batch pgx.Batch
	for i, p := range fresh {
		p.ID, p.Resume = bill.PieceID(ids[i]), ""
		if err := p.Check(); err != nil {
			return err
		}
		batch.Queue(`
			insert into bill_pieces (id, institution_id, parent_id, bill_id, holder_id, side, range_start, range_end, available,
				status, circulation, risk, stock, refused_on, seal)
			overriding system value values ($1, $2, nullif($3::bigint, 0), $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)`,
			p.ID, tx.Institution(), p.Parent, p.Bill, p.Holder, p.Side, p.Range.Start, p.Range.End, p.Available,
			p.Status, p.Circulation, p.Risk, p.Stock, p.RefusedOn, pieceSeals.Of(tx, p))
		if len(p.Locks) > 0 {
			queueLocks(&batch, tx, p)
		}
	}
	queueHistory(&batch, tx, ids, event, cause)
	err = tx.Send(ctx, &batch)
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == pgerrcode.ExclusionViolation {
		return fault.Conflict("range_overlaps", "The range overlaps a piece of the same bill that is in stock.")
	}
	return err
}

// splitPiece splits a piece until the units are a piece of their own, and returns that.
// It takes no split, one, or two for a range in the middle.
func splitPiece(ctx context.Context, tx *db.Tx, piece bill.Piece, units bill.Range, cause bill.Cause) (bill.Piece, error) {
	for piece.Range != units {
		split, err := piece.Split(piece.NextCut(units))
		if err != nil {
			return piece, err
		}
		if err := savePiece(ctx, tx, split.Parent, bill.OnSplit, cause); err != nil {
			return piece, err
		}
		if err := addPieces(ctx, tx, bill.OnBirth, cause, split.Low, split.High); err != nil {
			return piece, err
		}
		piece, err = db.Only(piecesWhere(ctx, tx, `p.parent_id = $2 and p.range_start <= $3 and p.range_end >= $4`, piece.ID, units.Start, units.End))
		if err != nil {
			return piece, err
		}
	}
	return piece, nil
}

// MaturePieces marks the pieces whose day has come.
func MaturePieces(ctx context.Context, tx *db.Tx) error {
	const due = `p.stock = 'in' and p.status = 'CS03' and b.matures_on <= $2`
	some, err := db.Value[bool](ctx, tx, `select exists (select`+fromPieces+due+`)`, tx.Institution(), Today(tx))
	if err != nil || !some {
		return err
	}
	if err := lockStock(ctx, tx); err != nil {
		return err
	}
	found, err := piecesWhere(ctx, tx, due, Today(tx))
	if err != nil {
		return err
	}
	for _, piece := range slices.DeleteFunc(found, func(p bill.Piece) bool { return p.Broken }) {
		if err := movePiece(ctx, tx, piece, bill.OnMature, bill.Cause{}); err != nil {
			return err
		}
	}
	return nil
}
