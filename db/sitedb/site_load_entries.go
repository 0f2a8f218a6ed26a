package sitedb

import (
	"context"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/db/ledgerdb"
	"bursar/domain/bill"
	"bursar/domain/ledger"
	"bursar/domain/site"
)

func addBankAccount(ctx context.Context, tx *db.Tx, bank site.BankAccount) error {
	kind := ledger.Pooled
	if bank.Dedicated {
		kind = ledger.Dedicated
	}
	_, err := ledgerdb.AddBankAccount(ctx, tx, ledger.BankAccount{
		Number: bank.Number, Bank: bank.Bank, Kind: kind, Channel: bank.Channel, DeviceCode: bank.DeviceCode,
		OpeningDate: bank.OpeningDate, OpeningBalance: bank.OpeningBalance,
	})
	return err
}

// openAccounts opens one institution's new accounts in one batch.
func (l *loader) openAccounts(ctx context.Context, tx *db.Tx, accounts []site.Account) error {
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	if err != nil {
		return err
	}
	bankIDs := map[string]ledger.BankAccountID{}
	for _, bank := range banks {
		bankIDs[bank.Number] = bank.ID
	}
	asked := make([]ledgerdb.NewAccount, len(accounts))
	for i, account := range accounts {
		// The file's totals can agree and still bring money, if it leaves out an account that was loaded before.
		if l.isLoaded("bank_accounts", account.BankAccount) && account.Personal+account.Labour+account.Frozen != 0 {
			return site.Problems{account.Problem("", "%s must open at zero, since the opening balance of %s is already shared out.",
				account.Number, account.BankAccount)}
		}
		asked[i] = ledgerdb.NewAccount{
			BankAccount: bankIDs[account.BankAccount], Number: account.Number, Name: account.Name, Wing: account.Wing,
			Personal: account.Personal, Labour: account.Labour, Frozen: account.Frozen,
		}
	}
	_, err = ledgerdb.OpenAccounts(ctx, tx, asked...)
	return err
}

func addHolder(ctx context.Context, tx *db.Tx, holder site.Holder) error {
	return billdb.AddHolder(ctx, tx, bill.Holder{Code: holder.Code, Party: bill.Party{Name: holder.Name, Account: holder.BankAccount}})
}
