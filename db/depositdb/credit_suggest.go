package depositdb

import (
	"context"

	"bursar/db"
	"bursar/domain/deposit"
	"bursar/domain/statement"
)

// payerMemoryDays is how far back a payer's earlier deposits count.
const payerMemoryDays = 400

// Suggest returns, for each credit, the prisoners whom it may be for.
func Suggest(ctx context.Context, tx *db.Tx, credits []deposit.Credit) ([][]deposit.Suggestion, error) {
	if len(credits) == 0 {
		return nil, nil
	}
	accounts, err := Directory(ctx, tx)
	if err != nil {
		return nil, err
	}
	var (
		clues   deposit.Clues
		names   = db.Map(credits, func(c deposit.Credit) string { return c.Line.Name })
		numbers = db.Map(credits, func(c deposit.Credit) string { return c.Line.Account })
		from    = credits[0].Line.BookedOn
	)
	for _, credit := range credits {
		from = min(from, credit.Line.BookedOn)
	}
	if clues.Registered, err = payersWhere(ctx, tx, `true`); err != nil {
		return nil, err
	}
	// The payer's lines are found by account and by name, each term spelled as in its index. The
	// rest is looked up from them, or the planner would rather read every line of those days.
	clues.Earlier, err = db.All[deposit.Payer](ctx, tx, `
		with theirs as materialized (
			select id from statement_lines where account <> '' and account collate "C" = any($4)
			union
			select k.line_id from transactions t, lateral (select line_id from line_links where transaction_id = t.id offset 0) k
			where t.institution_id = $5 and t.kind = 'deposit'
				and left(lower(t.party), 100) collate "C" = any(array(select left(lower(name), 100) from unnest($3::text[]) name where name <> ''))
		)
		select distinct 0, t.to_id, l.name, l.account, '' from theirs,
		lateral (select * from statement_lines where id = theirs.id offset 0) l,
		lateral (
			select coalesce((select transaction_id from suspense_credits where line_id = l.id), transaction_id) as id
			from line_links where line_id = l.id offset 0) k,
		lateral (select to_id, state from transactions where id = k.id offset 0) t
		where l.bank_account_id = any($1) and l.booked_on >= $2 and l.status in ('deposit', 'assigned') and t.state = 'success'
		order by 2, 3, 4`,
		db.Map(credits, func(c deposit.Credit) int64 { return int64(c.Line.BankAccount) }), from-payerMemoryDays, names, numbers, tx.Institution())
	for i := range clues.Earlier {
		clues.Earlier[i].Number = statement.PlainAccount(clues.Earlier[i].Number)
	}
	return accounts.Suggest(credits, clues), err
}
