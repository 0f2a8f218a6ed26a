package billpages

import (
	"context"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/domain/bill"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/billview"
	"bursar/views/reviewview"
	"bursar/views/ui"
)

func pieceHeading(title phrase.Text, piece bill.Piece) ui.Heading {
	return ui.Heading{Title: title, Lead: piece.Name(), Back: ui.Action{Label: "Back to the bill", Href: billview.PiecePath(piece.ID)}}
}

func flagBill(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	piece, err := pieceOf(ctx, tx, r)
	if err != nil {
		return page.Form{}, err
	}
	var (
		risk   bill.Risk
		reason string
	)
	return page.Form{
		Heading: pieceHeading("Flag a risk", piece),
		Fields: ui.Fields{
			ui.RadioField("risk", "Risk flag", &risk, ui.Options(bill.Risks[1:]...)).Hint("It stops new business on every piece of this bill."),
			ui.TextField("reason", "Reason", &reason),
		},
		Submit: "Set the flag",
		Run: func(string) (page.Done, error) {
			return page.Success(billview.PiecePath(piece.ID), "The bill is flagged."), billdb.FlagBill(ctx, tx, piece.Face.Number, risk, tx.Now, reason)
		},
	}, nil
}

func unflagBill(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	piece, err := pieceOf(ctx, tx, r)
	if err != nil {
		return page.Form{}, err
	}
	var reason string
	return page.Form{
		Heading: pieceHeading("Clear the flag", piece),
		Fields:  ui.Fields{ui.TextField("reason", "Reason", &reason)},
		Submit:  "Send for review",
		Run: func(key string) (page.Done, error) {
			asked, err := billdb.AskToUnflag(ctx, tx, tx.CallerID(key), piece, reason)
			if err != nil {
				return page.Done{}, err
			}
			return page.Success(billview.PiecePath(piece.ID), "The flag stays until a supervisor approves.").Link("See the review", reviewview.Path(asked)), nil
		},
	}, nil
}
