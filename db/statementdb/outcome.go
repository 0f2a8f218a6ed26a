package statementdb

import (
	"context"

	"bursar/db"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

// outcomesWhere is LinesWhere with whose money each line became.
func outcomesWhere(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]reconcile.LineOutcome, error) {
	lines, err := LinesWhere(ctx, tx, condition, args...)
	if err != nil {
		return nil, err
	}
	found, err := db.All[struct {
		BankNumber, Number, Holder string
		Reason                     phrase.Message
	}](ctx, tx, `
		select b.number, coalesce(a.number, ''), coalesce(a.name, ''), coalesce(c.reason, '{}')
		from unnest($1::bigint[]) with ordinality as given (id, at)
		join statement_lines l on l.id = given.id
		join bank_accounts b on b.id = l.bank_account_id
		left join suspense_credits c on c.line_id = l.id
		left join accounts a on a.kind = 'prisoner' and l.status <> 'suspense' and a.id = coalesce(
			(select account_id from transactions where id = c.transaction_id),
			(select min(t.account_id) from line_links k join transactions t on t.id = k.transaction_id
			where k.line_id = l.id having min(t.account_id) = max(t.account_id)))
		order by given.at`, db.Map(lines, func(line statement.Stored) int64 { return line.ID }))
	if err != nil {
		return nil, err
	}
	outcomes := make([]reconcile.LineOutcome, len(found))
	for i, one := range found {
		outcomes[i] = reconcile.LineOutcome{Stored: lines[i], BankNumber: one.BankNumber, Number: one.Number, Holder: one.Holder, Reason: one.Reason}
	}
	return outcomes, nil
}

// Outcomes returns those of the lines that exist, in the order of their arrival.
func Outcomes(ctx context.Context, tx *db.Tx, ids ...int64) ([]reconcile.LineOutcome, error) {
	return outcomesWhere(ctx, tx, `l.id = any($2) order by l.id`, ids)
}

// Held returns up to limit possible duplicates with ids above the given one.
func Held(ctx context.Context, tx *db.Tx, after int64, limit int) ([]reconcile.LineOutcome, error) {
	return outcomesWhere(ctx, tx, `l.status = 'held' and l.id > $2 order by l.id limit $3`, after, limit)
}

// HeldAmong is Outcomes for the lines that are still held.
func HeldAmong(ctx context.Context, tx *db.Tx, ids []int64) ([]reconcile.LineOutcome, error) {
	return outcomesWhere(ctx, tx, `l.status = 'held' and l.id = any($2) order by l.id`, ids)
}

// Summarise sums up lines by their status, and returns a sample of their outcomes.
// In both, those that need attention come first.
func Summarise(ctx context.Context, tx *db.Tx, ids []int64) ([]reconcile.StatusTally, []reconcile.LineOutcome, error) {
	type group struct {
		reconcile.StatusTally
		First []int64
	}
	groups, err := db.All[group](ctx, tx, `
		select status, count(*), sum(amount)::bigint, (array_agg(id order by id))[1:$3] from statement_lines
		where id = any($1) group by status order by array_position($2::text[], status)`, ids, statement.Statuses, reconcile.SampleSize)
	if err != nil {
		return nil, nil, err
	}
	var first []int64
	for _, one := range groups {
		first = append(first, one.First...)
	}
	sample, err := outcomesWhere(ctx, tx, `l.id = any($2) order by array_position($2, l.id) limit $3`, first, reconcile.SampleSize)
	return db.Map(groups, func(one group) reconcile.StatusTally { return one.StatusTally }), sample, err
}
