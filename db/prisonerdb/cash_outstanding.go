package prisonerdb

import (
	"context"
	"maps"
	"slices"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/prisoner"
)

// OutstandingCash returns what a bank account's box was to pay and the books do not show as paid,
// whether it is due, has lapsed or was reversed. All of that can still be claimed.
func OutstandingCash(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID) (all []prisoner.Outstanding, _ error) {
	accounts, err := ledgerdb.AccountsWhere(ctx, tx, `a.status = 'closed' and a.id in (
		select account_id from settlements where institution_id = $1 and strpos(content, '"handover":"') > 0) order by a.number`)
	if err != nil || len(accounts) == 0 {
		return nil, err
	}
	settlements, err := settlementsOf(ctx, tx, db.Map(accounts, func(a ledger.Account) ledger.AccountID { return a.ID }))
	if err != nil {
		return nil, err
	}
	handed, err := Handovers(ctx, tx, slices.Concat(slices.Collect(maps.Values(settlements))...))
	for _, account := range accounts {
		left := prisoner.Unclaimed{Account: account, Settlements: settlements[account.ID], Handed: handed}
		if one := left.Outstanding(); one.Amount > 0 && one.Settlement.CashFrom == bank {
			all = append(all, one)
		}
	}
	return all, err
}

// freshCount is how long a count is taken to show that cash which is due is still in the box.
const freshCount = 24 * time.Hour

// checkCashStillInBox refuses to call off a closed account's cash until a count shows that it was not handed over.
func checkCashStillInBox(ctx context.Context, tx *db.Tx, account ledger.Account) error {
	left, err := LeftOn(ctx, tx, account)
	one := left.Outstanding()
	if err != nil || one.Amount == 0 {
		return err
	}
	box, err := ledgerdb.House(ctx, tx, one.Settlement.CashFrom, ledger.CashBox)
	if err != nil {
		return err
	}
	counted, err := db.Value[bool](ctx, tx, `
		select exists (select from audit_records where subject = $1 and action = $2 and at > $3
			and id > (select max(id) from audit_records where subject = $4 and action = 'account.closed'))`,
		ledgerdb.AboutAccount(box), ActionCounted, tx.Now.Add(-freshCount), ledgerdb.AboutAccount(account.ID))
	if err != nil {
		return err
	}
	differs, err := Miscounts(ctx, tx, one.Settlement.CashFrom)
	if err != nil || counted && (len(differs) == 0 || differs[0].Amount > 0) {
		return err
	}
	return fault.Conflict("count_first",
		"{0} in cash for {1} is not recorded as handed over. If it was, record that first. If not, count the cash box and settle any shortfall.", one.Amount, account.Title())
}
