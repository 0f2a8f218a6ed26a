package billdb

import (
	"context"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/review"
)

// withdrawalReview is a supervisor's approval of taking back a business that has been sent.
var withdrawalReview = reviewdb.Kind[ref.ID]{
	Name: "bill_withdrawal", Label: "Withdrawal of a bill business", Permission: access.Review, Approve: approveWithdrawal,
}

var errNotWithdrawable = fault.Conflict("not_withdrawable", "Only an application that awaits the other side can be withdrawn, and only once.")

// AskToWithdraw puts the withdrawal of a business's unanswered trades to a supervisor.
func AskToWithdraw(ctx context.Context, tx *db.Tx, id, business ref.ID, reason string) (review.Review, error) {
	d, err := lockDeal(ctx, tx, business)
	if err != nil {
		return review.Review{}, err
	}
	if !d.Withdrawable() {
		return review.Review{}, errNotWithdrawable
	}
	if err := fault.RequireText("reason", reason, bill.MaxTextLength); err != nil {
		return review.Review{}, err
	}
	content, err := d.describe(ctx, tx)
	if err != nil {
		return review.Review{}, err
	}
	content.Title = phrase.Say("Withdrawing: {0}", content.Title)
	content.Facts = append([]phrase.Fact{phrase.Is("Reason", reason)}, content.Facts...)
	return withdrawalReview.Request(ctx, tx, id, reviewdb.Proposal{Subject: AboutBusiness(business), Amount: d.Amount, Content: content}, business)
}

// approveWithdrawal frees nothing: the other side may sign first, and only the exchange knows.
func approveWithdrawal(ctx context.Context, tx *db.Tx, _ review.Review, business ref.ID) error {
	d, err := lockDeal(ctx, tx, business)
	if err != nil {
		return err
	}
	if !d.Withdrawable() {
		return errNotWithdrawable
	}
	trades, err := Trades(ctx, tx, business)
	if err != nil {
		return err
	}
	for _, trade := range trades {
		if !trade.State.Open() {
			continue
		}
		m := bill.Message{ID: trade.ID.String() + "-withdrawal", Type: bill.TypeWithdrawal, Trade: trade.ID.String()}
		if err := queueMessage(ctx, tx, m, d.route()); err != nil {
			return err
		}
	}
	d.Withdrawing = true
	return saveBusiness(ctx, tx, d.Business)
}
