package prisonerdb

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

// receiveGroup admits a list's prisoners and expects their money. It credits nothing.
func receiveGroup(ctx context.Context, tx *db.Tx, g prisoner.GroupRecord) error {
	if _, err := ledgerdb.LockBankAccount(ctx, tx, g.BankAccount); err != nil {
		return err
	}
	earlier, err := loadings(ctx, tx, g)
	if err != nil {
		return err
	}
	if len(earlier) > 0 {
		// This refuses once that money has been credited, so only one revision ever is.
		if err := statementdb.CancelReceipt(ctx, tx, earlier[0].ID, phrase.Say("The handover list was loaded again.")); err != nil {
			return err
		}
	}
	if g.Accounts, err = admitMissing(ctx, tx, g, earlier); err != nil {
		return err
	}
	if err := saveGroup(ctx, tx, g); err != nil || g.List.Total == 0 {
		return err
	}
	expected := g.List.Expected(tx.Day)
	expected.ID, expected.Reference = g.ID, remittance(g.List.ID)
	if expected.Account, err = groupHouse(ctx, tx, g); err != nil {
		return err
	}
	_, err = statementdb.ExpectReceipt(ctx, tx, expected)
	return err
}

// admitMissing returns the accounts of a list's prisoners, and admits those whom no earlier loading of it did.
func admitMissing(ctx context.Context, tx *db.Tx, g prisoner.GroupRecord, earlier []prisoner.GroupRecord) ([]ledger.AccountID, error) {
	accounts, err := g.List.Admitted(earlier)
	if err != nil {
		return nil, err
	}
	if _, err := g.Arriving(tx.Day); err != nil { // no newcomer may be given another's number
		return nil, err
	}
	missing := g
	missing.List = g.List.With(slices.DeleteFunc(slices.Clone(g.List.Prisoners), func(line prisoner.HandoverLine) bool { return accounts[line.Number] != 0 }))
	if missing.List.Count > 0 {
		opened, err := admitGroup(ctx, tx, missing)
		if err != nil {
			return nil, err
		}
		for i, line := range missing.List.Prisoners {
			accounts[line.Number] = opened[i]
		}
	}
	return db.Map(g.List.Prisoners, func(line prisoner.HandoverLine) ledger.AccountID { return accounts[line.Number] }), nil
}

// admitGroup opens the accounts, with their holds and court orders.
func admitGroup(ctx context.Context, tx *db.Tx, g prisoner.GroupRecord) ([]ledger.AccountID, error) {
	if err := supersedeTwins(ctx, tx, g); err != nil {
		return nil, err
	}
	arriving, err := g.Arriving(tx.Day)
	if err != nil {
		return nil, err
	}
	own, err := admindb.OwnInstitution(ctx, tx)
	if err != nil {
		return nil, err
	}
	accounts, err := openAtDestination(ctx, tx, TransferDestination{BankAccount: g.BankAccount, Payee: payout.Payee{Name: own.Name}}, arriving...)
	if err != nil {
		return nil, err
	}
	var (
		freezes []ledger.Order
		orders  []prisoner.Order
	)
	for i, line := range g.List.Prisoners {
		for n, hold := range line.Holds {
			if !hold.Lapsed(tx.Day) {
				freezes = append(freezes, hold.Freeze(carriedID(tx, "carried hold", g.List, line, n), accounts[i]))
			}
		}
		for n, order := range line.Orders {
			orders = append(orders, prisoner.Order{ID: carriedID(tx, "carried order", g.List, line, n), Prisoner: ledger.Account{ID: accounts[i]}, OrderTerms: order.Terms()})
		}
	}
	if _, err := ledgerdb.Post(ctx, tx, freezes...); err != nil {
		return nil, err
	}
	return accounts, continueOrders(ctx, tx, accounts, orders)
}

func carriedID(tx *db.Tx, what string, list prisoner.Handover, line prisoner.HandoverLine, n int) ref.ID {
	return tx.DerivedID(what, list.ID.String(), line.Number, strconv.Itoa(n))
}

// continueOrders opens the orders, but for any that is being collected here already.
func continueOrders(ctx context.Context, tx *db.Tx, accounts []ledger.AccountID, orders []prisoner.Order) error {
	open, err := ordersWhere(ctx, tx, `o.account_id = any($2) and h.open`, accounts)
	if err != nil {
		return err
	}
	orders = slices.DeleteFunc(orders, func(o prisoner.Order) bool {
		return slices.ContainsFunc(open, func(twin prisoner.Order) bool {
			return twin.Prisoner.ID == o.Prisoner.ID && twin.Kind == o.Kind && twin.Reference == o.Reference && twin.Creditor.Account == o.Creditor.Account
		})
	})
	freezes := make([]ledger.Order, len(orders))
	for i, order := range orders {
		if freezes[i], err = (OrderRequest{Account: order.Prisoner.ID, OrderTerms: order.OrderTerms}).Freeze(ctx, tx, order.ID); err != nil {
			return err
		}
	}
	if _, err := ledgerdb.Post(ctx, tx, freezes...); err != nil {
		return err
	}
	return saveOrders(ctx, tx, orders...)
}

// ShareReceipt follows the credit of an expected receipt. If that is a transfer's, each prisoner gets their part of it.
func ShareReceipt(ctx context.Context, tx *db.Tx, receipt ledger.Receipt, credit ref.ID) error {
	groups, err := groupsWhere(ctx, tx, `g.id = $2`, receipt.ID)
	if err != nil || len(groups) == 0 {
		return err
	}
	g := groups[0]
	var orders []ledger.Order
	for i, line := range g.List.Prisoners {
		if line.Total() == 0 {
			continue
		}
		order := ledger.TakeOver{
			ID: takeOverID(tx, credit, g.Accounts[i]), From: receipt.Account, To: g.Accounts[i], Personal: line.Personal, Labour: line.Labour, Reserve: line.Reserve,
			Details: ledger.Details{Party: g.List.From.Name, Reference: g.List.Document},
		}
		for n, hold := range line.Holds {
			order.Held = append(order.Held, ledger.Part{Hold: carriedID(tx, "carried hold", g.List, line, n), Personal: hold.Personal, Labour: hold.Labour})
		}
		orders = append(orders, order)
	}
	tx.Audit(AboutGroup(g.ID), "group_transfer.credited", phrase.Say("The statement shows {0}, and each prisoner has been credited.", g.List.Total))
	_, err = ledgerdb.Post(ctx, tx, orders...)
	return err
}

func takeOverID(tx *db.Tx, credit ref.ID, account ledger.AccountID) ref.ID {
	return tx.DerivedID("take over", credit.String(), fmt.Sprint(account))
}
