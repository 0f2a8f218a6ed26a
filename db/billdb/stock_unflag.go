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

type unflagging struct {
	Piece  bill.PieceID
	Risk   bill.Risk
	Reason string
}

// unflagReview is a supervisor's approval of clearing a risk flag. Setting one
// needs nobody's, since it only stops business.
var unflagReview = reviewdb.Kind[unflagging]{
	Name: "bill_unflag", Label: "Clearing a risk flag", Permission: access.Review,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, asked unflagging) error {
		if err := lockStock(ctx, tx); err != nil {
			return err
		}
		piece, err := GetPiece(ctx, tx, asked.Piece)
		if err != nil {
			return err
		}
		known, err := FindBill(ctx, tx, piece.Face.Number)
		if err != nil {
			return err
		}
		if known.Risk != asked.Risk {
			return fault.Conflict("flag_changed", "The flag has changed since this was asked for: {0}.", known.Risk)
		}
		return FlagBill(ctx, tx, piece.Face.Number, bill.NoRisk, tx.Now, asked.Reason)
	},
}

// AskToUnflag puts the clearing of a bill's risk flag to a supervisor. The piece may
// have left stock: the flag also stops us signing for the bill when it comes back.
func AskToUnflag(ctx context.Context, tx *db.Tx, id ref.ID, piece bill.Piece, reason string) (review.Review, error) {
	known, err := FindBill(ctx, tx, piece.Face.Number)
	if err != nil {
		return review.Review{}, err
	}
	if known.Risk == bill.NoRisk {
		return review.Review{}, fault.Conflict("flag_changed", "The flag has changed since this was asked for: {0}.", known.Risk)
	}
	return unflagReview.Request(ctx, tx, id, reviewdb.Proposal{
		Subject: db.About("bill", piece.Face.Number), Amount: piece.Amount(),
		Content: review.Content{
			Title: phrase.Say("Clear the risk flag of bill {0}", piece.Face.Number),
			Facts: append([]phrase.Fact{phrase.Is("Risk flag", known.Risk), phrase.Is("Reason", reason)}, piece.Face.Facts()...),
			Link:  fmt.Sprint("/bills/", piece.ID),
		},
	}, unflagging{Piece: piece.ID, Risk: known.Risk, Reason: reason})
}
