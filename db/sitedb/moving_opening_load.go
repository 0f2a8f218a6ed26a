package sitedb

import (
	"cmp"
	"context"
	"errors"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/site"
)

// OpeningFile is a spreadsheet of opening balances, with what is stated about it.
type OpeningFile struct {
	Terms site.OpeningTerms
	Name  string
	Data  []byte
}

// PreviewOpening says what loading the file would do now, and what stands in its way.
func PreviewOpening(ctx context.Context, tx *db.Tx, file OpeningFile) (site.Opening, error) {
	opening, _, err := openingDryRun(ctx, tx, file)
	return opening, err
}

func openingDryRun(ctx context.Context, tx *db.Tx, file OpeningFile) (opening site.Opening, bank ledger.BankAccount, err error) {
	if err := cmp.Or(file.Terms.Check(tx.Day), fault.CheckText("file", file.Name, ledger.MaxTextLength)); err != nil {
		return opening, bank, err
	}
	if bank, err = bankFor(ctx, tx, file.Terms); err != nil {
		return opening, bank, err
	}
	opening = site.Opening{OpeningTerms: file.Terms, NewBank: bank.ID == 0}
	if opening.BalanceList, err = site.ReadBalances(file.Data, file.Terms.Options); err != nil {
		return opening, bank, fault.On("file", err)
	}
	accounts, err := ledgerdb.AccountsWhere(ctx, tx, `a.number = any($2)`, db.Map(opening.Rows, func(row site.BalanceRow) string { return row.Number }))
	if err != nil {
		return opening, bank, err
	}
	known := map[string]ledger.Account{}
	for _, account := range accounts {
		known[account.Number] = account
	}
	numbers, err := ledgerdb.Numbers(ctx, tx)
	if err != nil {
		return opening, bank, err
	}
	opening.Judge(bank.ID, known, numbers)
	if !opening.Parallel {
		return opening, bank, nil
	}
	plan, err := payoutdb.ParallelPlan(ctx, tx)
	if err != nil {
		return opening, bank, err
	}
	wings, err := WingStandings(ctx, tx, plan, site.Comparison{})
	if err != nil {
		return site.Opening{}, ledger.BankAccount{}, err
	}
	opening.PlanRun(plan, wings)
	return opening, bank, nil
}

// bankFor returns the unused bank account that the terms name, without an id if it is new.
func bankFor(ctx context.Context, tx *db.Tx, terms site.OpeningTerms) (ledger.BankAccount, error) {
	bank, err := ledgerdb.BankAccountByNumber(ctx, tx, terms.BankAccount)
	switch {
	case fault.Code(err) == ledgerdb.CodeUnknownBankAccount:
		return newBank(ctx, tx, terms)
	case err != nil:
		return bank, err
	case bank.Kind != ledger.Pooled:
		return bank, fault.Invalid("dedicated_in_use", "Bank account {0} is dedicated to one prisoner.", bank.Number).On("bank_account")
	case cmp.Or(terms.Bank, bank.Bank) != bank.Bank || cmp.Or(terms.Channel, bank.Channel) != bank.Channel || cmp.Or(terms.Device, bank.DeviceCode) != bank.DeviceCode:
		return bank, fault.Conflict("bank_account_differs", "Bank account {0} exists with another bank, channel or device. Leave those empty.", bank.Number).On("bank_account")
	}
	return bank, ledgerdb.CheckUnused(ctx, tx, bank)
}

func newBank(ctx context.Context, tx *db.Tx, terms site.OpeningTerms) (ledger.BankAccount, error) {
	bank := ledger.BankAccount{
		Number: terms.BankAccount, Bank: terms.Bank, Kind: ledger.Pooled, Channel: terms.Channel, DeviceCode: terms.Device, OpeningDate: terms.Day,
	}
	return bank, checkNewBankAccount(ctx, tx, bank)
}

// LoadOpening opens the bank account and its accounts with their balances: all of it, or nothing.
func LoadOpening(ctx context.Context, tx *db.Tx, file OpeningFile) error {
	if err := tx.TakeDay(); err != nil {
		return err
	}
	opening, bank, err := openingDryRun(ctx, tx, file)
	if err != nil {
		return err
	}
	if err := opening.CheckLoadable(); err != nil {
		return err
	}
	if opening.NewBank {
		if bank, err = ledgerdb.AddBankAccount(ctx, tx, bank); err != nil {
			return err
		}
	}
	shares := db.Map(opening.Rows, func(row site.BalanceRow) ledgerdb.NewAccount {
		return ledgerdb.NewAccount{Number: row.Number, Name: row.Name, Wing: row.Wing, Personal: row.Personal, Labour: row.Labour, Frozen: row.Frozen}
	})
	houses, err := ledgerdb.AccountsWhere(ctx, tx, `a.bank_account_id = $2 and a.kind <> 'prisoner' order by a.id`, bank.ID)
	if err != nil {
		return err
	}
	held := map[ledger.AccountKind]money.Amount{ledger.Canteen: opening.Canteen, ledger.Payroll: opening.Payroll, ledger.Fees: opening.Interest}
	for _, house := range houses {
		shares = append(shares, ledgerdb.NewAccount{Number: house.Number, Personal: held[house.Kind]})
	}
	if err := ledgerdb.ShareOut(ctx, tx, bank, opening.Day, shares); err != nil {
		return err
	}
	tx.Audit(MovingSubject, "opening.loaded", phrase.Say("Opening balances of {0} loaded from {1}: {2|prisoner|prisoners} with {3}.",
		bank.Number, file.Name, opening.Count, opening.Total))
	if !opening.Leaves.Whole && len(opening.Leaves.Wings) == 0 {
		return nil
	}
	err = applySwitch(ctx, tx, site.SwitchRequest{Switch: opening.Leaves, Reason: file.Name})
	if errors.Is(err, site.ErrAlreadySwitched) {
		return nil
	}
	return err
}
