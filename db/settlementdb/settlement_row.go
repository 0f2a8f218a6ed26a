package settlementdb

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/seal"
	"bursar/domain/settlement"
)

func sealed(account ledger.AccountID, content string) seal.Content {
	return seal.Of("settlement/1").Int(int64(account)).Text(content)
}

func save(ctx context.Context, tx *db.Tx, done settlement.Settlement) error {
	content, err := json.Marshal(done)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `insert into settlements (id, institution_id, account_id, content, seal) values ($1, $2, $3, $4, $5)`,
		done.ID, tx.Institution(), done.Account, string(content), tx.Keys.Seal(sealed(done.Account, string(content))))
	return err
}

// Of returns an account's settlements, latest first.
func Of(ctx context.Context, tx *db.Tx, account ledger.AccountID) ([]settlement.Settlement, error) {
	return db.Collect(ctx, tx, func(row pgx.CollectableRow) (s settlement.Settlement, err error) {
		var (
			content string
			stored  []byte
		)
		if err := row.Scan(&content, &stored); err != nil {
			return s, err
		}
		s.Broken = json.Unmarshal([]byte(content), &s) != nil || !tx.Keys.Check(sealed(account, content), stored)
		return s, nil
	}, `select content, seal from settlements where institution_id = $1 and account_id = $2 order by no desc`, tx.Institution(), account)
}

// Verify is the db.Check of the settlements' seals.
func Verify(ctx context.Context, tx *db.Tx) (faults []phrase.Message, _ error) {
	rows, err := db.All[struct {
		No      int64
		Account ledger.AccountID
		Content string
		Seal    []byte
	}](ctx, tx, `select no, account_id, content, seal from settlements where institution_id = $1 order by no`, tx.Institution())
	for _, row := range rows {
		if !tx.Keys.Check(sealed(row.Account, row.Content), row.Seal) {
			faults = append(faults, db.Tampered(phrase.Say("Settlement {0}", row.No)).Message)
		}
	}
	return faults, err
}
