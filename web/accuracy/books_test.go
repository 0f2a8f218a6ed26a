package accuracy

import (
	"maps"
	"slices"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/statementdb"
	"bursar/domain/statement"
)

// row is a stored line, with what became of it.
type row struct {
	statement.Stored
	// took has the amount that the line gave to each record or account, by its key.
	took map[string]Fen
	// first is the key of the first candidate, if the line waits.
	first string
}

func (r row) waits() bool {
	return r.Status == statement.Unexplained || r.Status == statement.Held || r.Status == statement.InSuspense
}

func (r row) keys() []string { return slices.Sorted(maps.Keys(r.took)) }

// selectTakings follows each line to its transactions. One that belongs to a record counts
// for that record, and any other for the accounts whose money it changed. What nets to nothing is left out.
const selectTakings = `
	with links as (
		select line_id, transaction_id, amount from line_links
		union all
		select c.line_id, c.transaction_id, c.amount from suspense_credits c
		where c.transaction_id is not null
			and not exists (select from line_links k where (k.line_id, k.transaction_id) = (c.line_id, c.transaction_id))
	), keyed as (
		select k.*, case
			when t.kind = 'payout' and k.amount < 0 then 'payout:' || t.id
			when t.kind = 'payout' then 'return:' || t.id
			when o.kind = 'payout' then 'return:' || o.id
			when t.kind = 'cash' then 'cash:' || t.batch_id
			when r.id is not null then 'receipt:' || r.id
		end as key
		from links k join transactions t on t.id = k.transaction_id
		left join transactions o on o.id = t.original_id left join receipts r on r.transaction_id = t.id
	)
	select line_id, key, sum(amount)::bigint from (
		select line_id, replace(key, '-', '') as key, amount from keyed where key is not null
		union all
		select k.line_id, case a.kind when 'prisoner' then 'prisoner:' || a.number else 'house:' || a.kind end, e.book
		from keyed k join entries e using (transaction_id) join accounts a on a.id = e.account_id
		where k.key is null and a.kind <> 'suspense'
	) takings group by 1, 2 having sum(amount) <> 0`

// rows returns the stored lines that stand for each of the bank's. There should be one.
func (p *prison) rows(story Story) map[*Line][]row {
	ctx := p.t.Context()
	stored := dbtest.Get(p.Books, func(tx *db.Tx) ([]statement.Stored, error) {
		return statementdb.LinesWhere(ctx, tx, `l.status <> 'duplicate' order by l.id`)
	})
	first := dbtest.Get(p.Books, func(tx *db.Tx) (map[int64]string, error) {
		return firstCandidates(ctx, tx, slices.DeleteFunc(slices.Clone(stored), func(line statement.Stored) bool { return !row{Stored: line}.waits() }))
	})
	type taking struct {
		Line   int64
		Key    string
		Amount Fen
	}
	took := map[int64]map[string]Fen{}
	for _, one := range dbtest.Get(p.Books, func(tx *db.Tx) ([]taking, error) { return db.All[taking](ctx, tx, selectTakings) }) {
		if took[one.Line] == nil {
			took[one.Line] = map[string]Fen{}
		}
		took[one.Line][one.Key] = one.Amount
	}

	known, rows := map[string]*Line{}, map[*Line][]row{}
	for _, line := range story.Lines {
		known[line.Serial], known[line.Fingerprint] = line, line
	}
	for _, one := range stored {
		line := known[one.Serial]
		if line == nil {
			line = known[one.Fingerprint]
		}
		require.NotNil(p.t, line, "the bank has no such line: %+v", one)
		rows[line] = append(rows[line], row{Stored: one, took: took[one.ID], first: first[one.ID]})
	}
	return rows
}

// payoutStates returns the state of each payout, by its id.
func (p *prison) payoutStates() map[string]string {
	type payout struct{ ID, State string }
	states := map[string]string{}
	for _, one := range dbtest.Get(p.Books, func(tx *db.Tx) ([]payout, error) {
		return db.All[payout](p.t.Context(), tx, `select replace(id::text, '-', ''), state from transactions where kind = 'payout'`)
	}) {
		states[one.ID] = one.State
	}
	return states
}
