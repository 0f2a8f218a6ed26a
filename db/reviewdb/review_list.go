package reviewdb

import (
	"context"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/ref"
	"bursar/domain/review"
)

// Filter chooses among reviews. A zero field chooses all.
type Filter struct {
	Kind    string
	Own     bool         // only the actor's requests
	Outcome review.State // of decided ones
}

// visible keeps money matters from someone who may not read the books: they see
// their own requests and the kinds that they decide.
func (d Desk) visible(tx *db.Tx, filter Filter) *db.Condition {
	var where db.Condition
	if !tx.Actor.May(access.ReadBooks) {
		where.And(`kind = any(?) or maker = `+where.Arg(tx.Actor.Ref), d.Decidable(tx.Actor))
	}
	where.AndIf(filter.Kind != "", `kind = ?`, filter.Kind)
	where.AndIf(filter.Own, `maker = ?`, tx.Actor.Ref)
	where.AndIf(filter.Outcome != "", `state = ?`, filter.Outcome)
	return &where
}

// Show returns a review that the actor may see, or db.ErrNotFound.
func (d Desk) Show(ctx context.Context, tx *db.Tx, id ref.ID) (review.Review, error) {
	where := d.visible(tx, Filter{})
	where.And(`id = ?`, id)
	found, err := one(ctx, tx, where.String(), where.Args...)
	return found.Review, err
}

// Inbox returns up to limit pending reviews numbered above after, oldest first.
func (d Desk) Inbox(ctx context.Context, tx *db.Tx, filter Filter, after int64, limit int) ([]review.Review, error) {
	where := d.visible(tx, filter)
	where.And(`state = 'pending' and no > ?`, after)
	return Where(ctx, tx, where.Page("no", limit), where.Args...)
}

// History returns up to limit decided reviews numbered below after, newest first.
func (d Desk) History(ctx context.Context, tx *db.Tx, filter Filter, after int64, limit int) ([]review.Review, error) {
	where := d.visible(tx, filter)
	where.And(`state <> ?`, review.Pending)
	where.AndIf(after != 0, `no < ?`, after)
	return Where(ctx, tx, where.Page("no desc", limit), where.Args...)
}

// PendingGroups counts the pending reviews that the actor may see.
func (d Desk) PendingGroups(ctx context.Context, tx *db.Tx) (review.Groups, error) {
	where := d.visible(tx, Filter{})
	actor, late := where.Arg(tx.Actor.Ref), where.Arg(tx.Now.Add(-review.LateAfter))
	return db.All[review.Group](ctx, tx, `
		select kind, maker = `+actor+`, `+actor+` = any(shapers), made_at < `+late+`, count(*), sum(abs(amount))::bigint
		from reviews where institution_id = $1 and state = 'pending' and `+where.String()+` group by 1, 2, 3, 4 order by 1`,
		append([]any{tx.Institution()}, where.Args...)...)
}
