package api

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/domain/money"
)

type account struct {
	Number    string        `json:"number"`
	Name      string        `json:"name"`
	Status    ledger.Status `json:"status"`
	Personal  money.Amount  `json:"personal"`
	Labour    money.Amount  `json:"labour"`
	Frozen    money.Amount  `json:"frozen"`
	Book      money.Amount  `json:"book"`
	InTransit money.Amount  `json:"in_transit"`
}

func showAccount(ctx context.Context, tx *db.Tx, r *request) (account, error) {
	found, err := ledgerdb.AccountByNumber(ctx, tx, r.param("number"))
	if found.Broken {
		return account{}, errBrokenSeal
	}
	return account{
		Number: found.Number, Name: found.Name, Status: found.Status,
		Personal: found.Personal, Labour: found.Labour, Frozen: found.Frozen, Book: found.Book, InTransit: found.InTransit,
	}, err
}
