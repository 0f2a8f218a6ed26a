package billdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// alsoOwed returns the pieces by which our other holders owe the units that we are
// asked to pay: one holder may draw a bill that another accepts.
func (d deal) alsoOwed(ctx context.Context, tx *db.Tx, id bill.ID) ([]bill.Piece, error) {
	there, err := overlappingPieces(ctx, tx, id, bill.Payable, d.request.Range)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(there, func(p bill.Piece) bool { return p.Holder == d.Holder || p.Stock != bill.InStock }), nil
}

// checkNobodyElsePays refuses to pay for units on which another holder of ours has
// business open, since that may be a payment too.
func (d deal) checkNobodyElsePays(ctx context.Context, tx *db.Tx, id bill.ID) error {
	others, err := d.alsoOwed(ctx, tx, id)
	if err != nil {
		return err
	}
	for _, piece := range others {
		if slices.ContainsFunc(piece.Locks, func(l bill.Lock) bool { return l.Range.Overlaps(d.request.Range) }) {
			return fault.Invalid("range_taken", "{0} also owes this range, and has business open on it.", d.holders.ByID(piece.Holder).Name).At(piece.Name())
		}
	}
	return nil
}

// discharge pays off the drawer's debt along with the acceptor's. It does not work
// the other way: an acceptor still owes a drawer who has paid.
func (d deal) discharge(ctx context.Context, tx *db.Tx, trade bill.Trade) error {
	if !bill.SameName(d.holder.Name, d.request.Face.Acceptor) {
		return nil
	}
	others, err := d.alsoOwed(ctx, tx, trade.Bill)
	if err != nil {
		return err
	}
	for _, piece := range others {
		err := tx.Try(ctx, func(tx *db.Tx) error {
			paid, err := splitPiece(ctx, tx, piece, piece.Range.Within(trade.Range), d.cause(trade))
			if err != nil {
				return err
			}
			return movePiece(ctx, tx, paid, bill.OnPay, d.cause(trade))
		})
		// The signature stands at the exchange, whatever holds the drawer's piece.
		if refusal, ok := fault.As(err); ok {
			tx.Audit(AboutBusiness(d.ID), "bill_trade.not_discharged", phrase.Say("The drawer’s piece stays in stock: {0}", refusal.Message))
		} else if err != nil {
			return err
		}
	}
	return nil
}
