package discrepancydb

import (
	"context"
	"strconv"

	"bursar/db"
	"bursar/domain/discrepancy"
	"bursar/domain/money"
)

// Nobody is the Filter's owner for discrepancies that have none.
const Nobody = "nobody"

// Filter narrows the queue. Its zero value is every open discrepancy.
type Filter struct {
	Closed      bool
	Kind        discrepancy.Kind
	BankAccount string // its number
	Owner       string // an actor's Ref
	AtLeast     money.Amount
	// NoCredits leaves out unidentified credits, which pages count under Suspense.
	NoCredits bool
}

func (f Filter) condition() *db.Condition {
	var c db.Condition
	if f.Closed {
		c.And(`d.closed_at is not null and ?`, true)
	} else {
		c.And(`d.closed_at is null and ?`, true)
	}
	c.AndIf(f.Kind != "", `d.kind = ?`, f.Kind)
	c.AndIf(f.NoCredits, `d.kind <> '`+string(discrepancy.UnidentifiedCredit)+`' and ?`, true)
	c.AndIf(f.BankAccount != "", `d.bank_account_id = (select id from bank_accounts where number = ?)`, f.BankAccount)
	c.AndIf(f.Owner != "", `coalesce(nullif(d.owner, ''), '`+Nobody+`') = ?`, f.Owner)
	c.AndIf(f.AtLeast > 0, `abs(d.amount) >= ?`, f.AtLeast)
	return &c
}

// List returns up to limit discrepancies that follow the given one in an order.
func List(ctx context.Context, tx *db.Tx, filter Filter, order discrepancy.Order, after discrepancy.ID, limit int) ([]discrepancy.Listed, error) {
	c := filter.condition()
	key, sorted := map[discrepancy.Order]string{
		discrepancy.Oldest: `d.opened_at`, discrepancy.Newest: `-extract(epoch from d.opened_at)`, discrepancy.Largest: `-abs(d.amount)`,
	}[order]
	if !sorted {
		key = `array_position(` + c.Arg(discrepancy.Kinds) + `::text[], d.kind)`
	}
	c.AndIf(after != 0, `(`+key+`, d.id) > (select `+key+`, d.id from discrepancies d where d.id = ? and d.institution_id = $1)`, after)
	// Sorting the ids alone reads no whole rows.
	ids := `select d.id` + from + c.Page(key+`, d.id`, limit)
	if !sorted { // each kind's first are at hand in an index
		ids = `select id from unnest(` + c.Arg(discrepancy.Kinds) + `::text[]) with ordinality kinds (kind, rank), lateral (
			select d.id` + from + `d.kind = kinds.kind and ` + c.Page(`d.id`, limit) + `) first order by rank, id limit ` + strconv.Itoa(limit)
	}
	page := `d.id = any(array(` + ids + `)) order by ` + key + `, d.id`
	return db.Collect(ctx, tx, listedRow.Scan, selectListed+page, append([]any{tx.Institution()}, c.Args...)...)
}

var listedRow = db.Row[discrepancy.Listed](func(d *discrepancy.Listed) db.Fields {
	return append(row(&d.Discrepancy),
		db.Into("(select number from bank_accounts where id = d.bank_account_id)", &d.BankNumber),
		db.Into("exists (select from reviews where subject = 'discrepancy:' || d.id and state = 'pending')", &d.InReview))
})

var selectListed = `select ` + listedRow.SQL() + from

// GetListed is Get for a discrepancy as the queue shows it.
func GetListed(ctx context.Context, tx *db.Tx, id discrepancy.ID) (discrepancy.Listed, error) {
	return db.CollectOne(ctx, tx, listedRow.Scan, selectListed+`d.id = $2`, tx.Institution(), id)
}

// Count sums up the discrepancies that pass the filter.
func Count(ctx context.Context, tx *db.Tx, filter Filter) (discrepancy.Tally, error) {
	c := filter.condition()
	return db.One[discrepancy.Tally](ctx, tx, `
		select count(*), coalesce(sum(abs(amount)), 0)::bigint, coalesce(sum(amount), 0)::bigint, coalesce(sum(unbooked), 0)::bigint`+from+c.String(),
		append([]any{tx.Institution()}, c.Args...)...)
}

// CountQueued counts the open discrepancies other than unidentified credits. It is cheap enough for every page.
func CountQueued(ctx context.Context, tx *db.Tx) (int, error) {
	c := Filter{NoCredits: true}.condition()
	return db.Value[int](ctx, tx, `select count(*)`+from+c.String(), append([]any{tx.Institution()}, c.Args...)...)
}

// OpenGroups sums up the open discrepancies.
func OpenGroups(ctx context.Context, tx *db.Tx) (discrepancy.Groups, error) {
	return db.All[discrepancy.Group](ctx, tx, `select kind, owner, opened_at < $2, count(*), sum(abs(amount))::bigint`+from+`d.closed_at is null group by 1, 2, 3`,
		tx.Institution(), tx.Now.Add(-discrepancy.LateAfter))
}
