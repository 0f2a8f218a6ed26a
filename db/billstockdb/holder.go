package billstockdb

import (
	"context"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// AddHolder stores a holder, whose bills are paid through the bank account
// numbered holder.Account.
func AddHolder(ctx context.Context, tx *db.Tx, holder bill.Holder) error {
	if err := holder.Check(); err != nil {
		return err
	}
	added, err := tx.Exec(ctx, `
		insert into bill_holders (institution_id, code, name, bank_account_id)
		select $1, $2, $3, id from bank_accounts where institution_id = $1 and number = $4`,
		tx.Institution(), holder.Code, holder.Name, holder.Account)
	switch {
	case db.IsUniqueViolation(err):
		return fault.Conflict("duplicate_holder", "Holder {0} already exists.", holder.Code).On("code")
	case err != nil:
		return err
	case added.RowsAffected() == 0:
		return db.ErrNotFound.On("bank_account")
	}
	tx.Audit(db.About("holder", holder.Code), "holder.added", phrase.Say("Holder {0} added.", holder.Code))
	return nil
}

// ListHolders returns every holder.
func ListHolders(ctx context.Context, tx *db.Tx) (bill.Holders, error) {
	return db.Collect(ctx, tx, func(row pgx.CollectableRow) (h bill.Holder, err error) {
		err = row.Scan(&h.ID, &h.Code, &h.Name, &h.Bank, &h.Account)
		return h, err
	}, `
		select h.id, h.code, h.name, coalesce(nullif(a.bank, ''), '-'), a.number
		from bill_holders h join bank_accounts a on a.id = h.bank_account_id
		where h.institution_id = $1 order by h.code`, tx.Institution())
}

// HolderByCode refuses a code that is no holder's.
func HolderByCode(ctx context.Context, tx *db.Tx, code string) (bill.Holder, error) {
	holders, err := ListHolders(ctx, tx)
	holder, found := holders.ByCode(code)
	if err == nil && !found {
		err = fault.Invalid("unknown_holder", "There is no holder with the code “{0}”.", code).On("holder")
	}
	return holder, err
}
