package payoutdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/ref"
)

// Filter chooses among the payouts that have not ended. A zero field chooses all.
type Filter struct {
	State ledger.State
	// Stuck chooses those that timed out or met trouble.
	Stuck bool
}

const (
	unfinished = `t.state in ('created', 'pending', 'bank_submitted', 'timeout')`
	stuck      = `(t.state = 'timeout' or exists (select from payouts p where p.id = t.id and p.trouble <> '{}'))`
)

// Unfinished returns up to limit payouts that follow the given one, oldest first.
func Unfinished(ctx context.Context, tx *db.Tx, filter Filter, after ref.ID, limit int) ([]payout.Listed, error) {
	found, err := Where(ctx, tx, unfinished+` and ($2 = '' or t.state = $2) and (not $3 or `+stuck+`)
		and t.no > coalesce((select no from transactions where id = $4), 0) order by t.no limit $5`, filter.State, filter.Stuck, after, limit)
	if err != nil {
		return nil, err
	}
	payers, err := ledgerdb.AccountsByID(ctx, tx, db.Map(found, func(p payout.Payout) ledger.AccountID { return p.From })...)
	return db.Map(found, func(p payout.Payout) payout.Listed {
		return payout.Listed{Payout: p, Payer: payers[p.From], Age: tx.Now.Sub(p.CreatedAt)}
	}), err
}

// ByAge sums the money in transit by how long ago its payouts were entered.
func ByAge(ctx context.Context, tx *db.Tx) ([]payout.AgeBand, error) {
	bands := payout.AgeBands()
	sums, err := db.All[struct {
		Band, Count int
		Amount      money.Amount
	}](ctx, tx, `
		select greatest(width_bucket($2 - t.created_at, $3::interval[]), 1), count(*), sum(t.amount)::bigint from transactions t
		where t.institution_id = $1 and t.state in ('pending', 'bank_submitted', 'timeout') group by 1`,
		tx.Institution(), tx.Now, db.Map(bands, func(band payout.AgeBand) time.Duration { return band.From }))
	for _, sum := range sums {
		bands[sum.Band-1].Count, bands[sum.Band-1].Amount = sum.Count, sum.Amount
	}
	return bands, err
}

// Troubles counts the stuck payouts, and the dead letters among them.
type Troubles struct {
	Stuck       int
	StuckAmount money.Amount
	Dead        int
	DeadAmount  money.Amount
}

// CountTroubles is cheap enough for every page.
func CountTroubles(ctx context.Context, tx *db.Tx) (Troubles, error) {
	return db.One[Troubles](ctx, tx, `
		select count(*), coalesce(sum(t.amount), 0)::bigint,
			count(dead_at), coalesce(sum(t.amount) filter (where dead_at is not null), 0)::bigint
		from transactions t join payouts using (id) where t.institution_id = $1 and `+unfinished+` and `+stuck, tx.Institution())
}
