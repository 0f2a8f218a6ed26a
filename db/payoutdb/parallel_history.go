package payoutdb

import (
	"context"
	"encoding/json"
	"time"

	"bursar/db"
	"bursar/domain/site"
)

// planHistory returns every version of the plan. One whose seal is broken may have left anything to the old system.
func planHistory(ctx context.Context, tx *db.Tx) (site.PlanHistory, error) {
	rows, err := db.All[planRow](ctx, tx, `select version, plan, seal from parallel_plans where institution_id = $1 order by version`, tx.Institution())
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	times, err := db.Values[time.Time](ctx, tx,
		`select at from audit_records where institution_id = $1 and subject = $2 and action = $3 order by id`, tx.Institution(), ParallelSubject, SwitchedAction)
	if err != nil {
		return nil, err
	}
	var history site.PlanHistory
	for _, r := range rows {
		era := site.Era{ParallelPlan: site.ParallelPlan{Old: true}, Since: tx.Now}
		if len(times) > 0 {
			era.Since = times[min(len(history), len(times)-1)]
		}
		if tx.Keys.Check(r.content(tx), r.Seal) {
			if err := json.Unmarshal([]byte(r.Plan), &era.ParallelPlan); err != nil {
				return nil, err
			}
		}
		history = append(history, era)
	}
	return history, nil
}
