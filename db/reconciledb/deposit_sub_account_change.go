package reconciledb

import (
	"context"
	"errors"
	"net/url"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/statement"
)

// SubAccountGrant gives a prisoner one of the bank's sub-accounts.
type SubAccountGrant struct {
	Account string `json:"account"`
	Number  string `json:"number"`
}

// subAccountReview is the review of a new sub-account, which decides who gets money.
var subAccountReview = reviewdb.Kind[SubAccountGrant]{
	Name: "sub_account", Label: "Bank sub-account", Permission: access.Review,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, grant SubAccountGrant) error {
		return AddSubAccount(ctx, tx, grant)
	},
}

// SubAccounts returns the numbers of an account's sub-accounts.
func SubAccounts(ctx context.Context, tx *db.Tx, account ledger.Account) ([]string, error) {
	return db.Values[string](ctx, tx, `select number from sub_accounts where account_id = $1 order by number`, account.ID)
}

// RequestSubAccount sends a new sub-account to review.
func RequestSubAccount(ctx context.Context, tx *db.Tx, key string, grant SubAccountGrant) (review.Review, error) {
	account, err := checkGrant(ctx, tx, &grant)
	if err != nil {
		return review.Review{}, err
	}
	return subAccountReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: ledgerdb.AboutAccount(account.ID), Content: review.Content{
		Title: phrase.Say("Credit what is paid to sub-account {0} to {1}", grant.Number, account.Title()),
		Link:  "/accounts/" + url.PathEscape(account.Number) + "/payers",
	}}, grant)
}

// AddSubAccount stores a sub-account that has been approved.
func AddSubAccount(ctx context.Context, tx *db.Tx, grant SubAccountGrant) error {
	account, err := checkGrant(ctx, tx, &grant)
	if err != nil {
		return err
	}
	tx.Audit(ledgerdb.AboutAccount(account.ID), "sub_account.added", phrase.Say("Sub-account {0} added.", grant.Number))
	sub := match.SubAccountOwner{SubAccountKey: match.SubAccountKey{BankAccount: account.BankAccount, Number: grant.Number}, Account: account.ID}
	_, err = tx.Exec(ctx, `insert into sub_accounts values ($1, $2, $3, $4)`, sub.BankAccount, sub.Number, sub.Account, subAccountSeals.Of(tx, sub))
	if db.IsUniqueViolation(err) {
		return db.ErrRaced
	}
	if err != nil {
		return err
	}
	return statementdb.WeighAgain(ctx, tx, account.BankAccount)
}

func checkGrant(ctx context.Context, tx *db.Tx, grant *SubAccountGrant) (ledger.Account, error) {
	grant.Number = statement.PlainAccount(grant.Number)
	if err := fault.RequireText("number", grant.Number, ledger.MaxNumberLength); err != nil {
		return ledger.Account{}, err
	}
	account, err := ledgerdb.Prisoner(ctx, tx, grant.Account)
	if err != nil {
		return account, err
	}
	owner, err := db.Value[string](ctx, tx, `
		select a.number from sub_accounts s join accounts a on a.id = s.account_id where s.bank_account_id = $1 and s.number = $2`,
		account.BankAccount, grant.Number)
	if errors.Is(err, db.ErrNotFound) {
		return account, nil
	}
	if err != nil {
		return account, err
	}
	return account, fault.Conflict("sub_account_taken", "This sub-account belongs to account {0}.", owner).On("number")
}

// RemoveSubAccount needs no review: what is paid to it then goes to suspense.
func RemoveSubAccount(ctx context.Context, tx *db.Tx, account ledger.Account, number string) error {
	_, err := db.Value[string](ctx, tx, `delete from sub_accounts where account_id = $1 and number = $2 returning number`,
		account.ID, statement.PlainAccount(number))
	if err != nil {
		return err
	}
	tx.Audit(ledgerdb.AboutAccount(account.ID), "sub_account.removed", phrase.Say("Sub-account {0} removed.", number))
	return nil
}
