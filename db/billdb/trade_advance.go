package billdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// news is what the exchange reports of a trade.
type news struct {
	state  bill.TradeState
	reason string
	number bill.Number // of a new bill
}

func newsIn(m bill.Message) news {
	return news{state: bill.TradeState(m.Type), reason: m.Reason, number: m.Number}
}

// advanceTrade takes a trade as far as the news says that it has got.
func advanceTrade(ctx context.Context, tx *db.Tx, trade bill.Trade, latest news) error {
	d, err := lockDeal(ctx, tx, trade.Business)
	if err != nil {
		return err
	}
	steps, err := d.Steps(trade.State, latest.state)
	if err != nil || len(steps) == 0 {
		return err
	}
	if err := markArrived(ctx, tx, trade.ID.String()); err != nil {
		return err
	}
	for _, trade.State = range steps {
		said := phrase.Say("Confirmed by the exchange")
		if trade.State != bill.Confirmed {
			trade.Reason, said = latest.reason, because(phrase.Say(trade.State.Label()), latest.reason)
		}
		switch trade.State {
		case bill.Refused:
			err = d.refused(ctx, tx, trade)
		case bill.Confirmed:
			trade, err = d.confirmed(ctx, tx, trade, latest.number)
		default:
			trade.Bill, err = d.answered(ctx, tx, trade)
		}
		if err != nil {
			return err
		}
		tx.Audit(AboutBusiness(d.ID), "bill_trade."+string(trade.State), phrase.Say("{0}: {1}", trade.Name(), said))
	}
	if trade, err = d.startPayment(ctx, tx, trade); err != nil {
		return err
	}

	var queryAfter time.Duration
	if !d.ByPortal {
		link, err := GetLink(ctx, tx)
		if err != nil {
			return err
		}
		queryAfter = link.QueryAfter
	}
	if err := saveTrade(ctx, tx, trade, queryAfter); err != nil {
		return err
	}
	return d.conclude(ctx, tx)
}

func (d deal) cause(trade bill.Trade) bill.Cause {
	return bill.Cause{Business: d.ID, Reason: trade.Reason}
}

// unlockCarried returns the piece that carries the trade, with the trade's lock taken off.
func unlockCarried(ctx context.Context, tx *db.Tx, trade bill.Trade) (bill.Piece, error) {
	piece, err := carriedPiece(ctx, tx, trade.ID)
	if err != nil {
		return bill.Piece{}, err
	}
	return piece.Unlock(func(lock bill.Lock) bool { return lock.Trade == trade.ID }), nil
}

// refused frees the trade's part of the lock. Nothing was cut for it.
func (d deal) refused(ctx context.Context, tx *db.Tx, trade bill.Trade) error {
	if err := d.unlockRequest(ctx, tx); err != nil || !d.locks() {
		return err
	}
	piece, err := unlockCarried(ctx, tx, trade)
	if err != nil {
		return err
	}
	return saveLocks(ctx, tx, piece)
}

// confirmed cuts the trade's range out of its piece, and marks that range alone as locked.
func (d deal) confirmed(ctx context.Context, tx *db.Tx, trade bill.Trade, number bill.Number) (bill.Trade, error) {
	if d.Kind == bill.Issue {
		return d.drawn(ctx, tx, trade, number)
	}
	if !d.locks() {
		return trade, nil
	}
	piece, err := carriedPiece(ctx, tx, trade.ID)
	if err != nil {
		return trade, err
	}
	if piece, err = splitPiece(ctx, tx, piece, trade.Range, d.cause(trade)); err != nil {
		return trade, err
	}
	if err := movePiece(ctx, tx, piece, d.Waiting(), d.cause(trade)); err != nil {
		return trade, err
	}
	if asked, ours := d.inHouse(); ours {
		err = receiveRequest(ctx, tx, bill.Request{
			Ref: trade.ID.String(), Origin: trade.ID, Holder: asked.ID, Kind: d.Kind, From: d.holder.Party,
			Face: trade.Face, Range: trade.Range, Terms: d.Terms.Sent(), Interest: trade.Interest,
		})
	}
	return trade, err
}

// drawn brings a new bill into the books, under the number that the exchange gave it.
func (d deal) drawn(ctx context.Context, tx *db.Tx, trade bill.Trade, number bill.Number) (_ bill.Trade, err error) {
	if trade.Face.Number, err = bill.ParseNumber(string(number)); err != nil {
		return trade, fault.On("number", err)
	}
	known, err := FindBill(ctx, tx, trade.Face.Number)
	if err != nil {
		return trade, err
	}
	if known.ID != 0 || trade.Face.Number.Type() != trade.Face.Type {
		return trade, fault.Invalid("invalid_bill_number", "{0} is the number of another bill, or of another type of bill.", trade.Face.Number).On("number")
	}
	if trade.Face, err = trade.Face.Dated(Today(tx)); err != nil {
		return trade, err
	}
	if known, err = registerBill(ctx, tx, trade.Face); err != nil {
		return trade, err
	}
	trade.Bill = known.ID
	owed := known.Piece(d.Holder, bill.Payable, trade.Range, bill.Fresh(bill.Issued, bill.AwaitingReceipt))
	return trade, addPieces(ctx, tx, bill.OnIssue, d.cause(trade), owed)
}

// conclude ends the business once none of its trades is open.
func (d deal) conclude(ctx context.Context, tx *db.Tx) error {
	states, err := db.Values[bill.TradeState](ctx, tx, `select state from bill_trades where business_id = $1`, d.ID)
	if err != nil {
		return err
	}
	if d.State = d.Progress(states); d.State == bill.Underway {
		return nil
	}
	end := phrase.Say(d.State.Label())
	tx.Audit(AboutBusiness(d.ID), "bill_business."+string(d.State), end)
	if err := reviewdb.Void(ctx, tx, end, AboutBusiness(d.ID)); err != nil {
		return err
	}
	return saveBusiness(ctx, tx, d.Business)
}
