package daydb

import (
	"context"

	"bursar/db"
	"bursar/domain/ledger"
)

// Movement returns what came into prisoners’ accounts on the open day, and what left them. In less
// Out is the day's change in their money, opening balances aside.
//
// A business that is refunded, reversed or fails on its own day counts for what is left of it. Undoing an
// earlier day's counts the way the money went. Only the day's rows are read, through their indexes.
func Movement(ctx context.Context, tx *db.Tx) (ledger.Flow, error) {
	// The day is newer than the planner's statistics, so a join of its entries with its transactions
	// could be planned as a loop over both. Instead, an undoing's entries are moved to their original.
	return db.One[ledger.Flow](ctx, tx, `
		with apart as materialized (
			select e.account_id, e.book, t.id, t.original_id, (select kind from transactions where id = t.original_id) = $4 as opening
			from transactions t, lateral (select account_id, book from entries where transaction_id = t.id and day = $2 offset 0) e
			where t.institution_id = $1 and t.day = $2 and t.original_id is not null and t.kind not in ($4, $5)
		), businesses as (
			select sum(book)::bigint as net from (
				select account_id, transaction_id, book from `+posted+`
					and transaction_id not in (select id from transactions where institution_id = $1 and day = $2 and kind = 'opening')
				union all select account_id, id, -book from apart
				union all select account_id, original_id, book from apart where not opening
			) moves
			where account_id not in (select id from accounts where institution_id = $1 and kind <> $6)
			group by account_id, transaction_id
		)
		select coalesce(sum(greatest(net, 0)), 0)::bigint, coalesce(sum(greatest(-net, 0)), 0)::bigint from businesses`,
		tx.Institution(), tx.Day, tx.Day, ledger.KindOpening, ledger.KindCollection, ledger.Prisoner)
}
