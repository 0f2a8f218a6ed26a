package prisonerdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/prisoner"
)

// ordersElsewhere are the copies o of order $1 at the installation's other institutions, with their holds h and accounts a.
// A transfer may give a prisoner another number, so the name tells them from a co-defendant.
const ordersElsewhere = `
	from court_orders own join holds own_hold on own_hold.id = own.id join accounts owner on owner.id = own.account_id
	join court_orders o on o.institution_id <> own.institution_id and o.kind = own.kind and o.to_account = own.to_account
	join holds h on h.id = o.id and h.reference = own_hold.reference
	join accounts a on a.id = o.account_id and a.name = owner.name`

// checkCollectedOnlyHere refuses an order that two institutions collect, as after a transfer that was called off.
// What a closed account still holds was never part of the copy.
func checkCollectedOnlyHere(ctx context.Context, tx *db.Tx, order prisoner.Order) error {
	others, err := db.Values[string](ctx, tx, `select i.name`+ordersElsewhere+` join institutions i on i.id = o.institution_id
		where own.id = $1 and h.open and a.status <> $2 and owner.status <> $2 order by o.no`, order.ID, ledger.Closed)
	if err != nil || len(others) == 0 {
		return err
	}
	return fault.Conflict("collected_elsewhere",
		"{0} is collecting court order {1} too. Whichever institution does not hold the prisoner must end it first.", others[0], order.Reference)
}

// paidElsewhere returns what later copies of an order have paid, or are paying, since it ended here.
func paidElsewhere(ctx context.Context, tx *db.Tx, ended endedHold) (money.Amount, error) {
	return db.Value[money.Amount](ctx, tx, `select coalesce(sum(t.amount), 0)::bigint`+ordersElsewhere+`
		join court_payments p on p.order_id = o.id join transactions t on t.id = p.payout_id
		where own.id = $1 and o.no > own.no and t.no > (select no from transactions where id = $2)
		and (t.state = $3 or `+ledgerdb.InTransitSQL+`)`, ended.Hold, ended.By, ledger.Success)
}
