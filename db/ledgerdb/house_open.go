package ledgerdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// HouseAt is a kind of house account at a bank account.
type HouseAt struct {
	Bank ledger.BankAccountID
	Kind ledger.AccountKind
}

// OpenHouses returns the house accounts, and opens those that are wanted for the first time.
func OpenHouses(ctx context.Context, tx *db.Tx, wanted []HouseAt) (map[HouseAt]ledger.AccountID, error) {
	if len(wanted) == 0 {
		return map[HouseAt]ledger.AccountID{}, nil
	}
	type house struct {
		HouseAt
		ID ledger.AccountID
	}
	banks := db.Map(wanted, func(at HouseAt) int64 { return int64(at.Bank) })
	slices.Sort(banks)
	found, err := db.All[house](ctx, tx, `
		select bank_account_id, kind, id from accounts where institution_id = $1 and bank_account_id = any($2) and kind <> 'prisoner'`,
		tx.Institution(), slices.Compact(banks))
	if err != nil {
		return nil, err
	}
	houses := make(map[HouseAt]ledger.AccountID, len(found))
	for _, one := range found {
		houses[one.HouseAt] = one.ID
	}
	for _, at := range wanted {
		if houses[at] != 0 {
			continue
		}
		if houses[at], err = openHouse(ctx, tx, at); err != nil {
			return nil, err
		}
	}
	return houses, nil
}

func openHouse(ctx context.Context, tx *db.Tx, at HouseAt) (ledger.AccountID, error) {
	bank, err := BankAccount(ctx, tx, at.Bank)
	if err != nil {
		return 0, err
	}
	opened := []ledger.Account{bank.House(at.Kind)}
	if err := insertAccounts(ctx, tx, opened); err != nil {
		return 0, err
	}
	tx.Audit(AboutBankAccount(bank.ID), "bank_account.house_opened", phrase.Say("House account “{0}” opened.", at.Kind))
	return opened[0].ID, nil
}
