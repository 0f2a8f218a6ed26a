package billdb

import (
	"context"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/phrase"
)

// answered ends a confirmed trade: signed, rejected or withdrawn. It returns the
// trade's bill, which a signature of ours may have brought into the books.
func (d deal) answered(ctx context.Context, tx *db.Tx, trade bill.Trade) (bill.ID, error) {
	if !d.IsAnswer() {
		return trade.Bill, d.applicationAnswered(ctx, tx, trade)
	}
	if err := d.answerAccepted(ctx, tx, trade); err != nil || !d.Signs {
		return trade.Bill, err
	}
	known, err := registerBill(ctx, tx, d.request.Face)
	if err != nil {
		return 0, err
	}
	trade.Bill = known.ID
	return known.ID, d.signedFor(ctx, tx, trade, known)
}

func (d deal) applicationAnswered(ctx context.Context, tx *db.Tx, trade bill.Trade) error {
	if !d.locks() {
		return nil
	}
	if err := d.finishPiece(ctx, tx, trade, d.Kind.Flow().Ending(trade.State, trade.Face, Today(tx))); err != nil {
		return err
	}
	if _, ours := d.inHouse(); ours && trade.State == bill.Withdrawn {
		return revokeRequest(ctx, tx, trade.ID.String(), trade.Reason)
	}
	if trade.State != bill.Signed {
		return nil
	}
	return d.writeBack(ctx, tx, trade, d.holder.Name, d.Counterparty.Name)
}

func (d deal) finishPiece(ctx context.Context, tx *db.Tx, trade bill.Trade, event bill.Event) error {
	piece, err := unlockCarried(ctx, tx, trade)
	if err != nil {
		return err
	}
	return movePiece(ctx, tx, piece, event, d.cause(trade))
}

func (d deal) writeBack(ctx context.Context, tx *db.Tx, trade bill.Trade, from, to string) error {
	if !d.Kind.Flow().OnBack {
		return nil
	}
	return addEndorsements(ctx, tx, trade.Bill, trade.Range,
		bill.Endorsement{Kind: d.Kind, From: from, To: to, On: Today(tx), NoTransfer: d.Terms.NoTransfer})
}

// answerAccepted applies our own answer, once the exchange has accepted it.
func (d deal) answerAccepted(ctx context.Context, tx *db.Tx, trade bill.Trade) error {
	d.request.State = bill.RequestState(trade.State)
	tx.Audit(AboutRequest(d.Request), "bill_request."+string(trade.State), phrase.Say(trade.State.Label()))
	if err := saveRequest(ctx, tx, d.request); err != nil {
		return err
	}
	if d.request.Origin.IsZero() {
		return nil
	}
	// Between two holders of ours, the range leaves one before it reaches the other.
	origin, err := getTrade(ctx, tx, d.request.Origin)
	if err != nil {
		return err
	}
	return advanceTrade(ctx, tx, origin, news{state: trade.State, reason: d.Terms.Memo})
}

func (d deal) signedFor(ctx context.Context, tx *db.Tx, trade bill.Trade, known bill.Registered) (err error) {
	switch effect := d.effect(); {
	case effect.Moves != "":
		if err = d.finishPiece(ctx, tx, trade, effect.By); err == nil && effect.Moves == bill.Payable {
			err = d.discharge(ctx, tx, trade)
		}
	case effect.Gains != "":
		gained := known.Piece(d.Holder, effect.Gains, trade.Range, effect.As)
		if d.Kind == bill.Recourse { // the time to claim from earlier holders runs from our own payment
			gained.RefusedOn = Today(tx)
		}
		err = addPieces(ctx, tx, bill.OnArrival, d.cause(trade), gained)
	}
	if err != nil || !d.request.Origin.IsZero() { // the applicant's side has written on the back
		return err
	}
	if err := d.learnBack(ctx, tx, trade); err != nil {
		return err
	}
	return d.writeBack(ctx, tx, trade, d.Counterparty.Name, d.holder.Name)
}

// learnBack adds the entries that were made while others held the range.
func (d deal) learnBack(ctx context.Context, tx *db.Tx, trade bill.Trade) error {
	known, err := Endorsements(ctx, tx, trade.Bill, trade.Range)
	if err != nil {
		return err
	}
	return addEndorsements(ctx, tx, trade.Bill, trade.Range, d.request.BackBeyond(known)...)
}
