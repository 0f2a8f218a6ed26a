// Package paralleldb keeps which wings the old system still runs. It stands apart
// from movingdb, since every payout asks it.
package paralleldb

import (
	"context"
	"encoding/json"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/moving"
	"bursar/domain/seal"
)

// ErrBroken refuses a payout while nobody knows which system is to pay it.
var ErrBroken = fault.Invalid("broken_seal",
	"The record of the parallel run was changed outside Bursar. No payout can be entered until the whole institution is switched again.")

type row struct {
	Version int
	Plan    string
	Seal    []byte
}

func (r row) content(tx *db.Tx) seal.Content {
	return seal.Of("parallel/1").Int(int64(tx.Institution())).Int(int64(r.Version)).Text(r.Plan)
}

// Plan returns the plan in force.
func Plan(ctx context.Context, tx *db.Tx) (moving.Plan, error) {
	rows, err := db.All[row](ctx, tx, `select version, plan, seal from parallel_plans where institution_id = $1 order by version desc limit 1`, tx.Institution())
	if err != nil || len(rows) == 0 {
		return moving.Plan{}, err
	}
	plan := moving.Plan{Version: rows[0].Version, Broken: !tx.Keys.Check(rows[0].content(tx), rows[0].Seal)}
	if !plan.Broken {
		err = json.Unmarshal([]byte(rows[0].Plan), &plan)
	}
	return plan, err
}

// Parallel reports whether the old system pays for the wing.
func Parallel(ctx context.Context, tx *db.Tx, wing string) (bool, error) {
	plan, err := Plan(ctx, tx)
	if plan.Broken {
		return false, ErrBroken
	}
	return plan.Parallel(wing), err
}

// Save puts the next version in force. The caller holds the day alone, so that no
// payout is being entered under the last one.
func Save(ctx context.Context, tx *db.Tx, plan moving.Plan) error {
	encoded, err := json.Marshal(plan)
	if err != nil {
		return err
	}
	next := row{Version: plan.Version, Plan: string(encoded)}
	_, err = tx.Exec(ctx, `insert into parallel_plans values ($1, $2, $3, $4)`, tx.Institution(), next.Version, next.Plan, tx.Keys.Seal(next.content(tx)))
	return err
}
