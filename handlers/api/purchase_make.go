package api

import (
	"context"

	"bursar/db/prisonerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/settings"
)

type purchaseOrder struct {
	Account  string            `json:"account"`
	Amount   money.Amount      `json:"amount"`
	Memo     string            `json:"memo"`
	Category settings.Category `json:"category"`
}

func makePurchase(ctx context.Context, r *request, order purchaseOrder) (made[transaction], error) {
	if err := checkDebit(order.Account, order.Amount); err != nil {
		return made[transaction]{}, err
	}
	result, err := r.till.Do(ctx, r.actor, prisonerdb.Purchase{Key: r.key, Account: order.Account, Amount: order.Amount, Memo: order.Memo, Category: order.Category})
	return madeTransaction(result, order.Account), err
}

// checkDebit refuses what needs no look at the books.
func checkDebit(account string, amount money.Amount) error {
	if err := fault.RequireText("account", account, ledger.MaxNameLength); err != nil {
		return err
	}
	return fault.On("amount", amount.CheckPositive())
}
