package billdb

import (
	"context"
	"encoding/json"
	"slices"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/ref"
)

// RecordPortalOutcome acts on what a member of staff has read at the bank's portal, as if the
// exchange had sent it. A refusal is theirs to see, so nothing is parked.
func RecordPortalOutcome(ctx context.Context, tx *db.Tx, id ref.ID, m bill.Message) error {
	err := lockStock(ctx, tx)
	if err != nil {
		return err
	}
	switch m.Type {
	case bill.TypePaid:
		err = fault.Invalid("review_needed", "A supervisor must approve that a bill was paid at maturity.")
	case bill.TypeRequest:
		err = checkPortalRequest(ctx, tx, m)
	case bill.TypeRevoked:
		err = checkUnanswered(ctx, tx, m)
	}
	if err != nil {
		return err
	}
	return recordFromPortal(ctx, tx, id, m)
}

func recordFromPortal(ctx context.Context, tx *db.Tx, id ref.ID, m bill.Message) error {
	if err := lockStock(ctx, tx); err != nil {
		return err
	}
	if err := checkRecordable(ctx, tx, m); err != nil {
		return err
	}
	m.ID = "portal-" + id.String()
	if err := handleMessage(ctx, tx, m); err != nil {
		return err
	}
	body, err := json.Marshal(m)
	if err != nil {
		return err
	}
	_, _, err = storeIncoming(ctx, tx, body)
	return err
}

var errNotByPortal = fault.Conflict("not_by_portal", "This comes from the exchange, and cannot be recorded by hand.")

func checkRecordable(ctx context.Context, tx *db.Tx, m bill.Message) error {
	if err := fault.CheckText("reason", m.Reason, bill.MaxTextLength); err != nil {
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
	d, err := lockDeal(ctx, tx, trade.Business)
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
