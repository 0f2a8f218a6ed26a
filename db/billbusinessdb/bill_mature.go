package billbusinessdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/billstockdb"
	"bursar/domain/bill"
	"bursar/domain/bill/message"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/receipt"
)

// handleMaturity applies the outcome of the exchange's own presentation of a range.
func handleMaturity(ctx context.Context, tx *db.Tx, m message.Message) error {
	holder, err := addressee(ctx, tx, m)
	if err != nil {
		return err
	}
	pieces, err := presented(ctx, tx, holder, m)
	if err != nil {
		return err
	}
	for _, piece := range pieces {
		event, err := piece.Presented(m.Type == message.Paid, billstockdb.Today(tx))
		if err != nil {
			return err
		}
		if event == "" {
			continue
		}
		if err := billstockdb.Move(ctx, tx, piece, event, bill.Cause{Reason: m.Reason}); err != nil {
			return err
		}
		tx.Audit(db.About("bill", m.Number), "bill."+string(m.Type), phrase.Say("{0}: {1}", piece.Name(), m.Type))
		if event != bill.OnPay {
			continue
		}
		err = expect(ctx, tx, holder, receipt.Terms{
			ID: MaturityReceipt(tx, holder, piece), Amount: piece.Amount(), Payer: piece.Face.Acceptor, Reference: string(m.Number),
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// presented returns the holder's pieces that make up the message's range exactly.
func presented(ctx context.Context, tx *db.Tx, holder bill.Holder, m message.Message) ([]bill.Piece, error) {
	units, err := m.Range.Units(m.Amount)
	if err != nil {
		return nil, err
	}
	known, err := billstockdb.Find(ctx, tx, m.Number)
	if err != nil {
		return nil, err
	}
	if known.ID == 0 {
		return nil, billstockdb.ErrUnknownBill(m.Number)
	}
	pieces, err := billstockdb.Overlapping(ctx, tx, known.ID, bill.Receivable, units)
	pieces = slices.DeleteFunc(pieces, func(p bill.Piece) bool {
		return p.Holder != holder.ID || !units.Covers(p.Range) || p.Stock != bill.InStock && p.Status != bill.Settled
	})
	missing := units.Amount()
	for _, piece := range pieces {
		missing -= piece.Amount()
	}
	if err == nil && missing != 0 {
		err = fault.Conflict("unknown_bill", "The pieces that {0} holds do not make up this range.", holder.Name).At(known.Name(units))
	}
	return pieces, err
}
