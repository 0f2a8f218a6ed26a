package billdb

import (
	"context"
	"encoding/json"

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

func checkRecordable(ctx context.Context, tx *db.Tx, m bill.Message) error {
	if err := fault.CheckText("reason", m.Reason, bill.MaxTextLength); err != nil {
		return err
	}
	trade, err := tradeOf(ctx, tx, m)
	if fault.Code(err) == codeUnknownTrade {
		link, err := GetLink(ctx, tx)
		if err != nil {
			return err
		}
		return link.CheckRecordable(m.Type, tx.Behind)
	}
	if err != nil {
		return err
	}
	d, err := lockDeal(ctx, tx, trade.Business)
	if err != nil {
		return err
	}
	_, inHouse := d.inHouse()
	return d.CheckRecordable(m.Type, inHouse)
}
