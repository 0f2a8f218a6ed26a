package ledgerdb

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

const (
	postedSince  = `select distinct transaction_id from entries where bank_account_id = $2 and day >= $3`
	postedWithin = `select id from transactions where institution_id = $1 and day` + InRangeSQL + `
		union select transaction_id from entries where bank_account_id = any(array(` + ownBanks + `)) and day` + InRangeSQL
	ownBanks = `select id from bank_accounts where institution_id = $1`
	postedTo = `select transaction_id from entries where account_id = $2 union select id from transactions where account_id = $2`
)

// scope limits the comparison of transactions with entries, by a condition on each.
type scope struct{ transactions, entries string }

var (
	allBooks    = scope{`true`, `bank_account_id in (` + ownBanks + `)`}
	oneRange    = scope{`id = any(array(` + postedWithin + `))`, `transaction_id = any(array(` + postedWithin + `))`}
	recentBooks = scope{`id = any(array(` + postedSince + `))`, `transaction_id = any(array(` + postedSince + `))`}
	oneAccount  = scope{`id in (` + postedTo + `)`, `transaction_id in (` + postedTo + `)`}
)

// suspect is a transaction that fails a check.
type suspect struct {
	ID      ref.ID
	Account ledger.AccountID
}

func verifyTransactionSeals(ctx context.Context, tx *db.Tx, report *Report, condition string, args ...any) error {
	rows, err := tx.Query(ctx, selectTransactions+condition, append([]any{tx.Institution()}, args...)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	var suspects []suspect
	for scan := scanTransaction(tx); rows.Next(); report.Transactions++ {
		transaction, err := scan(rows)
		if err != nil {
			return err
		}
		if transaction.Broken && len(suspects) < db.MaxFaults {
			suspects = append(suspects, suspect{transaction.ID, transaction.Account})
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	return blame(ctx, tx, report, suspects, "The seal on transaction {0} is broken.")
}

// verifyAgainstEntries has the database work out, apart from the posting rules,
// what each transaction's entries must come to in its state.
func verifyAgainstEntries(ctx context.Context, tx *db.Tx, report *Report, within scope, args ...any) error {
	suspects, err := db.All[suspect](ctx, tx, fmt.Sprintf(`
		select coalesce(t.id, e.transaction_id), coalesce(t.account_id, e.account_id)
		from (select * from transactions where institution_id = $1 and %s) t
		full join (
			select transaction_id, min(account_id) as account_id, sum(book + in_transit - bank)::bigint as unbalanced,
				sum(in_transit)::bigint as in_transit, sum(book)::bigint as net, sum(abs(book))::bigint as gross
			from entries where %s group by transaction_id
		) e on e.transaction_id = t.id
		where t.id is null or e.unbalanced <> 0
			or coalesce(e.in_transit, 0) <> case when `+InTransitSQL+` then t.amount else 0 end
			or case when t.kind = 'payout' then -coalesce(e.net, 0) else (coalesce(e.gross, 0) + abs(coalesce(e.net, 0))) / 2 end
				<> case when t.state in ('created', 'failed') or t.from_id = t.to_id then 0 else t.amount end
		limit %d`, within.transactions, within.entries, db.MaxFaults), append([]any{tx.Institution()}, args...)...)
	if err != nil {
		return err
	}
	return blame(ctx, tx, report, suspects, "Transaction {0} and its entries do not agree.")
}

func blame(ctx context.Context, tx *db.Tx, report *Report, suspects []suspect, text phrase.Text) error {
	for _, suspect := range suspects {
		account, err := Account(ctx, tx, suspect.Account)
		if err != nil && !errors.Is(err, db.ErrNotFound) {
			return err
		}
		restarts, err := lastRestarts(ctx, tx, []int64{int64(account.ID)})
		if err != nil {
			return err
		}
		if !slices.Contains(restarts[account.ID].Excused, suspect.ID) {
			fault := FaultIn(account, text, suspect.ID)
			fault.Transaction = suspect.ID
			report.note(fault)
		}
	}
	return nil
}
