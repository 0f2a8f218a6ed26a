package billdb

import (
	"context"
	"fmt"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/review"
)

// paidReview is a supervisor's approval of the portal's report that a bill was paid at
// maturity, which takes it out of the books.
var paidReview = reviewdb.Kind[bill.Message]{
	Name: "bill_paid", Label: "Bill paid at maturity", Permission: access.Review,
	Approve: func(ctx context.Context, tx *db.Tx, decided review.Review, said bill.Message) error {
		return recordFromPortal(ctx, tx, decided.ID, said)
	},
}

// AskToMarkPaid puts to a supervisor that the portal shows a piece as paid.
func AskToMarkPaid(ctx context.Context, tx *db.Tx, id ref.ID, piece bill.Piece, remark string) (review.Review, error) {
	if piece.Stock != bill.InStock {
		return review.Review{}, fault.Conflict("bill_not_in_stock", "It is no longer in stock.").At(piece.Name())
	}
	holders, err := ListHolders(ctx, tx)
	if err != nil {
		return review.Review{}, err
	}
	holder := holders.ByID(piece.Holder)
	said := bill.AtMaturity(holder, piece, bill.TypePaid, remark)
	if err := tx.Rehearse(ctx, func(tx *db.Tx) error { return recordFromPortal(ctx, tx, id, said) }); err != nil {
		return review.Review{}, err
	}
	effect := phrase.Say("The bill leaves stock, and {0} is expected at the bank.", piece.Amount())
	if piece.Side == bill.Payable {
		effect = phrase.Say("The debt of {0} leaves the books, and no payout is entered. Check at the portal that it was paid.", piece.Amount())
	}
	return paidReview.Request(ctx, tx, id, reviewdb.Proposal{
		Subject: aboutPiece(piece.ID), Amount: piece.Amount(),
		Content: review.Content{
			Title:    phrase.Say("{0}: {1}", piece.Name(), bill.TypePaid),
			Facts:    append(piece.Facts(holder), phrase.Is("Portal’s remark", remark)),
			Warnings: []phrase.Message{effect}, Link: fmt.Sprint("/bills/", piece.ID),
		},
	}, said)
}
