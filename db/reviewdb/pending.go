package reviewdb

import (
	"context"
	"encoding/json"
	"slices"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/money"
	"bursar/domain/review"
)

// alike is some pending reviews that the same people may decide. Its Review has what they share.
type alike struct {
	review.Review
	late  bool
	count int
	total money.Amount
	// first is the number of one of them.
	first int64
}

// likeness is the SQL for what decides whose turn a pending review is, given that for its wing.
func likeness(tx *db.Tx, where *db.Condition, wing string) string {
	rulesMet := `''`
	for _, rule := range tx.Settings.ApprovalSteps {
		rulesMet += ` || ` + meets(where, rule) + `::int`
	}
	// A null is quicker to group than an empty array.
	return `kind, maker, nullif(shapers, '{}'), nullif(steps, '{}'), pays_out, signatures, case when ` + hasWingStep(tx, where) + ` then ` + wing + ` else '' end, ` + rulesMet
}

type alikeRow struct {
	Kind, Maker                string
	Shapers                    []string
	Steps                      review.Steps
	PaysOut                    bool
	Signatures, Wing, RulesMet string
	Late                       bool
	Count                      int
	Largest, Total             money.Amount
	First                      int64
}

func groupPending(ctx context.Context, tx *db.Tx, where db.Condition, wing string) ([]alikeRow, error) {
	where.Args = slices.Clone(where.Args)
	return db.All[alikeRow](ctx, tx, `
		select `+likeness(tx, &where, wing)+`, made_at < `+where.Arg(tx.Now.Add(-review.LateAfter))+`, count(*), max(abs(amount)), sum(abs(amount))::bigint, min(no)
		from reviews where institution_id = $1 and state = 'pending' and `+where.String()+` group by 1, 2, 3, 4, 5, 6, 7, 8, 9`,
		append([]any{tx.Institution()}, where.Args...)...)
}

// pendingAlike sorts the pending reviews that meet a condition into sets, so that the rules
// of whose turn it is are asked once a set and need no copy in SQL.
func pendingAlike(ctx context.Context, tx *db.Tx, where *db.Condition) ([]alike, error) {
	// Merely planning for the look-up of wings doubles the time, so it waits until a set is seen to need it.
	sets, err := groupPending(ctx, tx, *where, `'needed'`)
	if slices.ContainsFunc(sets, func(set alikeRow) bool { return set.Wing != "" }) {
		sets, err = groupPending(ctx, tx, *where, wingOfSubject)
	}
	if err != nil || len(sets) == 0 {
		return nil, err
	}
	staff, err := Staff(ctx, tx)
	if err != nil {
		return nil, err
	}
	all := make([]alike, len(sets))
	for i, s := range sets {
		shared := review.Review{State: review.Pending, Kind: s.Kind, Amount: s.Largest, Maker: s.Maker, Shapers: s.Shapers, Steps: s.Steps, PaysOut: s.PaysOut}
		shared.Broken = s.Signatures != "" && json.Unmarshal([]byte(s.Signatures), &shared.Signatures) != nil
		all[i] = alike{Review: shared.Plan(tx.Settings.ApprovalSteps, s.Wing, staff), late: s.Late, count: s.Count, total: s.Total, first: s.First}
	}
	return all, nil
}

func (d Desk) awaitsActor(tx *db.Tx, set alike) bool {
	return set.MayDecide(tx.Actor, d.Kind(set.Kind).Permission) == nil
}

// PendingGroups counts the pending reviews that the actor may see.
func (d Desk) PendingGroups(ctx context.Context, tx *db.Tx) (review.Groups, error) {
	sets, err := pendingAlike(ctx, tx, d.visible(tx, Filter{}))
	return d.groups(tx, sets), err
}

func (d Desk) groups(tx *db.Tx, sets []alike) review.Groups {
	return db.Map(sets, func(set alike) review.Group {
		return review.Group{Kind: set.Kind, Own: set.Maker == tx.Actor.Ref, Turn: d.awaitsActor(tx, set), Late: set.late, Count: set.count, Amount: set.total}
	})
}

// keepToTurn narrows a condition to the reviews in which it is the actor's turn.
func (d Desk) keepToTurn(ctx context.Context, tx *db.Tx, where *db.Condition) error {
	sets, err := pendingAlike(ctx, tx, d.visible(tx, Filter{}))
	if err != nil {
		return err
	}
	var others []int64
	for _, set := range sets {
		if !d.awaitsActor(tx, set) {
			others = append(others, set.first)
		}
	}
	if len(others) > 0 {
		key := `row(` + likeness(tx, where, wingOfSubject) + `)::text`
		where.And(key+` not in (select `+key+` from reviews where institution_id = $1 and no = any(?))`, others)
	}
	return nil
}

// Survey is PendingGroups, and counts the pending reviews that the enabled logins cannot take to their end, by the
// permission that they need. An administrator's count includes those that they cannot see, since it takes one to add a reviewer.
func (d Desk) Survey(ctx context.Context, tx *db.Tx) (groups review.Groups, stranded map[access.Permission]int, _ error) {
	sets, err := pendingAlike(ctx, tx, d.visible(tx, Filter{}))
	if err != nil {
		return nil, nil, err
	}
	groups = d.groups(tx, sets)
	if !tx.Actor.May(access.ReadBooks) && !tx.Actor.KeptToWings() {
		if sets, err = pendingAlike(ctx, tx, new(db.Condition)); err != nil {
			return nil, nil, err
		}
	}
	staff, err := Staff(ctx, tx)
	if err != nil {
		return nil, nil, err
	}
	stranded = map[access.Permission]int{}
	for _, set := range sets {
		if needs := d.Kind(set.Kind).Permission; set.Stranded(staff, needs) {
			stranded[needs] += set.count
		}
	}
	return groups, stranded, nil
}
