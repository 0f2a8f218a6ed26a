package prisonerdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

var orderRow = db.Row[prisoner.Order](func(o *prisoner.Order) db.Fields {
	return db.Fields{
		db.Into("o.id", &o.ID), db.Into("o.no", &o.No), db.Into("o.account_id", &o.Prisoner.ID), db.Into("o.kind", &o.Kind),
		db.Into("o.total", &o.Total), db.Into("o.to_bank", &o.Creditor.Bank), db.Into("o.to_account", &o.Creditor.Account),
		db.Into("o.to_name", &o.Creditor.Name), db.Into("h.reason", &o.Reason), db.Into("h.reference", &o.Reference),
		db.Into("h.authority", &o.Authority), db.Into("h.priority", &o.Priority), db.Into("h.share_percent", &o.SharePercent),
		db.Into("h.floor", &o.Floor), db.Into("h.personal + h.labour", &o.Held), db.Into("h.wanted", &o.Wanted),
		db.Into("h.starts_on", &o.StartsOn), db.Into("sums.paid", &o.Paid), db.Into("sums.paying", &o.Paying),
	}
})

var selectOrders = `select ` + orderRow.SQL() + `, o.seal` + fromOrders

var fromOrders = `
	from court_orders o join holds h on h.id = o.id, lateral (
		select coalesce(sum(t.amount - coalesce(back.amount, 0)) filter (where t.state in ('success', 'reversed')), 0)::bigint,
			coalesce(sum(t.amount) filter (where ` + ledgerdb.InTransitSQL + `), 0)::bigint
		from court_payments p join transactions t on t.id = p.payout_id
		left join transactions back on back.original_id = t.id and back.kind in ('reversal', 'return') and ` + ledgerdb.UnpaidSQL + `
		where p.order_id = o.id) sums (paid, paying)
	where o.institution_id = $1 and `

var orderSeals = db.Seals[prisoner.Order]{
	Content: prisoner.Order.Content,
	Name:    func(o prisoner.Order) phrase.Message { return phrase.Say("Court order {0}", o.No) },
	Broken:  func(o *prisoner.Order) *bool { return &o.Broken },
	Scan:    orderRow.Scan,
}

// VerifyOrders is the db.Check of the orders' seals.
func VerifyOrders(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	return orderSeals.Verify(ctx, tx, selectOrders+`true order by o.no`, tx.Institution())
}

func ordersWhere(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]prisoner.Order, error) {
	orders, err := orderSeals.AsFound(ctx, tx, selectOrders+condition, append([]any{tx.Institution()}, args...)...)
	if err != nil {
		return nil, err
	}
	accounts, err := ledgerdb.AccountsByID(ctx, tx, db.Map(orders, func(o prisoner.Order) ledger.AccountID { return o.Prisoner.ID })...)
	if err != nil {
		return nil, err
	}
	for i := range orders {
		orders[i].Prisoner = accounts[orders[i].Prisoner.ID]
	}
	return orders, nil
}

// GetOrder returns an order, or db.ErrNotFound.
func GetOrder(ctx context.Context, tx *db.Tx, id ref.ID) (prisoner.Order, error) {
	return db.Only(ordersWhere(ctx, tx, `o.id = $2`, id))
}

// lockOrder is GetOrder under the lock of the prisoner's account, which guards the hold.
func lockOrder(ctx context.Context, tx *db.Tx, id ref.ID) (prisoner.Order, error) {
	order, err := GetOrder(ctx, tx, id)
	if err != nil {
		return order, err
	}
	if _, err := ledgerdb.LockPrisoner(ctx, tx, order.Prisoner.ID); err != nil {
		return order, err
	}
	return GetOrder(ctx, tx, id)
}

// OrderFilter chooses among orders. A zero field chooses all.
type OrderFilter struct {
	Account ledger.AccountID
	Kind    prisoner.OrderKind
	Open    bool
	Payable bool // with money held for the creditor
	Wing    string
	Total   db.AmountRange
}

func (f OrderFilter) condition() *db.Condition {
	var c db.Condition
	c.AndIf(f.Account != 0, `o.account_id = ?`, f.Account)
	c.AndIf(f.Kind != "", `o.kind = ?`, f.Kind)
	c.AndIf(f.Open, `h.open = ?`, true)
	c.AndIf(f.Payable, `h.personal + h.labour > ?`, 0)
	c.AndWithin(`o.total`, f.Total)
	ledgerdb.InWing(&c, `o.account_id`, f.Wing)
	return &c
}

// CourtOrderOrders are the ways to sort court orders.
var CourtOrderOrders = db.Orders[prisoner.Order]{
	Usual:  db.Sort{Descending: true},
	Unique: db.ByNumber(`o.no`, func(o prisoner.Order) int64 { return o.No }),
	By: map[string]db.Key[prisoner.Order]{
		"document_number":      db.ByText(`h.reference`, func(o prisoner.Order) string { return o.Reference }),
		"account":              ledgerdb.ByAccount(`o.account_id`, func(o prisoner.Order) ledger.Account { return o.Prisoner }),
		"what_is_owed":         db.ByRank(`o.kind`, func(o prisoner.Order) prisoner.OrderKind { return o.Kind }, prisoner.OrderKinds),
		"total_ordered":        db.ByNumber(`o.total`, func(o prisoner.Order) money.Amount { return o.Total }),
		"paid_to_the_creditor": db.ByNumber(`sums.paid`, func(o prisoner.Order) money.Amount { return o.Paid }),
		"in_transit":           db.ByNumber(`sums.paying`, func(o prisoner.Order) money.Amount { return o.Paying }),
		"held":                 db.ByNumber(`h.personal + h.labour`, func(o prisoner.Order) money.Amount { return o.Held }),
		"still_to_collect":     db.ByNumber(`h.wanted`, func(o prisoner.Order) money.Amount { return o.Wanted }),
	},
}

// Orders returns a page of court orders, usually newest first.
func Orders(ctx context.Context, tx *db.Tx, filter OrderFilter, page db.Page) ([]prisoner.Order, error) {
	c := filter.condition()
	clause, err := CourtOrderOrders.Clause(c, page)
	if err != nil {
		return nil, err
	}
	return ordersWhere(ctx, tx, clause, c.Args...)
}

// OrderSums add up some court orders.
type OrderSums struct {
	Count                     int
	Total, Paid, Held, Wanted money.Amount
}

var orderSumsRow = db.Row[OrderSums](func(s *OrderSums) db.Fields {
	return db.Fields{
		db.Into(`count(*)`, &s.Count), db.Into(`coalesce(sum(o.total), 0)::bigint`, &s.Total), db.Into(`coalesce(sum(sums.paid), 0)::bigint`, &s.Paid),
		db.Into(`coalesce(sum(h.personal + h.labour), 0)::bigint`, &s.Held), db.Into(`coalesce(sum(h.wanted), 0)::bigint`, &s.Wanted),
	}
})

// SumOrders adds up the court orders that the filter chooses.
func SumOrders(ctx context.Context, tx *db.Tx, filter OrderFilter) (OrderSums, error) {
	c := filter.condition()
	return db.CollectOne(ctx, tx, orderSumsRow.Scan, `select `+orderSumsRow.SQL()+fromOrders+c.String(), append([]any{tx.Institution()}, c.Args...)...)
}

// OrderPayments returns the payouts made under an order, newest first.
func OrderPayments(ctx context.Context, tx *db.Tx, id ref.ID) ([]ledger.Transaction, error) {
	return ledgerdb.TransactionsWhere(ctx, tx, `t.id = any(array(select payout_id from court_payments where order_id = $2)) order by t.no desc`, id)
}

// CountPayableOrders counts the orders that hold money for their creditors, and adds it up.
func CountPayableOrders(ctx context.Context, tx *db.Tx) (count int, held money.Amount, err error) {
	err = tx.QueryRow(ctx, `
		select count(*), coalesce(sum(h.personal + h.labour), 0)::bigint from court_orders o join holds h on h.id = o.id
		where o.institution_id = $1 and h.personal + h.labour > 0`, tx.Institution()).Scan(&count, &held)
	return count, held, err
}
