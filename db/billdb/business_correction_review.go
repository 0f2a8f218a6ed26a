package billdb

import (
	"context"
	"fmt"
	"slices"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/review"
)

func aboutPiece(id bill.PieceID) db.Subject { return db.About("bill_piece", id) }

// correctionReview is a supervisor's approval of correcting or removing a piece.
var correctionReview = reviewdb.Kind[bill.Correction]{
	Name: "bill_correction", Label: "Correction of a bill", Permission: access.Review, Approve: approveCorrection,
}

func approveCorrection(ctx context.Context, tx *db.Tx, _ review.Review, c bill.Correction) error {
	wrong, right, err := correctPiece(ctx, tx, c)
	if err != nil {
		return err
	}
	if err := reviewdb.Void(ctx, tx, phrase.Say(bill.OnRemove.Label()), aboutPiece(wrong.ID)); err != nil || c.Remove {
		return err
	}
	// The voucher of the business that brought the piece in must print the right face.
	business, err := broughtBy(ctx, tx, wrong.ID)
	if err != nil || business.IsZero() || right.Bill == wrong.Bill {
		return err
	}
	brought, err := db.Only(tradeSeals.All(ctx, tx, selectTrades+` and t.business_id = $2`, tx.Institution(), business))
	if err != nil {
		return err
	}
	brought.Bill = right.Bill
	return saveTrade(ctx, tx, brought.Trade, 0)
}

// AskToCorrect puts a correction to a supervisor, if it could be carried out now.
func AskToCorrect(ctx context.Context, tx *db.Tx, id ref.ID, c bill.Correction) (review.Review, error) {
	if err := fault.RequireText("reason", c.Reason, bill.MaxTextLength); err != nil {
		return review.Review{}, err
	}
	var wrong, right bill.Piece
	err := tx.Rehearse(ctx, func(tx *db.Tx) (err error) {
		wrong, right, err = correctPiece(ctx, tx, c)
		return err
	})
	if err != nil {
		return review.Review{}, err
	}
	holders, err := ListHolders(ctx, tx)
	if err != nil {
		return review.Review{}, err
	}
	content := review.Content{
		Title:    phrase.Say("{0}: {1}", phrase.Say("Remove this bill"), wrong.Name()),
		Facts:    append([]phrase.Fact{phrase.Is("Reason", c.Reason)}, wrong.Facts(holders.ByID(wrong.Holder))...),
		Warnings: []phrase.Message{phrase.Say("{0} leaves the books under “{1}”, and no money moves.", wrong.Amount(), wrong.Side)},
		Link:     fmt.Sprint("/bills/", wrong.ID),
	}
	if !c.Remove {
		content.Title = phrase.Say("{0}: {1}", phrase.Say("Correct this bill"), wrong.Name())
		content.Warnings = slices.DeleteFunc(append(holders.Changes(wrong, right), holders.Misfit(right), right.Face.Number.Doubt()), phrase.Message.IsZero)
	}
	return correctionReview.Request(ctx, tx, id, reviewdb.Proposal{Subject: aboutPiece(wrong.ID), Amount: wrong.Amount(), Content: content}, c)
}
