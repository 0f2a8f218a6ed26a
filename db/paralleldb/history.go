package paralleldb

import (
	"context"
	"encoding/json"
	"time"

	"bursar/db"
	"bursar/domain/moving"
)

// History returns every version of the plan. One whose seal is broken may have left anything to the old system.
func History(ctx context.Context, tx *db.Tx) (moving.History, error) {
	rows, err := db.All[row](ctx, tx, `select version, plan, seal from parallel_plans where institution_id = $1 order by version`, tx.Institution())
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	times, err := db.Values[time.Time](ctx, tx,
		`select at from audit_records where institution_id = $1 and subject = $2 and action = $3 order by id`, tx.Institution(), Subject, Switched)
	if err != nil {
		return nil, err
	}
	var history moving.History
	for _, r := range rows {
		era := moving.Era{Plan: moving.Plan{Old: true}, Since: tx.Now}
		if len(times) > 0 {
			era.Since = times[min(len(history), len(times)-1)]
		}
		if tx.Keys.Check(r.content(tx), r.Seal) {
			if err := json.Unmarshal([]byte(r.Plan), &era.Plan); err != nil {
				return nil, err
			}
		}
		history = append(history, era)
	}
	return history, nil
}
