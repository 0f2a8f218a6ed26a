package daydb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/day"
	"bursar/domain/money"
)

const trendDays = 30

// Trends returns the last month's course, whether or not its days are closed. It reads
// only that month's payouts and discrepancies, and the open ones.
func Trends(ctx context.Context, tx *db.Tx) (trends day.Trends, _ error) {
	first := tx.Day - trendDays + 1
	backlogs, err := ledgerdb.Backlogs(ctx, tx)
	if err != nil {
		return trends, err
	}
	var inTransit money.Amount
	for _, backlog := range backlogs {
		if backlog.State.InTransit() {
			inTransit += backlog.Amount
		}
	}
	moved, err := db.All[day.Point](ctx, tx, `select day, sum(in_transit)::bigint from `+posted+` and in_transit <> 0 group by day`,
		tx.Institution(), first, endOfTime)
	if err != nil {
		return trends, err
	}
	trends.InTransit = day.WalkBack(inTransit, moved, first, tx.Day)

	type life struct {
		Opened   time.Time
		Closed   *time.Time
		Unbooked money.Amount
	}
	lives, err := db.All[life](ctx, tx, `
		select opened_at, closed_at, abs(unbooked) from discrepancies where institution_id = $1 and (closed_at is null or closed_at >= $2)`,
		tx.Institution(), first.Start(tx.Zone))
	var (
		gross   money.Amount
		changes []day.Point
	)
	for _, l := range lives {
		opened := tx.Settings.AccountingDay(l.Opened, tx.Zone)
		changes = append(changes, day.Point{Day: opened, Amount: l.Unbooked})
		if l.Closed != nil {
			changes = append(changes, day.Point{Day: tx.Settings.AccountingDay(*l.Closed, tx.Zone), Amount: -l.Unbooked})
			continue
		}
		gross += l.Unbooked
		trends.CountAge(int(tx.Day - opened))
	}
	trends.Difference = day.WalkBack(gross, changes, first, tx.Day)
	return trends, err
}
