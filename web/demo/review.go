package demo

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/ref"
	"bursar/domain/review"
	"bursar/web/server"
)

// reviewed has someone ask for a thing at the hour, and the supervisor approve it soon after.
func (p *Prison) reviewed(daysAgo, hour int, maker access.Role, ask func(context.Context, *db.Tx) (review.Review, error)) {
	var asked review.Review
	p.Do(p.Ago(daysAgo, hour, 5), maker, func(ctx context.Context, tx *db.Tx) (err error) {
		asked, err = ask(ctx, tx)
		return err
	})
	p.approve(p.Ago(daysAgo, hour, 25), &asked.ID)
}

// approve has the supervisor approve the review whose id an earlier scene leaves in asked.
func (p *Prison) approve(at time.Time, asked *ref.ID) {
	p.Do(at, access.Supervisor, func(ctx context.Context, tx *db.Tx) error {
		_, err := server.Desk.Approve(ctx, tx, *asked, "")
		return err
	})
}

func approvePayout(ctx context.Context, tx *db.Tx, id ref.ID) error {
	asked, err := db.Only(reviewdb.Of(ctx, tx, payoutdb.About(id)))
	if err == nil {
		_, err = server.Desk.Approve(ctx, tx, asked.ID, "")
	}
	return err
}
