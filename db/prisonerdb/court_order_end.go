package prisonerdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/review"
)

// orderEnding is an order's early end as its reviewer saw it.
type orderEnding struct {
	Order  ref.ID       `json:"order"`
	Held   money.Amount `json:"held"`
	Reason string       `json:"reason"`
}

// endOrderReview is the review of ending an order that is not paid in full.
var endOrderReview = reviewdb.Kind[orderEnding]{
	Name: "court_order_end", Label: "Early end of a court order", Permission: access.Review,
	Approve: func(ctx context.Context, tx *db.Tx, decided review.Review, asked orderEnding) error {
		order, err := lockOrder(ctx, tx, asked.Order)
		if err != nil {
			return err
		}
		if order.Held > asked.Held {
			return fault.Conflict("stale", "The order has collected more since, and now holds {0}. Reject this request, and have it made again.", order.Held)
		}
		tx.Audit(ledgerdb.AboutTransaction(order.ID), "court_order.ended", phrase.Say("Ended early: {0}", asked.Reason))
		_, err = ledgerdb.Release(ctx, tx, ledger.Release{
			ID: tx.DerivedID("court order end", decided.ID.String()), Account: order.Prisoner.ID, Hold: order.ID, Waive: true, Final: true,
			Details: ledger.Details{Reference: order.Reference, Memo: asked.Reason},
		})
		return err
	},
}

// RequestEndOrder asks to stop collecting an order and give the prisoner back what it holds.
func RequestEndOrder(ctx context.Context, tx *db.Tx, key string, id ref.ID, reason string) (review.Review, error) {
	if err := fault.RequireText("reason", reason, ledger.MaxTextLength); err != nil {
		return review.Review{}, err
	}
	order, err := lockOrder(ctx, tx, id)
	if err != nil {
		return review.Review{}, err
	}
	if !order.IsOpen() {
		return review.Review{}, fault.Conflict("hold_closed", "This hold is no longer open.")
	}
	return endOrderReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{
		Subject: ledgerdb.AboutTransaction(id), Amount: order.Held + order.Wanted,
		Content: review.Content{
			Title: phrase.Say("End court order {0} for {1}", order.Reference, order.Prisoner.Title()),
			Facts: []phrase.Fact{
				phrase.Is("What is owed", order.Kind), phrase.Is("Creditor", order.Creditor.Name), phrase.Is("Total ordered", order.Total),
				phrase.Is("Goes back to the prisoner", order.Held), phrase.Is("No longer collected", order.Wanted),
				phrase.Is("On its way to the creditor, and the prisoner’s if that fails", order.Paying), phrase.Is("Reason", reason),
			},
			Link: "/court-orders/" + id.String(),
		},
	}, orderEnding{Order: id, Held: order.Held, Reason: reason})
}
