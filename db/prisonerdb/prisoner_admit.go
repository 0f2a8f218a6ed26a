package prisonerdb

import (
	"cmp"
	"context"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/settings"
)

// Admit opens an empty account for each prisoner, and returns their ids in order.
func Admit(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, prisoners ...prisoner.Prisoner) ([]ledger.AccountID, error) {
	for _, prisoner := range prisoners {
		if err := prisoner.Check(tx.Day); err != nil {
			return nil, err
		}
	}
	gone, err := ledgerdb.AccountsWhere(ctx, tx, `a.number = any($2) and a.status = 'closed' limit 1`,
		db.Map(prisoners, func(p prisoner.Prisoner) string { return p.Number }))
	if err != nil {
		return nil, err
	}
	if len(gone) > 0 {
		return nil, prisoner.ErrClosed(gone[0].Number)
	}
	ids, err := ledgerdb.OpenAccounts(ctx, tx, db.Map(prisoners, func(p prisoner.Prisoner) ledgerdb.NewAccount {
		return ledgerdb.NewAccount{BankAccount: bank, Number: p.Number, Name: p.Name, Wing: p.Wing}
	})...)
	if err != nil {
		return nil, err
	}
	return ids, recordArrivals(ctx, tx, ids, prisoners)
}

// Readmit reopens a closed account, with its history, any money left on it, and the court orders, freezes and debts
// that ended with it. The prisoner's number and name stay the account's.
func Readmit(ctx context.Context, tx *db.Tx, id ledger.AccountID, back prisoner.Prisoner) error {
	if err := reopen(ctx, tx, id, back); err != nil {
		return err
	}
	return resumeHolds(ctx, tx, id)
}

// reopen resumes nothing, since whoever comes by a transfer brings their orders and freezes as they now stand.
func reopen(ctx context.Context, tx *db.Tx, id ledger.AccountID, back prisoner.Prisoner) error {
	account, err := ledgerdb.LockPrisoner(ctx, tx, id)
	if err != nil {
		return err
	}
	if account.Status != ledger.Closed {
		return fault.Conflict("not_closed", "Account {0} is not closed.", account.Number)
	}
	back.Number, back.Name = account.Number, account.Name
	var (
		died bool
		left calendar.Day
	)
	err = tx.QueryRow(ctx, `
		select coalesce(bool_or(content::json->>'kind' = $2), false), max((content::json->>'day')::date)
		from settlements where account_id = $1 and content::json->>'kind' <> $3`, id, prisoner.Death, prisoner.Remainder).Scan(&died, &left)
	if err != nil {
		return err
	}
	if err := back.CheckReturn(died, left, tx.Day); err != nil {
		return err
	}
	if err := checkCashStillInBox(ctx, tx, account); err != nil {
		return err
	}
	if _, err := ledgerdb.PostOne(ctx, tx, wingChange(id, account.Wing, back.Wing)); err != nil {
		return err
	}
	_, err = ledgerdb.PostOne(ctx, tx, ledger.Amend{
		Account: id, Status: ledger.Active, Action: "account.readmitted", Why: phrase.Say("Readmitted. The account is open again."),
	})
	if err != nil {
		return err
	}
	if err := ledgerdb.DropGradesAfter(ctx, tx, id, cmp.Or(back.AdmittedOn, tx.Day)); err != nil {
		return err
	}
	return recordArrivals(ctx, tx, []ledger.AccountID{id}, []prisoner.Prisoner{back})
}

func recordArrivals(ctx context.Context, tx *db.Tx, ids []ledger.AccountID, prisoners []prisoner.Prisoner) error {
	gradings, dates := make([]ledgerdb.Grading, len(ids)), make([]releaseDate, len(ids))
	for i, prisoner := range prisoners {
		day := cmp.Or(prisoner.AdmittedOn, tx.Day)
		gradings[i] = ledgerdb.Grading{Account: ids[i], GradeChange: settings.GradeChange{From: day, Grade: prisoner.Grade}}
		dates[i] = releaseDate{ids[i], prisoner.ReleaseOn}
		tx.Audit(ledgerdb.AboutAccount(ids[i]), "account.admitted", phrase.Say("Admitted on {0}: {1}.", day, prisoner.Grade))
	}
	_, err := tx.Exec(ctx, `insert into admissions select unnest($1::bigint[]), unnest($2::text[])::date on conflict do nothing`,
		ids, db.Map(gradings, func(g ledgerdb.Grading) string { return g.From.String() }))
	if err != nil {
		return err
	}
	if err := saveReleaseDates(ctx, tx, dates); err != nil {
		return err
	}
	return ledgerdb.SaveGrades(ctx, tx, gradings...)
}

// AdmittedOn returns the day of the latest admission. It is zero for an account that
// came with the opening balances.
func AdmittedOn(ctx context.Context, tx *db.Tx, id ledger.AccountID) (calendar.Day, error) {
	return db.Value[calendar.Day](ctx, tx, `select max(day) from admissions where account_id = $1`, id)
}

// OpenToAdmission returns the pooled bank accounts, and the dedicated ones that have
// no prisoner yet.
func OpenToAdmission(ctx context.Context, tx *db.Tx) ([]ledger.BankAccount, error) {
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	if err != nil {
		return nil, err
	}
	taken, err := db.Values[ledger.BankAccountID](ctx, tx, `
		select distinct bank_account_id from accounts where institution_id = $1 and kind = 'prisoner' order by 1`, tx.Institution())
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(banks, func(bank ledger.BankAccount) bool {
		_, inUse := slices.BinarySearch(taken, bank.ID)
		return inUse && bank.Kind == ledger.Dedicated
	}), nil
}

// Pools returns the pooled bank accounts, at which a roster's prisoners can be admitted.
func Pools(ctx context.Context, tx *db.Tx) ([]ledger.BankAccount, error) {
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(banks, func(bank ledger.BankAccount) bool { return bank.Kind != ledger.Pooled }), nil
}
