package prisonerdb

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

// promiseCash says which box pays a settlement's cash, and refuses unless it could do so now.
func promiseCash(ctx context.Context, tx *db.Tx, done *prisoner.Settlement, account ledger.Account) error {
	left, err := LeftOn(ctx, tx, account)
	if err != nil {
		return err
	}
	if err := left.CheckCash(done.SettlementTerms); err != nil || done.InCash() == 0 {
		return err
	}
	bank, err := ledgerdb.BankAccount(ctx, tx, account.BankAccount)
	if err != nil {
		return err
	}
	done.Handover = tx.DerivedID("handover", done.ID.String())
	if bank.Kind == ledger.Pooled {
		return promiseFrom(ctx, tx, done, bank.ID)
	}
	if done.Cash > 0 {
		return fault.Invalid("other_bank_account", "This money is in the prisoner’s own bank account, so it goes through the bank.").On("cash")
	}
	boxes, err := ledgerdb.CashBoxes(ctx, tx)
	if err != nil {
		return err
	}
	// Any pool may pay the allowance. If none can, the fullest box says why.
	slices.SortStableFunc(boxes, func(a, b ledger.Account) int { return cmp.Compare(a.Book, b.Book) })
	var first error
	for _, box := range boxes {
		err := promiseFrom(ctx, tx, done, box.BankAccount)
		if _, refused := fault.As(err); !refused {
			return err
		}
		first = cmp.Or(first, err)
	}
	return cmp.Or(first, (&ledger.Account{Kind: ledger.CashBox}).CheckBoxHolds(done.Travel))
}

func promiseFrom(ctx context.Context, tx *db.Tx, done *prisoner.Settlement, pool ledger.BankAccountID) error {
	done.CashFrom = pool
	_, orders, err := cashOrders(ctx, tx, *done)
	if err != nil {
		return err
	}
	_, err = ledgerdb.Preview(ctx, tx, orders...)
	return err
}

func secondHandover(tx *db.Tx, done prisoner.Settlement) ref.ID {
	return tx.DerivedID("handover", done.ID.String(), "second")
}

// Handovers returns the transactions by which settlements' cash was handed over, by settlement.
func Handovers(ctx context.Context, tx *db.Tx, settlements []prisoner.Settlement) (map[ref.ID]prisoner.Handed, error) {
	of := map[ref.ID]ref.ID{}
	for _, done := range settlements {
		if done.InCash() > 0 {
			of[done.Handover], of[secondHandover(tx, done)] = done.ID, done.ID
		}
	}
	if len(of) == 0 {
		return nil, nil
	}
	found, err := ledgerdb.TransactionsByID(ctx, tx, slices.Collect(maps.Keys(of)))
	handed := map[ref.ID]prisoner.Handed{}
	for _, t := range found {
		handed[of[t.ID]] = append(handed[of[t.ID]], t)
	}
	return handed, err
}

// cashOrders returns the box that pays a settlement's cash, and the orders by which it does.
func cashOrders(ctx context.Context, tx *db.Tx, done prisoner.Settlement) (ledger.AccountID, []ledger.Order, error) {
	at, travel := ledgerdb.HouseAt{Bank: done.CashFrom, Kind: ledger.CashBox}, ledgerdb.HouseAt{Bank: done.CashFrom, Kind: ledger.Travel}
	houses, err := ledgerdb.OpenHouses(ctx, tx, []ledgerdb.HouseAt{at, travel})
	if err != nil {
		return 0, nil, err
	}
	box, err := ledgerdb.Account(ctx, tx, houses[at])
	if err != nil {
		return 0, nil, err
	}
	// Posting would refuse too, but name only the part that no longer fits.
	if err := box.CheckBoxHolds(done.InCash()); err != nil {
		return 0, nil, err
	}
	return box.ID, done.CashOrders(box.ID, houses[travel], secondHandover(tx, done)), nil
}

// CashDueTo returns the settlement whose cash awaits a prisoner's signature, or refuses with the
// reason why none does. Only the latest counts, since a later one pays out whatever was left.
func CashDueTo(ctx context.Context, tx *db.Tx, account ledger.Account) (prisoner.CashDue, error) {
	all, err := Settlements(ctx, tx, account.ID)
	if err != nil {
		return prisoner.CashDue{}, err
	}
	if len(all) > 0 && all[0].Broken {
		return prisoner.CashDue{}, fault.Invalid(seal.CodeBroken, "Do not rely on these figures. Tell a supervisor.")
	}
	if len(all) == 0 || all[0].InCash() == 0 || account.Status != ledger.Closed {
		return prisoner.CashDue{}, fault.Conflict("no_cash_due", "No cash awaits this prisoner.")
	}
	handed, err := ledgerdb.Transaction(ctx, tx, all[0].Handover)
	switch {
	case err == nil && handed.State == ledger.Reversed:
		return prisoner.CashDue{}, fault.Conflict("handover_reversed", "This handover was reversed. To hand cash over after all, choose “Pay out what is left”.")
	case err == nil:
		return prisoner.CashDue{}, fault.Conflict("handed_over", "This cash was handed over on {0}, by {1}. Do not pay it again.", handed.Day, access.Who(handed.Maker))
	case !errors.Is(err, db.ErrNotFound):
		return prisoner.CashDue{}, err
	case all[0].CashLapsed(tx.Day):
		return prisoner.CashDue{}, fault.Conflict("cash_lapsed",
			"This cash was not collected within {0} days. Choose “Pay out what is left”.", prisoner.HandoverDays)
	}
	return prisoner.CashDue{Settlement: all[0], Prisoner: account}, nil
}

// CashDue returns all the cash that awaits a signature, by day of leaving.
func CashDue(ctx context.Context, tx *db.Tx) (due []prisoner.CashDue, _ error) {
	accounts, err := ledgerdb.AccountsWhere(ctx, tx, `a.id in (
		select account_id from (
			select account_id, substring(content from '"handover":"([0-9a-f]{32})"')::uuid as handover
			from settlements where institution_id = $1 and strpos(content, '"handover":"') > 0) promised
		where not exists (select from transactions where id = handover)) order by a.id`)
	if err != nil {
		return nil, err
	}
	for _, account := range accounts {
		one, err := CashDueTo(ctx, tx, account)
		if _, refused := fault.As(err); refused {
			continue
		}
		if err != nil {
			return nil, err
		}
		due = append(due, one)
	}
	slices.SortStableFunc(due, func(a, b prisoner.CashDue) int { return int(a.Day - b.Day) })
	return due, nil
}

// HandOverCash pays a released prisoner's cash and travel allowance out of the box. A second
// call is refused and not repeated, since whoever is told of success counts out the money.
func HandOverCash(ctx context.Context, tx *db.Tx, id ledger.AccountID, signed bool) error {
	account, err := ledgerdb.LockPrisoner(ctx, tx, id)
	if err != nil {
		return err
	}
	due, err := CashDueTo(ctx, tx, account)
	if err != nil {
		return err
	}
	if !signed {
		return fault.Invalid("required", "Have the settlement statement signed for the cash first.").On("signed")
	}
	box, orders, err := cashOrders(ctx, tx, due.Settlement)
	if err != nil {
		return err
	}
	if err := checkCountedSinceLoss(ctx, tx, box); err != nil {
		return err
	}
	_, err = ledgerdb.Post(ctx, tx, orders...)
	return err
}
