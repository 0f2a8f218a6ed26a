package billdb

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/ref"
)

// HandleMessage acts on a message from the exchange. The same news again changes nothing.
func HandleMessage(ctx context.Context, tx *db.Tx, m bill.Message) error {
	if err := LockStock(ctx, tx); err != nil {
		return err
	}
	switch m.Type {
	case bill.TypeConfirmed, bill.TypeRefused, bill.TypeSigned, bill.TypeRejected, bill.TypeWithdrawn, bill.TypeUnknown:
		return handleNews(ctx, tx, m)
	case bill.TypeRequest:
		return handleRequest(ctx, tx, m)
	case bill.TypeRevoked:
		return revoke(ctx, tx, m.Trade, m.Reason)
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

func tradeOf(ctx context.Context, tx *db.Tx, m bill.Message) (bill.Trade, error) {
	id, _ := ref.Parse(m.Trade)
	trade, err := Trade(ctx, tx, id)
	if errors.Is(err, db.ErrNotFound) {
		err = fault.Invalid("unknown_trade", "We sent no trade with the id “{0}”.", m.Trade)
	}
	return trade, err
}

func handleNews(ctx context.Context, tx *db.Tx, m bill.Message) error {
	trade, err := tradeOf(ctx, tx, m)
	switch {
	case fault.Code(err) == "unknown_trade":
		return handleLost(ctx, tx, m, err)
	case err != nil:
		return err
	case m.Type != bill.TypeUnknown:
		return advance(ctx, tx, trade, newsIn(m))
	case trade.State == bill.Sent:
		return ResendMessages(ctx, tx, m.Trade)
	}
	return nil // it was overtaken by the confirmation
}

func addressee(ctx context.Context, tx *db.Tx, m bill.Message) (bill.Holder, error) {
	holders, err := ListHolders(ctx, tx)
	holder, ours := holders.Named(m.To)
	if err == nil && !ours {
		err = fault.Invalid("unknown_holder", "It is addressed to “{0}”, who is not a holder of ours.", m.To.Name)
	}
	return holder, err
}

func handleRequest(ctx context.Context, tx *db.Tx, m bill.Message) error {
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

// RecordPortalOutcome acts on what a member of staff has read at the bank's portal, as if the
// exchange had sent it. A refusal is theirs to see, so nothing is parked.
func RecordPortalOutcome(ctx context.Context, tx *db.Tx, id ref.ID, m bill.Message) error {
	err := LockStock(ctx, tx)
	if err != nil {
		return err
	}
	switch m.Type {
	case bill.TypePaid:
		err = fault.Invalid("review_needed", "A supervisor must approve that a bill was paid at maturity.")
	case bill.TypeRequest:
		err = checkCopied(ctx, tx, m)
	case bill.TypeRevoked:
		err = checkUnanswered(ctx, tx, m)
	}
	if err != nil {
		return err
	}
	return record(ctx, tx, id, m)
}

func record(ctx context.Context, tx *db.Tx, id ref.ID, m bill.Message) error {
	if err := LockStock(ctx, tx); err != nil {
		return err
	}
	if err := checkRecordable(ctx, tx, m); err != nil {
		return err
	}
	m.ID = "portal-" + id.String()
	if err := HandleMessage(ctx, tx, m); err != nil {
		return err
	}
	body, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return NotePortalMessage(ctx, tx, body)
}

var errNotByPortal = fault.Conflict("not_by_portal", "This comes from the exchange, and cannot be recorded by hand.")

func checkRecordable(ctx context.Context, tx *db.Tx, m bill.Message) error {
	if err := fault.CheckText("reason", m.Reason, bill.MaxWords); err != nil {
		return err
	}
	trade, err := tradeOf(ctx, tx, m)
	if fault.Code(err) == "unknown_trade" {
		link, err := GetLink(ctx, tx)
		// The exchange cannot be asked again for a request or a notice that the books have lost.
		lost := tx.Behind && slices.Contains([]bill.MessageType{bill.TypeRequest, bill.TypeRevoked, bill.TypePaid, bill.TypeUnpaid}, m.Type)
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
	case !d.ByPortal || m.Type == bill.TypeRevoked:
		return errNotByPortal
	case ours && (m.Type == bill.TypeSigned || m.Type == bill.TypeRejected):
		return fault.Invalid("answer_in_house", "The other side is a holder of ours. Record the confirmation, then answer the request in the inbox.").On("outcome")
	case m.Type == bill.TypeWithdrawn && !d.Withdrawing:
		return fault.Invalid("not_withdrawing", "Ask for the withdrawal first, and record it once a supervisor has approved.").On("outcome")
	}
	return nil
}
