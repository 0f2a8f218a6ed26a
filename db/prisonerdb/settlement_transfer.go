package prisonerdb

import (
	"context"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/format/charset"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
)

// TransferDestination is a pooled bank account of another institution of the installation.
type TransferDestination struct {
	Institution access.InstitutionID
	BankAccount ledger.BankAccountID
	payout.Payee
}

// TransferDestinations returns where a prisoner can be transferred within the installation.
func TransferDestinations(ctx context.Context, tx *db.Tx) ([]TransferDestination, error) {
	return db.All[TransferDestination](ctx, tx, `
		select i.id, b.id, b.bank, b.number, i.name from bank_accounts b join institutions i on i.id = b.institution_id
		where i.id <> $1 and b.kind = 'pooled' order by i.code, b.number`, tx.Institution())
}

func findDestination(ctx context.Context, tx *db.Tx, number string) (TransferDestination, error) {
	all, err := TransferDestinations(ctx, tx)
	if err != nil {
		return TransferDestination{}, err
	}
	for _, one := range all {
		if one.Account == number {
			return one, nil
		}
	}
	return TransferDestination{}, fault.Invalid("invalid_settlement", "Choose another institution of this installation.").On("destination")
}

// transferAccount admits the prisoner at the destination, which then collects the court
// orders and expects the money, bucket by bucket.
func transferAccount(ctx context.Context, tx *db.Tx, done prisoner.Settlement, from ledger.Account, orders []prisoner.Order) error {
	to, err := findDestination(ctx, tx, done.Destination)
	if err != nil {
		return err
	}
	sender, err := admindb.OwnInstitution(ctx, tx)
	if err != nil {
		return err
	}
	bank, err := ledgerdb.BankAccount(ctx, tx, from.BankAccount)
	if err != nil {
		return err
	}
	grades, err := ledgerdb.GradesOn(ctx, tx, tx.Day, []ledger.AccountID{from.ID})
	if err != nil {
		return err
	}
	arriving := prisoner.Prisoner{Number: from.Number, Name: from.Name, Grade: grades[from.ID]}
	if arriving.ReleaseOn, err = ReleaseOn(ctx, tx, from.ID); err != nil {
		return err
	}
	if arriving.ReleaseOn < tx.Day {
		arriving.ReleaseOn = 0 // it was wrong, since the prisoner is still held
	}
	there, err := tx.As(ctx, access.System(to.Institution))
	if err != nil {
		return err
	}
	account, err := db.Only(openAtDestination(ctx, there, to, arriving))
	if err != nil {
		return err
	}
	carried := make([]prisoner.Order, len(orders))
	for i, order := range orders {
		if err := checkOrderCarries(ctx, tx, order); err != nil {
			return err
		}
		order.Total = order.Wanted
		id := there.DerivedID("transferred order", done.ID.String(), order.ID.String())
		carried[i] = prisoner.Order{ID: id, Prisoner: ledger.Account{ID: account}, OrderTerms: order.OrderTerms}
	}
	if err := continueOrders(ctx, there, []ledger.AccountID{account}, carried); err != nil || done.Payable() == 0 {
		return err
	}
	expected := done.Carried(there.Day)
	expected.ID, expected.Account = there.DerivedID("transfer", done.ID.String()), account
	expected.Payer, expected.PayerAccount = sender.Name, bank.Number
	expected.Reference, expected.Memo = remittance(done.ID), done.Reference
	_, err = statementdb.ExpectReceipt(ctx, there, expected)
	return err
}

// openAtDestination finds, reopens or opens each prisoner's account at the destination.
func openAtDestination(ctx context.Context, there *db.Tx, to TransferDestination, arriving ...prisoner.Prisoner) ([]ledger.AccountID, error) {
	found, err := ledgerdb.AccountsWhere(ctx, there, `a.number = any($2)`, db.Map(arriving, func(p prisoner.Prisoner) string { return p.Number }))
	if err != nil {
		return nil, err
	}
	accounts := make(map[string]ledger.Account, len(arriving))
	for _, account := range found {
		accounts[account.Number] = account
	}
	var strangers []prisoner.Prisoner
	for _, p := range arriving {
		switch known, isKnown := accounts[p.Number]; {
		case !isKnown:
			strangers = append(strangers, p)
		case charset.Fold(known.Name) != charset.Fold(p.Name):
			return nil, fault.Conflict("duplicate_account", "At {0}, number {1} belongs to someone else.", to.Name, p.Number).On("destination")
		case known.BankAccount != to.BankAccount:
			return nil, fault.Conflict("other_bank_account", "At {0}, account {1} is held at another bank account.", to.Name, p.Number).On("destination")
		case known.Status == ledger.Closed:
			if err := reopen(ctx, there, known.ID, p); err != nil {
				return nil, fault.At(phrase.Literal(to.Name), err)
			}
		}
	}
	opened, err := Admit(ctx, there, to.BankAccount, strangers...)
	if err != nil {
		return nil, err
	}
	for i, p := range strangers {
		accounts[p.Number] = ledger.Account{ID: opened[i]}
	}
	return db.Map(arriving, func(p prisoner.Prisoner) ledger.AccountID { return accounts[p.Number].ID }), nil
}
