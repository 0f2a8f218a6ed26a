package sitedb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/site"
)

// NewBankAccount is one to be added.
type NewBankAccount struct {
	Number string                 `json:"number"`
	Bank   string                 `json:"bank"`
	Kind   ledger.BankAccountKind `json:"kind"`
	Route
	Day calendar.Day `json:"day"` // the opening balance is that of this day's end
}

func (b NewBankAccount) holding(balance money.Amount) ledger.BankAccount {
	return ledger.BankAccount{
		Number: b.Number, Bank: b.Bank, Kind: b.Kind, Channel: b.Channel, DeviceCode: b.Device, OpeningDate: b.Day, OpeningBalance: balance,
	}
}

func (b NewBankAccount) check(ctx context.Context, tx *db.Tx) error {
	if b.Day > tx.Day {
		return fault.Invalid("invalid_day", "The opening date may not be after today.").On("day")
	}
	return checkNewBankAccount(ctx, tx, b.holding(0))
}

func (b NewBankAccount) add(ctx context.Context, tx *db.Tx, balance money.Amount) (ledger.BankAccount, error) {
	if err := b.check(ctx, tx); err != nil {
		return ledger.BankAccount{}, err
	}
	return ledgerdb.AddBankAccount(ctx, tx, b.holding(balance))
}

// propose checks the bank account, and describes it to a reviewer.
func (b *NewBankAccount) propose(ctx context.Context, tx *db.Tx, balance money.Amount) (_ reviewdb.Proposal, err error) {
	if b.Number, err = site.ParseCode(b.Number); err != nil {
		return reviewdb.Proposal{}, fault.On("bank_account", err)
	}
	if err := b.check(ctx, tx); err != nil {
		return reviewdb.Proposal{}, err
	}
	return reviewdb.Proposal{Subject: db.About("new_bank_account", b.Number), Amount: balance, Content: review.Content{
		Title: phrase.Say("Add the bank account {0}", b.Number), Link: "/setup",
		Facts: []phrase.Fact{
			phrase.Is("Bank", b.Bank), phrase.Is("Kind", b.Kind), phrase.Is("Pays through", b.say()),
			phrase.Is("Opening date", b.Day), phrase.Is("Opening balance", balance),
		},
		Warnings: []phrase.Message{phrase.Say("Check the number against the bank’s own papers. It cannot be changed afterwards.")},
	}}, nil
}

// checkNewBankAccount refuses a bank account that exists in any institution, or that lacks what its channel needs.
func checkNewBankAccount(ctx context.Context, tx *db.Tx, bank ledger.BankAccount) error {
	if err := ledgerdb.CheckNewBankAccount(ctx, tx, bank.Number); err != nil {
		return fault.On("bank_account", err)
	}
	if bank.Bank == "" {
		return fault.Invalid("missing_bank", "Bank account {0} is new, so name its bank.", bank.Number).On("bank")
	}
	return routeOf(bank).check(ctx, tx)
}

// bankAccountReview is the second signature on a bank account that opens at zero.
var bankAccountReview = reviewdb.Kind[NewBankAccount]{
	Name: "new_bank_account", Label: "New bank account", Permission: access.ReviewSettings,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, asked NewBankAccount) error {
		_, err := asked.add(ctx, tx, 0)
		return err
	},
}

// RequestBankAccount sends a bank account that opens at zero to review.
func RequestBankAccount(ctx context.Context, tx *db.Tx, key string, asked NewBankAccount) (review.Review, error) {
	proposal, err := asked.propose(ctx, tx, 0)
	if err != nil {
		return review.Review{}, err
	}
	return bankAccountReview.Request(ctx, tx, tx.CallerID(key), proposal, asked)
}
