package torture_test

import "github.com/jackc/pgx/v5"

// leftOver describes all that still waits for somebody.
func (w *world) leftOver() []string {
	return collect(w, pgx.RowTo[string], `
		select format('payout %s of %s fen is %s (its attempts: %s): %s', id, amount, state,
			(select string_agg(standing || case when stopped then ' and stopped' else '' end, ', ') from payout_attempts where payout_id = t.id), trouble)
		from transactions t join payouts using (id) where state not in ('success', 'failed', 'reversed')
		union all
		select format('line %s of %s fen (%s, %s) is %s: %s', id, l.amount, account, memo, status, reason)
		from statement_lines l left join suspense_credits c on c.line_id = l.id where status in ('suspense', 'held', 'unexplained')
		union all
		select format('review %s of the kind %s is pending', id, kind) from reviews where state = 'pending'
		union all
		select format('%s of %s fen is open: %s', kind, amount, summary) from discrepancies where closed_at is null`)
}

// judgeLeft comes after the staff have done all that the pages let them.
func (w *world) judgeLeft() {
	for _, left := range w.leftOver() {
		w.verdict.add(wayForward, "%s", left)
	}
}
