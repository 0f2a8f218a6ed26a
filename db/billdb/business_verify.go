package billdb

import (
	"context"

	"bursar/db"
	"bursar/domain/phrase"
)

// lockChecks are queries for the numbers of businesses that disagree with their locks.
var lockChecks = []struct {
	fault phrase.Text
	sql   string
}{
	{"Bill business {0} has ended, or its trade has, but a lock remains.", `
		select distinct u.no from bill_locks l join bill_businesses u on u.id = l.business_id left join bill_trades t on t.id = l.trade_id
		where u.institution_id = $1 and l.ended_at is null and u.state <> 'awaiting_review'
			and (u.state <> 'underway' or t.id is null or t.state not in ('sent', 'confirmed'))`},
	{"The locks of bill business {0} do not add up to what it has open.", `
		select u.no from bill_businesses u
		where u.institution_id = $1 and u.state in ('awaiting_review', 'underway') and u.request_id is null and u.kind <> 'issue'
			and (select coalesce(sum(amount), 0) from bill_locks where business_id = u.id and ended_at is null) <> u.amount - (
				select coalesce(sum(range_end - range_start + 1), 0) from bill_trades where business_id = u.id and state not in ('sent', 'confirmed'))`},
	{"A trade of bill business {0} does not match the piece that carries it.", `
		select distinct u.no from bill_trades t join bill_businesses u on u.id = t.business_id
		join bill_locks l on l.trade_id = t.id and l.ended_at is null join bill_pieces p on p.id = l.piece_id
		where u.institution_id = $1 and ((l.range_start, l.range_end, p.bill_id) <> (t.range_start, t.range_end, t.bill_id)
			or (t.state = 'confirmed') <> (p.circulation in ('TF0302', 'TF0402'))
			or t.state = 'confirmed' and p.amount <> l.amount)`},
}

// Verify returns what is wrong with the institution's bills: the inventory's own
// faults, broken seals, and locks that no open business accounts for. Run it in db.Read.
func Verify(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	faults, err := db.Faults(ctx, tx, verifyStock, verifyGateway, tradeSeals.Check(selectTrades), requestSeals.Check(selectRequests))
	if err != nil {
		return nil, err
	}
	for _, check := range lockChecks {
		numbers, err := db.Values[int64](ctx, tx, check.sql+` order by 1`, tx.Institution())
		if err != nil {
			return nil, err
		}
		for _, no := range numbers {
			faults = append(faults, phrase.Say(check.fault, no))
		}
	}
	return faults, nil
}
