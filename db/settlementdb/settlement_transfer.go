package settlementdb

import (
	"context"

	"bursar/db"
	"bursar/db/courtdb"
	"bursar/db/gradedb"
	"bursar/db/institutiondb"
	"bursar/db/ledgerdb"
	"bursar/db/receiptdb"
	"bursar/db/registerdb"
	"bursar/domain/access"
	"bursar/domain/charset"
	"bursar/domain/court"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/receipt"
	"bursar/domain/register"
	"bursar/domain/settlement"
)

// Destination is a pooled bank account of another institution of the installation.
type Destination struct {
	Institution access.InstitutionID
	BankAccount ledger.BankAccountID
	payout.Payee
}

// Destinations returns where a prisoner can be transferred within the installation.
func Destinations(ctx context.Context, tx *db.Tx) ([]Destination, error) {
	return db.All[Destination](ctx, tx, `
		select i.id, b.id, b.bank, b.number, i.name from bank_accounts b join institutions i on i.id = b.institution_id
		where i.id <> $1 and b.kind = 'pooled' order by i.code, b.number`, tx.Institution())
}

func destination(ctx context.Context, tx *db.Tx, number string) (Destination, error) {
	all, err := Destinations(ctx, tx)
	if err != nil {
		return Destination{}, err
	}
	for _, one := range all {
		if one.Account == number {
			return one, nil
		}
	}
	return Destination{}, fault.Invalid("invalid_settlement", "Choose another institution of this installation.").On("destination")
}

// transferDays is how long the money may take before it is overdue there.
const transferDays = 7

// handOver admits the prisoner at the destination, which then collects the court
// orders and expects the money, bucket by bucket.
func handOver(ctx context.Context, tx *db.Tx, done settlement.Settlement, from ledger.Account, orders []court.Order) error {
	to, err := destination(ctx, tx, done.Destination)
	if err != nil {
		return err
	}
	sender, err := institutiondb.Own(ctx, tx)
	if err != nil {
		return err
	}
	bank, err := ledgerdb.BankAccount(ctx, tx, from.BankAccount)
	if err != nil {
		return err
	}
	grades, err := gradedb.On(ctx, tx, tx.Day, []ledger.AccountID{from.ID})
	if err != nil {
		return err
	}
	there, err := tx.As(ctx, access.System(to.Institution))
	if err != nil {
		return err
	}
	account, err := arrive(ctx, there, to, register.Prisoner{Number: from.Number, Name: from.Name, Grade: grades[from.ID]})
	if err != nil {
		return err
	}
	for _, order := range orders {
		if order.Broken {
			return fault.Invalid("broken_seal", "This order was changed outside Bursar, so nothing is paid under it.")
		}
		if err := courtdb.CheckApproved(ctx, tx, order); err != nil {
			return err
		}
		order.Total = order.Wanted
		id := there.DerivedID("transferred order", done.ID.String(), order.ID.String())
		if _, err := courtdb.Open(ctx, there, id, courtdb.Request{Account: account, Terms: order.Terms}); err != nil {
			return err
		}
	}
	if done.Payable() == 0 {
		return nil
	}
	reserve := done.Reserve - done.Recovered
	_, err = receiptdb.Expect(ctx, there, receipt.Terms{
		ID: there.DerivedID("transfer", done.ID.String()), Account: account, Amount: done.Payable(), Labour: done.Labour + reserve, Reserve: reserve,
		Carried: true, Payer: sender.Name, PayerAccount: bank.Number, Reference: remittance(done.ID), Memo: done.Reference, DueOn: there.Day + transferDays,
	})
	return err
}

// arrive finds, reopens or opens the prisoner's account at the destination.
func arrive(ctx context.Context, there *db.Tx, to Destination, prisoner register.Prisoner) (ledger.AccountID, error) {
	known, err := ledgerdb.AccountsWhere(ctx, there, `a.number = $2`, prisoner.Number)
	switch {
	case err != nil:
		return 0, err
	case len(known) == 0:
		return db.Only(registerdb.Admit(ctx, there, to.BankAccount, prisoner))
	case charset.Fold(known[0].Name) != charset.Fold(prisoner.Name):
		return 0, fault.Conflict("duplicate_account", "At {0}, number {1} belongs to someone else.", to.Name, prisoner.Number).On("destination")
	case known[0].BankAccount != to.BankAccount:
		return 0, fault.Conflict("other_bank_account", "At {0}, the prisoner’s account is held at another bank account.", to.Name).On("destination")
	case known[0].Status == ledger.Closed:
		return known[0].ID, registerdb.Readmit(ctx, there, known[0].ID, prisoner)
	}
	return known[0].ID, nil
}
