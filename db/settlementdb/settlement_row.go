package settlementdb

import (
	"context"
	"encoding/json"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/seal"
	"bursar/domain/settlement"
)

type row struct {
	No      int64
	Account ledger.AccountID
	Content string
}

const selectRows = `select no, account_id, content, seal from settlements where institution_id = $1 and `

var seals = db.Seals[row]{
	Content: func(r row) seal.Content { return seal.Of("settlement/1").Int(int64(r.Account)).Text(r.Content) },
	Name:    func(r row) phrase.Message { return phrase.Say("Settlement {0}", r.No) },
}

func save(ctx context.Context, tx *db.Tx, done settlement.Settlement) error {
	content, err := json.Marshal(done)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `insert into settlements (id, institution_id, account_id, content, seal) values ($1, $2, $3, $4, $5)`,
		done.ID, tx.Institution(), done.Account, string(content), seals.Of(tx, row{Account: done.Account, Content: string(content)}))
	return err
}

// Of returns an account's settlements, latest first.
func Of(ctx context.Context, tx *db.Tx, account ledger.AccountID) (found []settlement.Settlement, _ error) {
	err := seals.Each(ctx, tx, func(r row, intact bool) {
		var s settlement.Settlement
		s.Broken = json.Unmarshal([]byte(r.Content), &s) != nil || !intact
		found = append(found, s)
	}, selectRows+`account_id = $2 order by no desc`, tx.Institution(), account)
	return found, err
}

// Verify is the db.Check of the settlements' seals.
func Verify(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	return seals.Verify(ctx, tx, selectRows+`true order by no`, tx.Institution())
}
