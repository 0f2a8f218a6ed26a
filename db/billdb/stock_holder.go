package billdb

import (
	"context"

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
	id, err := db.Value[bill.HolderID](ctx, tx, `select nextval('bill_holders_id_seq')`)
	if err != nil {
		return err
	}
	holder.ID = id
	added, err := tx.Exec(ctx, `
		insert into bill_holders (id, institution_id, code, name, bank_account_id, seal) overriding system value
		select $5, $1, $2, $3, id, $6 from bank_accounts where institution_id = $1 and number = $4`,
		tx.Institution(), holder.Code, holder.Name, holder.Account, holder.ID, holderSeals.Of(tx, holder))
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

const selectHolders = `
	select h.id, h.code, h.name, coalesce(nullif(a.bank, ''), '-'), a.number, h.seal
	from bill_holders h join bank_accounts a on a.id = h.bank_account_id
	where h.institution_id = $1 order by h.code`

var holderSeals = db.Seals[bill.Holder]{
	Content: bill.Holder.Content,
	Name:    func(h bill.Holder) phrase.Message { return phrase.Say("Holder {0}", h.Code) },
}

// ListHolders returns every holder, and refuses if the seal of one is broken.
func ListHolders(ctx context.Context, tx *db.Tx) (bill.Holders, error) {
	return holderSeals.All(ctx, tx, selectHolders, tx.Institution())
}

// HolderByCode refuses a code that is no holder's.
func HolderByCode(ctx context.Context, tx *db.Tx, code string) (bill.Holder, error) {
	holders, err := ListHolders(ctx, tx)
	if err != nil {
		return bill.Holder{}, err
	}
	holder, found := holders.ByCode(code)
	if !found {
		return bill.Holder{}, fault.Invalid("unknown_holder", "There is no holder with the code “{0}”.", code).On("holder")
	}
	return holder, nil
}
