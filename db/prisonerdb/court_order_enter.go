package prisonerdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/review"
)

const orderReviewName = "court_order"

// orderReview is the second signature on an order that staff enter. The order collects from
// the moment it is entered, so that no credit escapes it, and pays nothing until it is approved.
var orderReview = reviewdb.Kind[ref.ID]{
	Name: orderReviewName, Label: "New court order", Permission: access.Review,
	Party: func(ctx context.Context, tx *db.Tx, id ref.ID) (string, error) {
		return db.Value[string](ctx, tx, `select account_id::text from court_orders where institution_id = $1 and id = $2`, tx.Institution(), id)
	},
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, id ref.ID) error {
		order, err := lockOrder(ctx, tx, id)
		if err == nil && order.Broken {
			return db.Tampered(orderSeals.Name(order))
		}
		return err
	},
	Abandon: func(ctx context.Context, tx *db.Tx, decided review.Review, id ref.ID) error {
		order, err := lockOrder(ctx, tx, id)
		if err != nil || !order.IsOpen() {
			return err
		}
		tx.Audit(ledgerdb.AboutTransaction(id), "court_order.ended", phrase.Say("Ended early: {0}", decided.State))
		_, err = ledgerdb.PostOne(ctx, tx, ledger.Release{
			ID: tx.DerivedID("court order refused", decided.ID.String()), Account: order.Prisoner.ID, Hold: id, Waive: true,
			Details: ledger.Details{Reference: order.Reference, Memo: decided.Reason},
		})
		return err
	},
}

// EnterOrder opens an order and sends it to review. The same key again gives the first.
func EnterOrder(ctx context.Context, tx *db.Tx, key string, request OrderRequest) (prisoner.Order, review.Review, error) {
	if tx.Behind && request.StartsOn == 0 {
		return prisoner.Order{}, review.Review{}, fault.Invalid("invalid_order", "Say from which day the order was in force.").On("starts_on")
	}
	order, err := OpenOrder(ctx, tx, tx.CallerID(key), request)
	if err != nil {
		return order, review.Review{}, err
	}
	if err := payoutdb.CheckPayee(ctx, tx, order.Prisoner, order.Creditor); err != nil {
		return order, review.Review{}, err
	}
	earlier, err := ordersWhere(ctx, tx, `o.account_id = $2 and o.no < $3 and h.reference = $4 order by o.no limit 20`, request.Account, order.No, order.Reference)
	if err != nil {
		return order, review.Review{}, err
	}
	warnings := db.Map(earlier, func(o prisoner.Order) phrase.Message {
		return phrase.Say("Court order {0} has the same document number, and has collected {1} of {2}.", o.No, o.Held+o.Paying+o.Paid, o.Total)
	})
	asked, err := reviewOrder(ctx, tx, tx.DerivedID("court order review", order.ID.String()), order, warnings...)
	return order, asked, err
}

func reviewOrder(ctx context.Context, tx *db.Tx, id ref.ID, order prisoner.Order, warnings ...phrase.Message) (review.Review, error) {
	facts := []phrase.Fact{
		phrase.Is("What is owed", order.Kind), phrase.Is("Total ordered", order.Total), phrase.Is("Ordered by", order.Authority),
		phrase.Is("Creditor", order.Creditor.Name), phrase.Is("Payee’s bank", order.Creditor.Bank), phrase.Is("Payee’s account", order.Creditor.Account),
		phrase.Is("Share of each credit, in percent", order.SharePercent), phrase.Is("Protected balance", order.Floor),
		phrase.Is("Place in the queue", order.Priority), phrase.Is("Taken from the balance", order.Held),
	}
	if order.StartsOn != 0 {
		facts = append(facts, phrase.Is("In force from", order.StartsOn))
	}
	return orderReview.Request(ctx, tx, id, reviewdb.Proposal{
		Subject: ledgerdb.AboutTransaction(order.ID), Amount: order.Total,
		Content: review.Content{
			Title:    phrase.Say("Collect court order {0} from {1}", order.Reference, order.Prisoner.Title()),
			Facts:    facts,
			Warnings: append(warnings, phrase.Say("Check the creditor’s account against the court’s document. A rejection gives the prisoner back all that was collected.")),
			Link:     "/court-orders/" + order.ID.String(),
		},
	}, order.ID)
}

// checkOrderApproved refuses an order whose latest review, of its entry or its resumption, is not an intact approval.
func checkOrderApproved(ctx context.Context, tx *db.Tx, order prisoner.Order) error {
	entries, err := reviewdb.Where(ctx, tx, `subject = $2 and kind = $3 order by no desc limit 1`, ledgerdb.AboutTransaction(order.ID), orderReviewName)
	if err == nil && len(entries) > 0 && (entries[0].Broken || entries[0].State != review.Approved) {
		return fault.Conflict("not_approved", "Court order {0} has not been approved. Until it is, it only collects.", order.Reference)
	}
	return err
}
