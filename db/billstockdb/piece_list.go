package billstockdb

import (
	"context"
	"fmt"
	"strings"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/bill/pick"
	"bursar/domain/calendar"
	"bursar/domain/money"
)

// Filter selects pieces. A zero field selects all.
type Filter struct {
	Holder       bill.HolderID
	Side         bill.Side
	Stock        bill.Stock
	Status       bill.Status
	Circulation  bill.Circulation
	Risk         bill.Risk
	Type         bill.Type
	Number       string // any part of it
	Acceptor     string // the whole name
	MaturesFrom  calendar.Day
	MaturesTo    calendar.Day
	MinAvailable money.Amount
	MaxAvailable money.Amount
	// For leaves only what this kind of business may use today.
	For bill.Kind
}

// condition is SQL with its arguments, which are numbered from $2.
type condition struct {
	parts []string
	args  []any
}

func (c *condition) add(applies bool, sql string, arg any) {
	if applies {
		c.args = append(c.args, arg)
		c.parts = append(c.parts, strings.ReplaceAll(sql, "?", fmt.Sprint("$", len(c.args)+1)))
	}
}

func (c *condition) sql() string { return strings.Join(append(c.parts, "true"), " and ") }

func (c *condition) with(tx *db.Tx) []any { return append([]any{tx.Institution()}, c.args...) }

func (f Filter) condition(tx *db.Tx) *condition {
	c := &condition{}
	c.add(f.Holder != 0, `p.holder_id = ?`, f.Holder)
	c.add(f.Side != "", `p.side = ?`, f.Side)
	c.add(f.Stock != "", `p.stock = ?`, f.Stock)
	c.add(f.Status != "", `p.status = ?`, f.Status)
	c.add(f.Circulation != "", `p.circulation = ?`, f.Circulation)
	c.add(f.Risk != "", `p.risk = ?`, f.Risk)
	c.add(f.Type != "", `b.type = ?`, f.Type)
	c.add(f.Number != "", `strpos(b.number, ?) > 0`, f.Number)
	c.add(f.Acceptor != "", `b.acceptor_key = ?`, bill.NameKey(f.Acceptor))
	c.add(f.MaturesFrom != 0, `b.matures_on >= ?`, f.MaturesFrom)
	c.add(f.MaturesTo != 0, `b.matures_on <= ?`, f.MaturesTo)
	c.add(f.MinAvailable != 0, `p.available >= ?`, f.MinAvailable)
	c.add(f.MaxAvailable != 0, `p.available <= ?`, f.MaxAvailable)
	if flow := f.For.Flow(); f.For != "" {
		c.add(true, `p.stock = 'in' and p.available > 0 and (p.available = p.amount or b.splittable and ?)`, flow.Partial)
		c.add(true, `p.risk = ?`, bill.NoRisk)
		c.add(true, `p.side = any(?)`, flow.Sides)
		c.add(true, `p.status = any(?)`, flow.Statuses)
		c.add(true, `p.circulation = any(?)`, flow.Circulations)
		c.add(flow.Unmatured, `b.matures_on > ?`, Today(tx))
	}
	return c
}

// List returns up to limit pieces that follow the given one, nearest maturity first.
func List(ctx context.Context, tx *db.Tx, filter Filter, after bill.PieceID, limit int) ([]bill.Piece, error) {
	c := filter.condition(tx)
	c.add(after != 0, `(b.matures_on, p.id) > (select matures_on, q.id from bill_pieces q join bills on bills.id = q.bill_id where q.id = ?)`, after)
	return pieces(ctx, tx, fmt.Sprint(c.sql(), ` order by b.matures_on, p.id limit `, limit), c.args...)
}

// Totals sums up some pieces.
type Totals struct {
	Count     int
	Amount    money.Amount
	Available money.Amount
}

const sums = `count(*), coalesce(sum(p.amount), 0)::bigint, coalesce(sum(p.available), 0)::bigint`

// Total sums up the pieces that the filter selects.
func Total(ctx context.Context, tx *db.Tx, filter Filter) (Totals, error) {
	c := filter.condition(tx)
	return db.One[Totals](ctx, tx, `select `+sums+fromPieces+c.sql(), c.with(tx)...)
}

// Ladder sums up the pieces that the filter selects, for each rung of bill.Ladder.
func Ladder(ctx context.Context, tx *db.Tx, filter Filter) ([]Totals, error) {
	type day struct {
		Matures calendar.Day
		Totals
	}
	c := filter.condition(tx)
	days, err := db.All[day](ctx, tx, `select b.matures_on, `+sums+fromPieces+c.sql()+` group by b.matures_on`, c.with(tx)...)
	return db.Map(bill.Ladder, func(rung bill.Rung) (sum Totals) {
		for _, d := range days {
			if left := int(d.Matures - Today(tx)); rung.First <= left && left <= rung.Last {
				sum = Totals{sum.Count + d.Count, sum.Amount + d.Amount, sum.Available + d.Available}
			}
		}
		return sum
	}), err
}

// maxCandidates bounds a proposal's work. Past it, the nearest maturities are used.
const maxCandidates = 50_000

// Propose makes up an amount from the pieces that the filter selects.
func Propose(ctx context.Context, tx *db.Tx, filter Filter, want pick.Want) ([]pick.Proposal, error) {
	if err := want.Check(); err != nil {
		return nil, err
	}
	c := filter.condition(tx)
	candidates, err := db.All[pick.Candidate](ctx, tx, fmt.Sprint(
		`select p.id, p.amount, p.available, b.matures_on, b.splittable and `, filter.For.Flow().Partial, fromPieces, c.sql(),
		` order by b.matures_on limit `, maxCandidates), c.with(tx)...)
	return pick.Propose(candidates, want), err
}
