package payoutdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/ref"
)

// compensationFailed holds of a payout t that has had a failed compensation, or been a dead letter.
const compensationFailed = `t.id in (select id from payouts where institution_id = $1 and compensation_failed)`

// AtStake sums up the payouts in transit whose compensation has failed.
type AtStake struct {
	Count, Dead int
	Amount      money.Amount
}

// CountFailedCompensations sums up all of them, however few FailedCompensations returns.
func CountFailedCompensations(ctx context.Context, tx *db.Tx) (AtStake, error) {
	return db.One[AtStake](ctx, tx, `
		select count(*), count(dead_at), coalesce(sum(t.amount), 0)::bigint from transactions t join payouts p using (id)
		where t.institution_id = $1 and `+ledgerdb.InTransitSQL+` and p.compensation_failed`, tx.Institution())
}

// FailedCompensations returns up to limit such payouts, oldest first, so that one keeps its place while it is asked about.
func FailedCompensations(ctx context.Context, tx *db.Tx, limit int) ([]payout.Listed, error) {
	found, err := Where(ctx, tx, ledgerdb.InTransitSQL+` and `+compensationFailed+` order by t.no limit $2`, limit)
	if err != nil {
		return nil, err
	}
	return withPayers(ctx, tx, found)
}

// EndedCompensations returns up to limit payouts that have ended after a failed compensation, and changed in the last day.
func EndedCompensations(ctx context.Context, tx *db.Tx, limit int) ([]payout.Payout, error) {
	return Where(ctx, tx, `not (`+ledgerdb.UnfinishedSQL+`) and `+compensationFailed+` and t.updated_at > $2 order by t.updated_at desc limit $3`,
		tx.Now.AddDate(0, 0, -1), limit)
}

// Tries returns up to limit of the latest calls about a payout, newest first, without what was said in them.
func Tries(ctx context.Context, tx *db.Tx, id ref.ID, limit int) ([]payout.Evidence, error) {
	return db.Collect(ctx, tx, evidenceRow.Scan, `
		select `+evidenceRow.SQL()+` from (
			select t.attempt, t.purpose, c.id, c.kind, c.at, c.last_at, c.times, c.status, c.detail, c.reply, '' as request, '' as body
			from farm_tasks t join farm_calls c on c.task = t.id where t.institution_id = $1 and t.payout_id = $2 and c.kind <> 'callback'
		) calls order by last_at desc, id desc limit $3`, tx.Institution(), id, limit)
}

// NextTry returns when Farm is next called about a payout, or the zero time if it is not.
func NextTry(ctx context.Context, tx *db.Tx, id ref.ID) (time.Time, error) {
	due, err := db.Value[*time.Time](ctx, tx, `select min(due_at) from farm_tasks where institution_id = $1 and payout_id = $2`, tx.Institution(), id)
	if err != nil || due == nil {
		return time.Time{}, err
	}
	return *due, nil
}
