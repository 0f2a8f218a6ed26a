package api

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

var errBrokenSeal = fault.Conflict(seal.CodeBroken, "This record was changed outside Bursar, so its figures cannot be trusted.")

type transaction struct {
	ID      ref.ID       `json:"id"`
	Kind    ledger.Kind  `json:"kind"`
	Account string       `json:"account"`
	Amount  money.Amount `json:"amount"`
	State   ledger.State `json:"state"`
	Memo    string       `json:"memo"`
	Day     calendar.Day `json:"day"`
}

func transactionOf(t ledger.Transaction, account string) transaction {
	return transaction{ID: t.ID, Kind: t.Kind, Account: account, Amount: t.Amount, State: t.Outcome(), Memo: t.Memo, Day: t.Day}
}

func madeTransaction(result ledger.Result, account string) made[transaction] {
	return made[transaction]{
		answer: transactionOf(result.Transaction, account), replayed: result.Replayed,
		location: "/api/v1/transactions/" + result.Transaction.ID.String(),
	}
}

func showTransaction(ctx context.Context, tx *db.Tx, r *request) (transaction, error) {
	id, err := ref.Parse(r.param("id"))
	if err != nil {
		return transaction{}, err
	}
	found, err := ledgerdb.Transaction(ctx, tx, id)
	if err != nil {
		return transaction{}, err
	}
	if found.Broken {
		return transaction{}, errBrokenSeal
	}
	account, err := ledgerdb.Account(ctx, tx, found.Account)
	return transactionOf(found, account.Number), err
}
