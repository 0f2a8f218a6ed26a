package billpages

import (
	"context"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/domain/bill"
	"bursar/domain/review"
	"bursar/handlers/page"
	"bursar/views/billview"
	"bursar/views/reviewview"
	"bursar/views/ui"
)

func sentForReview(path string, asked review.Review) page.Done {
	return page.Success(path, "Nothing changes until a supervisor approves.").Link("See the review", reviewview.Path(asked))
}

func correctPiece(remove bool) page.FormBuilder {
	return func(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
		piece, err := pieceOf(ctx, tx, r)
		if err != nil {
			return page.Form{}, err
		}
		holders, err := billdb.ListHolders(ctx, tx)
		if err != nil {
			return page.Form{}, err
		}
		c := bill.Correction{Piece: piece.ID, Remove: remove, Holder: piece.Holder, Side: piece.Side, Face: piece.Face}
		form := page.Form{
			Heading: pieceHeading("Remove this bill", piece), Submit: "Send for review",
			Run: func(key string) (page.Done, error) {
				asked, err := billdb.AskToCorrect(ctx, tx, tx.CallerID(key), c)
				if err != nil {
					return page.Done{}, err
				}
				return sentForReview(billview.PiecePath(piece.ID), asked), nil
			},
		}
		if !remove {
			sides := []bill.Side{bill.Receivable, bill.Payable}
			if piece.Side == bill.Security {
				sides = []bill.Side{bill.Security}
			}
			form.Heading.Title, form.Fields = "Correct this bill", append(ui.Fields{
				holderFilter(holders, &c.Holder), ui.RadioField("side", "Side of the books", &c.Side, ui.Options(sides...)),
				ui.CodeField("number", "Bill number", &c.Face.Number),
			}, faceFields(&c.Face)...)
		}
		form.Fields = append(form.Fields, ui.TextField("reason", "Reason", &c.Reason))
		return form, nil
	}
}
