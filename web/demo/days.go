package demo

import (
	"context"
	"fmt"
	"time"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/review"
)

// days has each working day close the days before it, so a Monday closes the weekend.
// Yesterday is left for the visitor.
func days(p *Prison) {
	for daysAgo := HistoryDays - 1; daysAgo >= 1; daysAgo-- {
		today := p.Today - calendar.Day(daysAgo)
		if weekday := today.Weekday(); daysAgo > 1 && (weekday == time.Saturday || weekday == time.Sunday) {
			continue
		}
		var asked review.Review
		p.Do(p.Ago(daysAgo, 11, 40), access.Clerk, func(ctx context.Context, tx *db.Tx) (err error) {
			asked, err = daydb.RequestClose(ctx, tx, fmt.Sprint("close ", daysAgo), today-1, "")
			return err
		})
		p.approve(p.Ago(daysAgo, 11, 55), &asked.ID)
	}
}
