package billdb

import (
	"context"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/ref"
)

const fromPieces = ` from bill_pieces p join bills b on b.id = p.bill_id where p.institution_id = $1 and `

var pieceRow = db.Row[bill.Piece](func(p *bill.Piece) db.Fields {
	return append(faceFields(&p.Face), db.Fields{
		db.Into("p.id", &p.ID), db.Into("coalesce(p.parent_id, 0)", &p.Parent), db.Into("p.bill_id", &p.Bill),
		db.Into("p.holder_id", &p.Holder), db.Into("p.side", &p.Side), db.Into("p.range_start", &p.Range.Start),
		db.Into("p.range_end", &p.Range.End), db.Into("p.available", &p.Available), db.Into("p.status", &p.Status),
		db.Into("p.circulation", &p.Circulation), db.Into("p.risk", &p.Risk), db.Into("p.stock", &p.Stock), db.Into("p.resume", &p.Resume),
		db.Into("p.refused_on", &p.RefusedOn),
	}...)
})

var selectPieces = `select ` + pieceRow.SQL() + `, p.seal` + fromPieces

var pieceSeals = db.Seals[bill.Piece]{Content: bill.Piece.Content, Scan: pieceRow.Scan, Broken: func(p *bill.Piece) *bool { return &p.Broken }}

// piecesWhere returns the pieces that a condition selects, with their live locks. The
// condition's arguments start at $2, and it may end in an order and a limit.
func piecesWhere(ctx context.Context, tx *db.Tx, where string, args ...any) ([]bill.Piece, error) {
	found, err := pieceSeals.AsFound(ctx, tx, selectPieces+where, append([]any{tx.Institution()}, args...)...)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	byID := make(map[bill.PieceID]*bill.Piece, len(found))
	for i := range found {
		byID[found[i].ID] = &found[i]
	}
	var (
		id   bill.PieceID
		lock bill.Lock
	)
	fields := db.Fields{
		db.Into("piece_id", &id), db.Into("id", &lock.ID), db.Into("business_id", &lock.Business), db.Into("amount", &lock.Amount),
		db.Into("trade_id", &lock.Trade), db.Into("coalesce(range_start, 0)", &lock.Range.Start),
		db.Into("coalesce(range_end, 0)", &lock.Range.End),
	}
	rows, err := tx.Query(ctx, `select `+fields.SQL()+` from bill_locks where piece_id = any($1) and ended_at is null order by id`, pieceIDs(found))
	if err != nil {
		return nil, err
	}
	_, err = pgx.ForEachRow(rows, fields.Targets(), func() error {
		byID[id].Locks = append(byID[id].Locks, lock)
		return nil
	})
	return found, err
}

func pieceIDs(pieces []bill.Piece) []int64 {
	return db.Map(pieces, func(p bill.Piece) int64 { return int64(p.ID) })
}

// GetPiece returns a piece, in stock or not.
func GetPiece(ctx context.Context, tx *db.Tx, id bill.PieceID) (bill.Piece, error) {
	return db.Only(piecesWhere(ctx, tx, `p.id = $2`, id))
}

// GetPieces returns those of the pieces that exist, nearest maturity first.
func GetPieces(ctx context.Context, tx *db.Tx, ids []bill.PieceID) ([]bill.Piece, error) {
	return piecesWhere(ctx, tx, `p.id = any($2) order by b.matures_on, p.id`, ids)
}

// piecesOfLines returns the piece that each line names, in the lines' order.
func piecesOfLines(ctx context.Context, tx *db.Tx, lines []bill.Line) ([]bill.Piece, error) {
	found, err := GetPieces(ctx, tx, db.Map(lines, func(l bill.Line) bill.PieceID { return l.Piece }))
	if err != nil {
		return nil, err
	}
	byID := map[bill.PieceID]bill.Piece{}
	for _, piece := range found {
		byID[piece.ID] = piece
	}
	for _, line := range lines {
		if byID[line.Piece].ID == 0 {
			return nil, fault.Invalid("unknown_bill", "There is no piece with the id {0}.", line.Piece).On("lines")
		}
	}
	return db.Map(lines, func(l bill.Line) bill.Piece { return byID[l.Piece] }), nil
}

// PiecesLockedBy returns the pieces on which the business has a lock.
func PiecesLockedBy(ctx context.Context, tx *db.Tx, business ref.ID) ([]bill.Piece, error) {
	return piecesWhere(ctx, tx, `p.id in (select piece_id from bill_locks where business_id = $2 and ended_at is null) order by p.id`, business)
}

// carriedPiece returns the piece that holds a trade's range, or db.ErrNotFound.
func carriedPiece(ctx context.Context, tx *db.Tx, trade ref.ID) (bill.Piece, error) {
	return db.Only(piecesWhere(ctx, tx, `p.id = (select piece_id from bill_locks where trade_id = $2 and ended_at is null)`, trade))
}

// overlappingPieces returns the unsplit pieces, in stock or out, that share units with
// the range on one side of any holder's books.
func overlappingPieces(ctx context.Context, tx *db.Tx, id bill.ID, side bill.Side, units bill.Range) ([]bill.Piece, error) {
	return piecesWhere(ctx, tx, `p.bill_id = $2 and p.side = $3 and p.range_start <= $5 and p.range_end >= $4 and p.stock <> 'split' order by p.id`,
		id, side, units.Start, units.End)
}

// PieceFamily returns every piece that descends from the same original as this one.
func PieceFamily(ctx context.Context, tx *db.Tx, id bill.PieceID) ([]bill.Piece, error) {
	return piecesWhere(ctx, tx, `p.id in (
		with recursive up as (
			select id, parent_id from bill_pieces where id = $2
			union all select q.id, q.parent_id from bill_pieces q join up on q.id = up.parent_id
		), down as (
			select id from up where parent_id is null
			union all select q.id from bill_pieces q join down on q.parent_id = down.id
		) select id from down) order by p.range_start`, id)
}

const maxChanges = 500

// PieceHistory returns the latest 500 changes of the piece and of those it was cut from.
func PieceHistory(ctx context.Context, tx *db.Tx, piece bill.Piece) ([]bill.Change, error) {
	return db.All[bill.Change](ctx, tx, `
		with recursive up as (
			select id, parent_id from bill_pieces where id = $1
			union all select q.id, q.parent_id from bill_pieces q join up on q.id = up.parent_id
		)
		select piece_id, at, actor, event, status, circulation, risk, stock, '', business_id, reason
		from (select h.* from bill_history h join up on h.piece_id = up.id order by h.id desc limit $2) latest order by id`,
		piece.ID, maxChanges)
}
