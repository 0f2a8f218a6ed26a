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

// lockOwing returns a signature whose last payout was refused or has failed, and its one trade.
func lockOwing(ctx context.Context, tx *db.Tx, business ref.ID) (deal, bill.Trade, error) {
	d, err := lockDeal(ctx, tx, business)
	if err != nil {
		return d, bill.Trade{}, err
	}
	owing, err := tradesWhere(ctx, tx, `t.business_id = $2 and `+isOwing, business)
	if err != nil {
		return d, bill.Trade{}, err
	}
	if len(owing) == 0 {
		return d, bill.Trade{}, fault.Conflict("nothing_owing", "Nothing is owing on this business.")
	}
	return d, owing[0], nil
}

func resolveOwing(ctx context.Context, tx *db.Tx, business ref.ID, paidHow string) error {
	d, trade, err := lockOwing(ctx, tx, business)
	if err != nil {
		return err
	}
	if trade, err = d.payBy(ctx, tx, trade, paidHow); err != nil {
		return err
	}
	return saveTrade(ctx, tx, trade, 0)
}

// PayOwing enters the payout of a signature whose last one was refused or failed.
func PayOwing(ctx context.Context, tx *db.Tx, business ref.ID) error {
	if err := resolveOwing(ctx, tx, business, ""); err != nil {
		return err
	}
	return reviewdb.Void(ctx, tx, phrase.Say("A payout was entered instead."), AboutBusiness(business))
}

type paidOtherwise struct {
	Business ref.ID
	How      string
}

// paidOtherwiseReview is a supervisor's approval that a bill which we signed to pay needs no payout.
var paidOtherwiseReview = reviewdb.Kind[paidOtherwise]{
	Name: "bill_paid_otherwise", Label: "Bill paid another way", Permission: access.Review,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, asked paidOtherwise) error {
		return resolveOwing(ctx, tx, asked.Business, asked.How)
	},
}

// AskPaidOtherwise puts to a supervisor that what is owing has been paid some other way.
func AskPaidOtherwise(ctx context.Context, tx *db.Tx, id, business ref.ID, how string) (review.Review, error) {
	if err := fault.RequireText("paid_how", how, bill.MaxTextLength); err != nil {
		return review.Review{}, err
	}
	d, trade, err := lockOwing(ctx, tx, business)
	if err != nil {
		return review.Review{}, err
	}
	d.PaidHow = how
	content, err := d.describe(ctx, tx)
	if err != nil {
		return review.Review{}, err
	}
	content.Title = phrase.Say("Paid another way: {0}", content.Title)
	return paidOtherwiseReview.Request(ctx, tx, id, reviewdb.Proposal{Subject: AboutBusiness(business), Amount: trade.Proceeds(), Content: content},
		paidOtherwise{Business: business, How: how})
}
