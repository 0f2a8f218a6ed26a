package billdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// AnswerRequest locks a request for a business that signs or rejects it, and puts that to
// a supervisor.
func AnswerRequest(ctx context.Context, tx *db.Tx, id ref.ID, asked bill.RequestID, reply bill.Reply) (bill.Business, error) {
	if err := lockStock(ctx, tx); err != nil {
		return bill.Business{}, err
	}
	request, err := Request(ctx, tx, asked)
	if err != nil {
		return bill.Business{}, err
	}
	business, err := request.Answer(id, reply)
	if err != nil {
		return business, err
	}
	request.Business = id
	if err := insertBusiness(ctx, tx, &business, nil); err != nil {
		return business, err
	}
	if err := saveRequest(ctx, tx, request); err != nil {
		return business, err
	}

	d, err := lockDeal(ctx, tx, id)
	if err != nil {
		return business, err
	}
	known, err := d.checkAnswer(ctx, tx)
	if err != nil {
		return business, err
	}
	if d.locks() {
		if err := d.lockAsked(ctx, tx, known); err != nil {
			return business, err
		}
	}
	tx.Audit(AboutRequest(asked), "bill_request.locked", phrase.Say("Locked by business {0}: {1}", business.No, business.Title()))
	return business, putToReview(ctx, tx, id)
}

// checkAnswer is run when the answer is entered, and again when it is approved.
func (d deal) checkAnswer(ctx context.Context, tx *db.Tx) (bill.Registered, error) {
	known, err := FindBill(ctx, tx, d.request.Face.Number)
	if err != nil {
		return known, err
	}
	if err := d.request.CheckOpen(d.ID); err != nil || !d.Signs {
		return known, err
	}
	if err := known.Agrees(d.request.Face); err != nil && known.ID != 0 {
		return known, err
	}
	if err := onSomeDay(ctx, tx, func(day calendar.Day) error { return d.request.CheckSignable(known.Risk, day) }); err != nil {
		return known, err
	}
	effect := d.effect()
	if effect.Gains == "" || !d.request.Origin.IsZero() { // a holder of ours has the range until we sign
		return known, nil
	}
	there, err := overlappingPieces(ctx, tx, known.ID, effect.Gains, d.request.Range)
	if err != nil {
		return bill.Registered{}, err
	}
	if i := slices.IndexFunc(there, known.Piece(d.Holder, effect.Gains, d.request.Range, effect.As).Clashes); i >= 0 {
		return known, fault.Invalid("range_overlaps", "The range {0} overlaps {1}, which is in stock.", d.request.Range, there[i].Range)
	}
	return known, nil
}

// lockAsked locks the units that we are asked to pay for, or to hand back.
func (d deal) lockAsked(ctx context.Context, tx *db.Tx, known bill.Registered) error {
	side, units := d.effect().Moves, d.request.Range
	there, err := overlappingPieces(ctx, tx, known.ID, side, units)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(there, func(p bill.Piece) bool {
		return p.Holder == d.Holder && p.Stock == bill.InStock && p.Range.Covers(units)
	})
	if i < 0 {
		return fault.Invalid("unknown_bill", "It is not in stock for {0} under “{1}”. It may have been settled, or never imported.", d.holder.Name, side).
			At(d.request.Face.Name(units))
	}
	if err := d.effect().Permits(there[i]); err != nil {
		return err
	}
	if side == bill.Payable {
		if err := d.checkNobodyElsePays(ctx, tx, known.ID); err != nil {
			return err
		}
	}
	trade, err := d.tradeID(ctx, tx, known.Number, units)
	if err != nil {
		return err
	}
	locked, err := there[i].LockRange(d.ID, trade, units)
	if err != nil {
		return err
	}
	return saveLocks(ctx, tx, locked)
}

func (d deal) answerTrade(ctx context.Context, tx *db.Tx) (bill.Trade, error) {
	r := d.request
	known, err := FindBill(ctx, tx, r.Face.Number)
	if err != nil {
		return bill.Trade{}, err
	}
	id, err := d.tradeID(ctx, tx, r.Face.Number, r.Range)
	if err != nil {
		return bill.Trade{}, err
	}
	return bill.Trade{ID: id, Bill: known.ID, Range: r.Range, Interest: r.Interest, Face: r.Face}, nil
}
