package reviewdb

import (
	"context"
	"encoding/json"

	"bursar/db"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/review"
)

// Recall records as approved a pending review that is proved to have been carried out in the time
// that the books lack. Who approved it is lost, so it names nobody. It returns the payload, and carries nothing out.
func (k Kind[P]) Recall(ctx context.Context, tx *db.Tx, id ref.ID, proof phrase.Message) (payload P, _ error) {
	// One that is being decided at this moment may be waiting for the caller's locks.
	pending, err := db.Collect(ctx, tx, scan(tx), selectReviews+`id = $2 and kind = $3 and state = 'pending' for no key update skip locked`,
		tx.Institution(), id, k.Name)
	if err != nil {
		return payload, err
	}
	if len(pending) == 0 || pending[0].Broken {
		return payload, errNotApproved
	}
	found := pending[0]
	found.State, found.DecidedAt = review.Approved, tx.Now
	if err := json.Unmarshal([]byte(found.payload), &payload); err != nil {
		return payload, err
	}
	return payload, save(ctx, tx, found, proof)
}
