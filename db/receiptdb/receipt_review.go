package receiptdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/receipt"
	"bursar/domain/review"
)

// Review is the second signature on a receipt that staff enter by hand, since it
// decides who gets a credit that would otherwise go to suspense.
var Review = reviewdb.Kind[receipt.Terms]{
	Name: "receipt", Label: "Expected receipts", Permission: access.Review,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, terms receipt.Terms) error {
		_, err := Expect(ctx, tx, terms)
		return err
	},
}

// Request sends a receipt to review.
func Request(ctx context.Context, tx *db.Tx, terms receipt.Terms) (review.Review, error) {
	into, err := ledgerdb.Account(ctx, tx, terms.Account)
	if err != nil {
		return review.Review{}, err
	}
	if err := terms.Check(into); err != nil {
		return review.Review{}, err
	}
	facts := []phrase.Fact{
		phrase.Is("Payer’s account", terms.PayerAccount), phrase.Is("Reference", terms.Reference),
		phrase.Is("Expected by", terms.DueOn), phrase.Is("Memo", terms.Memo),
	}
	if terms.Labour > 0 {
		facts = append(facts, phrase.Is("Labour", terms.Labour))
	}
	return Review.Request(ctx, tx, terms.ID, reviewdb.Proposal{Subject: About(terms.ID), Amount: terms.Amount, Content: review.Content{
		Title: phrase.Say("Expect {0} from {1} for {2}", terms.Amount, terms.Payer, into.Title()),
		Facts: facts,
	}}, terms)
}
