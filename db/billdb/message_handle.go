package billdb

import (
	"context"
	"errors"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/ref"
)

// handleMessage acts on a message from the exchange. The same news again changes nothing.
func handleMessage(ctx context.Context, tx *db.Tx, m bill.Message) error {
	if err := lockStock(ctx, tx); err != nil {
		return err
	}
	switch m.Type {
	case bill.TypeConfirmed, bill.TypeRefused, bill.TypeSigned, bill.TypeRejected, bill.TypeWithdrawn, bill.TypeUnknown:
		return handleNews(ctx, tx, m)
	case bill.TypeRequest:
		return handleRequest(ctx, tx, m)
	case bill.TypeRevoked:
		return revokeRequest(ctx, tx, m.Trade, m.Reason)
	case bill.TypePaid, bill.TypeUnpaid:
		return handleMaturity(ctx, tx, m)
	case bill.TypeFlag:
		if m.At.IsZero() {
			return fault.Invalid("unreadable_message", "A risk flag must say when it changed.")
		}
		return FlagBill(ctx, tx, m.Number, m.Risk, m.At, m.Reason)
	}
	return fault.Invalid("unknown_message", "“{0}” is not a type of message that the exchange sends.", string(m.Type))
}

const codeUnknownTrade = "unknown_trade"

func tradeOf(ctx context.Context, tx *db.Tx, m bill.Message) (bill.Trade, error) {
	id, _ := ref.Parse(m.Trade)
	trade, err := getTrade(ctx, tx, id)
	if errors.Is(err, db.ErrNotFound) {
		err = fault.Invalid(codeUnknownTrade, "We sent no trade with the id “{0}”.", m.Trade)
	}
	return trade, err
}

func handleNews(ctx context.Context, tx *db.Tx, m bill.Message) error {
	trade, err := tradeOf(ctx, tx, m)
	switch {
	case fault.Code(err) == codeUnknownTrade:
		return handleLost(ctx, tx, m, err)
	case err != nil:
		return err
	case m.Type != bill.TypeUnknown:
		return advanceTrade(ctx, tx, trade, newsIn(m))
	case trade.State == bill.Sent:
		return requeueMessages(ctx, tx, m.Trade)
	}
	return nil // it was overtaken by the confirmation
}

func addressee(ctx context.Context, tx *db.Tx, m bill.Message) (bill.Holder, error) {
	holders, err := ListHolders(ctx, tx)
	if err != nil {
		return bill.Holder{}, err
	}
	holder, ours := holders.Named(m.To)
	if !ours {
		return bill.Holder{}, fault.Invalid("unknown_holder", "It is addressed to “{0}”, who is not a holder of ours.", m.To.Name)
	}
	return holder, nil
}

func handleRequest(ctx context.Context, tx *db.Tx, m bill.Message) error {
	// One holder's application to another is put in the inbox by its confirmation.
	if trade, err := tradeOf(ctx, tx, m); err == nil {
		return advanceTrade(ctx, tx, trade, news{state: bill.Confirmed})
	}
	holder, err := addressee(ctx, tx, m)
	if err != nil {
		return err
	}
	request, err := m.AsRequest(holder.ID)
	if err != nil {
		return err
	}
	return receiveRequest(ctx, tx, request)
}
