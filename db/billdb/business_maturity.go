package billdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// handleMaturity applies the outcome of the exchange's own presentation of a range, to
// what the holder is owed and, if it was paid, to what the holder owes.
func handleMaturity(ctx context.Context, tx *db.Tx, m bill.Message) error {
	holder, err := addressee(ctx, tx, m)
	if err != nil {
		return err
	}
	held, owed, err := presentedPieces(ctx, tx, holder, m)
	if err != nil {
		return err
	}
	for _, piece := range slices.Concat(held, owed) {
		event, err := piece.Presented(m.Type == bill.TypePaid, Today(tx))
		if err != nil {
			return err
		}
		if event == "" {
			continue
		}
		if err := applyMaturity(ctx, tx, holder, piece, event, m); err != nil {
			return err
		}
	}
	return nil
}

// applyMaturity enters no payout for a bill that we owed: the acceptor has paid, and collects
// from us by itself.
func applyMaturity(ctx context.Context, tx *db.Tx, holder bill.Holder, piece bill.Piece, event bill.Event, m bill.Message) error {
	units, err := m.Range.Units(m.Amount)
	if err != nil {
		return err
	}
	// Others split a bill without telling its drawer.
	cause := bill.Cause{Reason: m.Reason}
	if piece, err = splitPiece(ctx, tx, piece, piece.Range.Within(units), cause); err != nil {
		return err
	}
	if err := movePiece(ctx, tx, piece, event, cause); err != nil {
		return err
	}
	tx.Audit(db.About("bill", m.Number), "bill."+string(m.Type), phrase.Say("{0}: {1}", piece.Name(), m.Type))
	if event != bill.OnPay || piece.Side == bill.Payable {
		return nil
	}
	return expectProceeds(ctx, tx, holder, ledger.ReceiptTerms{
		ID: MaturityReceipt(tx, holder, piece), Amount: piece.Amount(), Payer: piece.Face.Acceptor, Reference: string(m.Number),
	})
}

// presentedPieces returns the pieces that the holder has within the message's range, and those by
// which it owes any of a paid range.
func presentedPieces(ctx context.Context, tx *db.Tx, holder bill.Holder, m bill.Message) (held, owed []bill.Piece, _ error) {
	units, err := m.Range.Units(m.Amount)
	if err != nil {
		return nil, nil, err
	}
	known, err := FindBill(ctx, tx, m.Number)
	if err != nil {
		return nil, nil, err
	}
	if known.ID == 0 {
		return nil, nil, errUnknownBill(m.Number)
	}
	ours := func(side bill.Side) ([]bill.Piece, error) {
		pieces, err := overlappingPieces(ctx, tx, known.ID, side, units)
		if err != nil {
			return nil, err
		}
		return slices.DeleteFunc(pieces, func(p bill.Piece) bool {
			return p.Holder != holder.ID || p.Stock != bill.InStock && p.Status != bill.Settled
		}), nil
	}
	if held, err = ours(bill.Receivable); err != nil {
		return nil, nil, err
	}
	if len(held) == 0 { // a pledgee collects in the owner's place
		if held, err = ours(bill.Security); err != nil {
			return nil, nil, err
		}
	}
	if m.Type == bill.TypePaid {
		if owed, err = ours(bill.Payable); err != nil {
			return nil, nil, err
		}
	}
	if !units.MadeUpBy(held, owed) {
		return nil, nil, fault.Conflict("unknown_bill", "The pieces that {0} holds do not make up this range.", holder.Name).At(known.Name(units))
	}
	return held, owed, nil
}
