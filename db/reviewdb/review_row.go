package reviewdb

import (
	"context"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/review"
	"bursar/domain/seal"
)

// row is a review with the JSON that its seal covers.
type row struct {
	review.Review
	content, payload string
}

func (r row) sealed(tx *db.Tx) seal.Content {
	purpose := seal.Of("review/1")
	if len(r.Shapers) > 0 {
		purpose = seal.Of("review/2").Int(int64(len(r.Shapers)))
		for _, shaper := range r.Shapers {
			purpose = purpose.Text(shaper)
		}
	}
	return purpose.ID(r.ID).Int(int64(tx.Institution())).Text(r.Kind).Text(r.Subject).Int(int64(r.Amount)).
		Text(r.content).Text(r.payload).Text(r.Maker).Int(r.MadeAt.UnixMicro()).
		Text(string(r.State)).Text(r.Decider).Int(r.DecidedAt.UnixMicro()).Text(r.Reason)
}

const selectReviews = `
	select id, no, kind, subject, amount, content, payload, maker, made_at, state, decider, decided_at, reason, seal, shapers,
		exists (select from staff where not active and 'staff:' || login = maker)
			or exists (select from api_clients c where c.revoked_at is not null and 'client:' || c.id = maker)
	from reviews where institution_id = $1 and `

func scan(tx *db.Tx) pgx.RowToFunc[row] {
	return func(source pgx.CollectableRow) (r row, err error) {
		var (
			decidedAt *time.Time
			sealed    []byte
		)
		err = source.Scan(&r.ID, &r.No, &r.Kind, &r.Subject, &r.Amount, &r.content, &r.payload,
			&r.Maker, &r.MadeAt, &r.State, &r.Decider, &decidedAt, &r.Reason, &sealed, &r.Shapers, &r.MakerDisabled)
		if decidedAt != nil {
			r.DecidedAt = *decidedAt
		}
		r.Broken = json.Unmarshal([]byte(r.content), &r.Content) != nil || !tx.Keys.Check(r.sealed(tx), sealed)
		return r, err
	}
}

func one(ctx context.Context, tx *db.Tx, condition string, args ...any) (row, error) {
	return db.CollectOne(ctx, tx, scan(tx), selectReviews+condition, append([]any{tx.Institution()}, args...)...)
}

// Where returns the institution's reviews that meet a condition. The condition's
// arguments start at $2, and it may end in ORDER BY and LIMIT.
func Where(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]review.Review, error) {
	rows, err := db.Collect(ctx, tx, scan(tx), selectReviews+condition, append([]any{tx.Institution()}, args...)...)
	return db.Map(rows, func(r row) review.Review { return r.Review }), err
}

// Of returns the reviews of a record, newest first.
func Of(ctx context.Context, tx *db.Tx, subject db.Subject) ([]review.Review, error) {
	return Where(ctx, tx, `subject = $2 order by no desc`, subject)
}
