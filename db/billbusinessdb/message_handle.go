package billbusinessdb

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"bursar/db"
	"bursar/db/billgatewaydb"
	"bursar/db/billstockdb"
	"bursar/domain/bill"
	"bursar/domain/bill/message"
	"bursar/domain/fault"
	"bursar/domain/ref"
)

// Handle acts on a message from the exchange. The same news again changes nothing.
func Handle(ctx context.Context, tx *db.Tx, m message.Message) error {
	if err := billstockdb.Hold(ctx, tx); err != nil {
		return err
	}
	switch m.Type {
	case message.Confirmed, message.Refused, message.Signed, message.Rejected, message.Withdrawn, message.Unknown:
		return handleNews(ctx, tx, m)
	case message.Request:
		return handleRequest(ctx, tx, m)
	case message.Revoked:
		return revoke(ctx, tx, m.Trade, m.Reason)
	case message.Paid, message.Unpaid:
		return handleMaturity(ctx, tx, m)
	case message.Flag:
		if m.At.IsZero() {
			return fault.Invalid("unreadable_message", "A risk flag must say when it changed.")
		}
		return billstockdb.Flag(ctx, tx, m.Number, m.Risk, m.At, m.Reason)
	}
	return fault.Invalid("unknown_message", "“{0}” is not a type of message that the exchange sends.", string(m.Type))
}

func tradeOf(ctx context.Context, tx *db.Tx, m message.Message) (bill.Trade, error) {
	id, _ := ref.Parse(m.Trade)
	trade, err := Trade(ctx, tx, id)
	if errors.Is(err, db.ErrNotFound) {
		err = fault.Invalid("unknown_trade", "We sent no trade with the id “{0}”.", m.Trade)
	}
	return trade, err
}

func handleNews(ctx context.Context, tx *db.Tx, m message.Message) error {
	trade, err := tradeOf(ctx, tx, m)
	switch {
	case fault.Code(err) == "unknown_trade":
		return handleLost(ctx, tx, m, err)
	case err != nil:
		return err
	case m.Type != message.Unknown:
		return advance(ctx, tx, trade, newsIn(m))
	case trade.State == bill.Sent:
		return billgatewaydb.Resend(ctx, tx, m.Trade)
	}
	return nil // it was overtaken by the confirmation
}

func addressee(ctx context.Context, tx *db.Tx, m message.Message) (bill.Holder, error) {
	holders, err := billstockdb.ListHolders(ctx, tx)
	holder, ours := holders.Named(m.To)
	if err == nil && !ours {
		err = fault.Invalid("unknown_holder", "It is addressed to “{0}”, who is not a holder of ours.", m.To.Name)
	}
	return holder, err
}

func handleRequest(ctx context.Context, tx *db.Tx, m message.Message) error {
	// One holder's application to another is put in the inbox by its confirmation.
	if trade, err := tradeOf(ctx, tx, m); err == nil {
		return advance(ctx, tx, trade, news{state: bill.Confirmed})
	}
	holder, err := addressee(ctx, tx, m)
	if err != nil {
		return err
	}
	request, err := m.AsRequest(holder.ID)
	if err != nil {
		return err
	}
	return receive(ctx, tx, request)
}

// Record acts on what a member of staff has read at the bank's portal, as if the
// exchange had sent it. A refusal is theirs to see, so nothing is parked.
func Record(ctx context.Context, tx *db.Tx, id ref.ID, m message.Message) error {
	err := billstockdb.Hold(ctx, tx)
	if err != nil {
		return err
	}
	switch m.Type {
	case message.Paid:
		err = fault.Invalid("review_needed", "A supervisor must approve that a bill was paid at maturity.")
	case message.Request:
		err = checkCopied(ctx, tx, m)
	case message.Revoked:
		err = checkUnanswered(ctx, tx, m)
	}
	if err != nil {
		return err
	}
	return record(ctx, tx, id, m)
}

func record(ctx context.Context, tx *db.Tx, id ref.ID, m message.Message) error {
	if err := billstockdb.Hold(ctx, tx); err != nil {
		return err
	}
	if err := checkRecordable(ctx, tx, m); err != nil {
		return err
	}
	m.ID = "portal-" + id.String()
	if err := Handle(ctx, tx, m); err != nil {
		return err
	}
	body, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return billgatewaydb.Note(ctx, tx, body)
}

var errNotByPortal = fault.Conflict("not_by_portal", "This comes from the exchange, and cannot be recorded by hand.")

func checkRecordable(ctx context.Context, tx *db.Tx, m message.Message) error {
	if err := fault.CheckText("reason", m.Reason, bill.MaxWords); err != nil {
		return err
	}
	trade, err := tradeOf(ctx, tx, m)
	if fault.Code(err) == "unknown_trade" {
		link, err := billgatewaydb.Link(ctx, tx)
		// The exchange cannot be asked again for a request or a notice that the books have lost.
		lost := tx.Behind && slices.Contains([]message.Type{message.Request, message.Revoked, message.Paid, message.Unpaid}, m.Type)
		if err == nil && !link.Portal() && !lost {
			return errNotByPortal
		}
		return err
	}
	if err != nil {
		return err
	}
	d, err := hold(ctx, tx, trade.Business)
	_, ours := d.inHouse()
	switch {
	case err != nil:
		return err
	case !d.ByPortal || m.Type == message.Revoked:
		return errNotByPortal
	case ours && (m.Type == message.Signed || m.Type == message.Rejected):
		return fault.Invalid("answer_in_house", "The other side is a holder of ours. Record the confirmation, then answer the request in the inbox.").On("outcome")
	case m.Type == message.Withdrawn && !d.Withdrawing:
		return fault.Invalid("not_withdrawing", "Ask for the withdrawal first, and record it once a supervisor has approved.").On("outcome")
	}
	return nil
}
