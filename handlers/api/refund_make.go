package api

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/ref"
)

type refundOrder struct {
	Purchase ref.ID       `json:"purchase"`
	Amount   money.Amount `json:"amount"`
	Memo     string       `json:"memo"`
}

func makeRefund(ctx context.Context, r *request, order refundOrder) (made[transaction], error) {
	if err := order.Amount.CheckPositive(); err != nil {
		return made[transaction]{}, fault.On("amount", err)
	}
	return db.Write(ctx, r.books, r.actor, func(tx *db.Tx) (made[transaction], error) {
		result, err := prisonerdb.MakeRefund(ctx, tx, prisonerdb.Refund{
			Key: r.key, Purchase: order.Purchase, Amount: order.Amount, Memo: order.Memo, OwnOnly: true,
		})
		if err != nil {
			return made[transaction]{}, err
		}
		account, err := ledgerdb.Account(ctx, tx, result.Account)
		return madeTransaction(result, account.Number), err
	})
}
