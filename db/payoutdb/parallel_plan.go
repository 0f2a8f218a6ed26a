package payoutdb

import (
	"context"
	"encoding/json"
	"fmt"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/seal"
	"bursar/domain/site"
)

// ErrPlanBroken refuses a payout while nobody knows which system is to pay it.
var ErrPlanBroken = fault.Invalid(seal.CodeBroken,
	"The record of the parallel run was changed outside Bursar. No payout can be entered until the whole institution is switched again.")

// ParallelSubject is where the audit trail has a record of each version of the plan.
const ParallelSubject db.Subject = "moving:in"

// SwitchedAction is the action of those records.
const SwitchedAction = "wing.switched"

type planRow struct {
	Version int
	Plan    string
	Seal    []byte
}

func (r planRow) content(tx *db.Tx) seal.Content {
	return seal.Of("parallel/1").Int(int64(tx.Institution())).Int(int64(r.Version)).Text(r.Plan)
}

// ParallelPlan returns the plan in force.
func ParallelPlan(ctx context.Context, tx *db.Tx) (site.ParallelPlan, error) {
	// A version that was removed has no seal, and so is broken too.
	rows, err := db.All[planRow](ctx, tx, `
		select version, plan, seal from parallel_plans where institution_id = $1
		union all
		select count(*)::integer, '', null from audit_records where institution_id = $1 and subject = $2 and action = $3 having count(*) > 0
		order by 1 desc, 3 nulls last limit 1`, tx.Institution(), ParallelSubject, SwitchedAction)
	if err != nil || len(rows) == 0 {
		return site.ParallelPlan{}, err
	}
	latest := rows[0]
	plan := site.ParallelPlan{Version: latest.Version, Broken: latest.Seal == nil || !tx.Keys.Check(latest.content(tx), latest.Seal)}
	if plan.Broken {
		return plan, nil
	}
	if err := json.Unmarshal([]byte(latest.Plan), &plan); err != nil {
		return site.ParallelPlan{}, fmt.Errorf("read version %d of the parallel plan: %w", latest.Version, err)
	}
	return plan, nil
}

// Parallel reports whether the old system pays for the wing.
func Parallel(ctx context.Context, tx *db.Tx, wing string) (bool, error) {
	plan, err := ParallelPlan(ctx, tx)
	if err != nil {
		return false, err
	}
	if plan.Broken {
		return false, ErrPlanBroken
	}
	return plan.Parallel(wing), nil
}

// SaveParallelPlan puts the next version in force. The caller holds the day alone, so that no
// payout is being entered under the last one.
func SaveParallelPlan(ctx context.Context, tx *db.Tx, plan site.ParallelPlan) error {
	encoded, err := json.Marshal(plan)
	if err != nil {
		return err
	}
	next := planRow{Version: plan.Version, Plan: string(encoded)}
	_, err = tx.Exec(ctx, `insert into parallel_plans values ($1, $2, $3, $4)`, tx.Institution(), next.Version, next.Plan, tx.Keys.Seal(next.content(tx)))
	return err
}
