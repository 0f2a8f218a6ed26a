package sitedb

import (
	"context"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/site"
)

// NewHolder is a holder of bills to be added.
type NewHolder struct {
	Code        string `json:"code"`
	Name        string `json:"name"`
	BankAccount string `json:"bank_account"`
}

func (h NewHolder) holder() bill.Holder {
	return bill.Holder{Code: h.Code, Party: bill.Party{Name: h.Name, Account: h.BankAccount}}
}

// holderReview is the second signature on a new holder, whose bank account is where its bills' money goes.
var holderReview = reviewdb.Kind[NewHolder]{
	Name: "new_holder", Label: "New holder of bills", Permission: access.ReviewSettings,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, asked NewHolder) error {
		return billdb.AddHolder(ctx, tx, asked.holder())
	},
}

// RequestHolder sends a new holder to review.
func RequestHolder(ctx context.Context, tx *db.Tx, key string, asked NewHolder) (_ review.Review, err error) {
	if asked.Code, err = site.ParseCode(asked.Code); err != nil {
		return review.Review{}, fault.On("code", err)
	}
	if err := asked.holder().Check(); err != nil {
		return review.Review{}, err
	}
	holders, err := billdb.ListHolders(ctx, tx)
	if err != nil {
		return review.Review{}, err
	}
	if _, taken := holders.ByCode(asked.Code); taken {
		return review.Review{}, fault.Conflict("duplicate_holder", "Holder {0} already exists.", asked.Code).On("code")
	}
	bank, err := ledgerdb.BankAccountByNumber(ctx, tx, asked.BankAccount)
	if err != nil {
		return review.Review{}, err
	}
	if bank.Kind != ledger.Pooled {
		return review.Review{}, fault.Invalid("dedicated_in_use", "Bank account {0} is dedicated to one prisoner.", bank.Number).On("bank_account")
	}
	content := review.Content{
		Title: phrase.Say("Add the holder {0}", asked.Name), Link: "/setup",
		Facts: []phrase.Fact{phrase.Is("Short code", asked.Code), phrase.Is("Bank account", bank.Number)},
	}
	return holderReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: db.About("holder", asked.Code), Content: content}, asked)
}
