package reconciledb

import (
	"context"

	"bursar/db"
	"bursar/domain/ref"
)

// MatchesInReview returns, for each line that a match or an undo awaiting review has, that review.
func MatchesInReview(ctx context.Context, tx *db.Tx) (map[int64]ref.ID, error) {
	pending, err := db.All[struct {
		Line   int64
		Review ref.ID
	}](ctx, tx, `
		select (line ->> 'id')::bigint, r.id from reviews r, jsonb_array_elements(r.payload::jsonb -> 'lines') line
		where r.institution_id = $1 and r.kind = $2 and r.state = 'pending'`, tx.Institution(), matchReview.Name)
	if err != nil {
		return nil, err
	}
	byLine := map[int64]ref.ID{}
	for _, one := range pending {
		byLine[one.Line] = one.Review
	}
	return byLine, nil
}
