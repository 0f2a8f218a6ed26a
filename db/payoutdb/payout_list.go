package payoutdb

import (
	"context"
	"strconv"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Filter chooses among the payouts that have not ended. A zero field chooses all.
type Filter struct {
	State ledger.State
	// Stuck chooses those that timed out, met trouble, or wait for their channel.
	Stuck bool
	ledgerdb.Particulars
}

func (f Filter) condition() *db.Condition {
	var where db.Condition
	where.And(ledgerdb.UnfinishedSQL+` and t.kind = ?`, ledger.KindPayout)
	where.AndIf(f.State != "", `t.state = ?`, f.State)
	where.AndIf(f.Stuck, stuck+` = ?`, true)
	f.Narrow(&where)
	return &where
}

// Orders are those of the payouts that have not ended.
var Orders = db.Orders[payout.Listed]{
	Usual:  db.Sort{By: "age", Descending: true},
	Unique: byAge,
	By: map[string]db.Key[payout.Listed]{
		"age":     byAge,
		"account": ledgerdb.ByAccount(`t.from_id`, func(p payout.Listed) ledger.Account { return p.Payer }),
		"payee":   db.ByName(`(select to_name from payouts where id = t.id)`, func(p payout.Listed) string { return p.Payee.Name }),
		"state":   db.ByRank(`t.state`, func(p payout.Listed) ledger.State { return p.State }, ledger.States),
		"amount":  db.ByNumber(`t.amount`, func(p payout.Listed) money.Amount { return p.Amount }),
	},
}

var byAge = db.ByLookup(`-t.no`, `(select -no from transactions where id = ?)`, func(p payout.Listed) ref.ID { return p.ID })

// Sum adds up the payouts that the filter chooses.
func Sum(ctx context.Context, tx *db.Tx, filter Filter) (db.Sum, error) {
	return db.SumOf(ctx, tx, `t.amount`, `from transactions t where t.institution_id = $1 and `, filter.condition())
}

// heldUp lists the payouts whose next call waits behind a pause or an open breaker.
// That is read off the channel and not stored, so it ends the moment the channel is back.
var heldUp = `
	select k.payout_id, coalesce(pause.reason, '') as reason from farm_tasks k
	left join farm_pauses pause on pause.channel = k.channel and (pause.whole_channel or pause.device = k.device and k.task_id = '')
	left join farm_links link on link.channel = k.channel and link.failures >= ` + strconv.Itoa(payout.BreakerFailures) + `
	where k.purpose = 'pay' and k.due_at is not null and coalesce(pause.channel, link.channel) is not null`

// stuck starts from the few that are, so that it need not read all the unfinished.
var stuck = `(t.id = any(array(
	select id from transactions where institution_id = $1 and state = 'timeout'
	union select id from payouts where institution_id = $1 and trouble <> '{}'
	union select payout_id from (` + heldUp + `) held)))`

// WhyStuck returns a payout's own trouble, or else what it waits behind, if anything.
func WhyStuck(ctx context.Context, tx *db.Tx, p payout.Payout) (phrase.Message, error) {
	if !p.State.InTransit() || !p.Trouble.IsZero() {
		return p.Trouble, nil
	}
	reasons, err := db.Values[payout.Pause](ctx, tx, `select reason from (`+heldUp+`) held where payout_id = $1`, p.ID)
	switch {
	case err != nil:
		return phrase.Message{}, err
	case len(reasons) == 0:
		return phrase.Message{}, nil
	case reasons[0] == "":
		return phrase.Say("Channel {0} is not answering. Its payouts wait, and go out when it is back.", p.Channel), nil
	default:
		return reasons[0].Waiting(), nil
	}
}

// Unfinished returns a page of payouts, usually oldest first.
func Unfinished(ctx context.Context, tx *db.Tx, filter Filter, page db.Page) ([]payout.Listed, error) {
	where := filter.condition()
	clause, err := Orders.Clause(where, page)
	if err != nil {
		return nil, err
	}
	found, err := Where(ctx, tx, clause, where.Args...)
	if err != nil {
		return nil, err
	}
	return withPayers(ctx, tx, found)
}

func withPayers(ctx context.Context, tx *db.Tx, found []payout.Payout) ([]payout.Listed, error) {
	payers, err := ledgerdb.AccountsByID(ctx, tx, db.Map(found, func(p payout.Payout) ledger.AccountID { return p.From })...)
	if err != nil {
		return nil, err
	}
	return db.Map(found, func(p payout.Payout) payout.Listed {
		return payout.Listed{Payout: p, Payer: payers[p.From], Age: tx.Now.Sub(p.CreatedAt)}
	}), nil
}

// ByAge sums the money in transit by how long ago its payouts were entered.
func ByAge(ctx context.Context, tx *db.Tx, filter Filter) ([]payout.AgeBand, error) {
	bands, where := payout.AgeBands(), filter.condition()
	now, starts := where.Arg(tx.Now), where.Arg(db.Map(bands, func(band payout.AgeBand) time.Duration { return band.From }))
	sums, err := db.All[struct {
		Band, Count int
		Amount      money.Amount
	}](ctx, tx, `
		select greatest(width_bucket(`+now+` - t.created_at, `+starts+`::interval[]), 1), count(*), sum(t.amount)::bigint from transactions t
		where t.institution_id = $1 and `+ledgerdb.InTransitSQL+` and `+where.String()+` group by 1`,
		append([]any{tx.Institution()}, where.Args...)...)
	if err != nil {
		return nil, err
	}
	for _, sum := range sums {
		bands[sum.Band-1].Count, bands[sum.Band-1].Amount = sum.Count, sum.Amount
	}
	return bands, nil
}

// Late sums the payouts that have been in transit for over a day.
func Late(ctx context.Context, tx *db.Tx) (db.Sum, error) {
	where := Filter{}.condition()
	where.And(ledgerdb.InTransitSQL+` and t.created_at <= ?`, tx.Now.Add(-payout.LateAfter))
	return db.SumOf(ctx, tx, `t.amount`, `from transactions t where t.institution_id = $1 and `, where)
}

var troublesRow = db.Row[payout.Troubles](func(t *payout.Troubles) db.Fields {
	return db.Fields{
		db.Into(`count(*)`, &t.Stuck),
		db.Into(`coalesce(sum(t.amount), 0)::bigint`, &t.StuckAmount),
		db.Into(`count(dead_at)`, &t.Dead),
		db.Into(`coalesce(sum(t.amount) filter (where dead_at is not null), 0)::bigint`, &t.DeadAmount),
		db.Into(`count(*) filter (where suspect)`, &t.Suspect),
		db.Into(`coalesce(sum(t.amount) filter (where suspect), 0)::bigint`, &t.SuspectAmount),
	}
})

// CountTroubles is cheap enough for every page.
func CountTroubles(ctx context.Context, tx *db.Tx) (payout.Troubles, error) {
	return db.CollectOne(ctx, tx, troublesRow.Scan, `select `+troublesRow.SQL()+`
		from transactions t join payouts using (id) where t.institution_id = $1 and `+ledgerdb.UnfinishedSQL+` and `+stuck, tx.Institution())
}
