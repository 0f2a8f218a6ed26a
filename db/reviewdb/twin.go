package reviewdb

import (
	"context"
	"encoding/json"
	"time"

	"bursar/db"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/review"
)

// selectLossesFound includes accepted losses, since a request can stay open past the acceptance.
// A hold from before losses were recorded has only its own date.
const selectLossesFound = `select found_at from losses where institution_id = $1
	union select behind_since from institutions where id = $1 and behind_since is not null`

// Revived returns the pending requests that were open when a loss was found, oldest first.
func Revived(ctx context.Context, tx *db.Tx, lossFound time.Time) ([]review.Review, error) {
	return Where(ctx, tx, `state = 'pending' and made_at < $2 order by no`, lossFound)
}

// Twins returns what approving a request may repeat after lost work. Only one at its last step has any.
func (d Desk) Twins(ctx context.Context, tx *db.Tx, id ref.ID) ([]review.Twin, error) {
	asked, err := one(ctx, tx, `id = $2`, id)
	if err != nil {
		return nil, err
	}
	return d.Kind(asked.Kind).twinsOf(ctx, tx, asked)
}

// lockWithTwins makes the approvals of two requests that may be twins wait for each other.
func lockWithTwins(ctx context.Context, tx *db.Tx, id ref.ID) error {
	_, err := tx.Exec(ctx, `
		select from reviews asked join reviews r using (institution_id, kind, amount)
		where institution_id = $1 and asked.id = $2 and r.state = 'pending' and exists (`+selectLossesFound+`) and (r.id = $2 or exists (
			select from (`+selectLossesFound+`) l where (asked.made_at < l.found_at) <> (r.made_at < l.found_at)))
		order by r.no for no key update of r`, tx.Institution(), id)
	return err
}

func (h Handler) checkTwins(ctx context.Context, tx *db.Tx, asked row, saidToDiffer int, reason string) error {
	twins, err := h.twinsOf(ctx, tx, asked)
	if err != nil {
		return err
	}
	if err := review.CheckTwins(twins, saidToDiffer, reason); err != nil {
		return err
	}
	for _, twin := range twins {
		tx.Audit(db.Subject(asked.Subject), "review.said_to_differ", phrase.Say("Said that this is another one than “{0}”.", twin.What))
	}
	return nil
}

func (h Handler) twinsOf(ctx context.Context, tx *db.Tx, asked row) ([]review.Twin, error) {
	if h.twins == nil || asked.Broken || asked.State != review.Pending || !asked.AtLastStep() {
		return nil, nil
	}
	return h.twins(ctx, tx, asked)
}

func (k Kind[P]) twins(ctx context.Context, tx *db.Tx, asked row) (twins []review.Twin, _ error) {
	losses, err := db.Values[time.Time](ctx, tx, selectLossesFound, tx.Institution())
	if err != nil || len(losses) == 0 {
		return nil, err
	}
	alike, err := db.Collect(ctx, tx, scan(tx), selectReviews+`kind = $2 and amount = $3 and state = 'approved' and exists (
		select from unnest($5::timestamptz[]) found_at where decided_at >= found_at and (made_at < found_at) <> ($4 < found_at)) order by no`,
		tx.Institution(), asked.Kind, asked.Amount, asked.MadeAt, losses)
	if err != nil {
		return nil, err
	}
	entry, payload, err := k.entry(ctx, tx, asked)
	if err != nil {
		return nil, err
	}
	for _, approved := range alike {
		other, _, err := k.entry(ctx, tx, approved)
		if err != nil {
			return nil, err
		}
		if entry.IsTwin(other, losses) {
			twins = append(twins, other.AsTwin())
		}
	}
	if k.Unreviewed == nil {
		return twins, nil
	}
	more, err := k.Unreviewed(ctx, tx, asked.Review, payload)
	return append(twins, more...), err
}

func (k Kind[P]) entry(ctx context.Context, tx *db.Tx, r row) (entry review.Entry, payload P, err error) {
	entry.Review = r.Review
	if r.Broken {
		return entry, payload, nil
	}
	if err := json.Unmarshal([]byte(r.payload), &payload); err != nil {
		return entry, payload, err
	}
	if k.Lines != nil {
		entry.Lines = k.Lines(payload)
	}
	if k.Party != nil {
		entry.Party, err = k.Party(ctx, tx, payload)
	}
	return entry, payload, err
}
