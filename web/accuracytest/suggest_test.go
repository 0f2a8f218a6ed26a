package accuracytest

import (
	"context"

	"bursar/db"
	"bursar/db/depositdb"
	"bursar/db/discrepancydb"
	"bursar/domain/statement"
)

// firstCandidates returns the key of what Bursar offers first for each waiting line.
func firstCandidates(ctx context.Context, tx *db.Tx, lines []statement.Stored) (map[int64]string, error) {
	first, credit := map[int64]string{}, map[int64]bool{}
	for _, line := range lines {
		credit[line.ID] = line.Amount > 0
	}
	open, err := discrepancydb.Where(ctx, tx, `d.closed_at is null and d.line_id is not null`)
	if err != nil {
		return nil, err
	}
	memo := map[string]string{}
	for _, d := range open {
		if len(d.Candidates) == 0 {
			continue
		}
		kind, ok := memo[d.Candidates[0]]
		if !ok {
			kind, err = db.Value[string](ctx, tx, `select coalesce((select kind || ':' || replace((case kind when 'cash' then batch_id else id end)::text, '-', '') from transactions where kind in ('cash','payout') and replace(id::text, '-', '') = $1), (select 'receipt:' || $1 from receipts where replace(id::text, '-', '') = $1), 'file:' || $1)`, d.Candidates[0])
			if err != nil {
				return nil, err
			}
			memo[d.Candidates[0]] = kind
		}
		if kind[:4] == "payo" && credit[d.Line] {
			kind = "return" + kind[6:]
		}
		first[d.Line] = kind
	}
	credits, err := depositdb.CreditsWhere(ctx, tx, `true`)
	if err != nil {
		return nil, err
	}
	suggestions, err := depositdb.Suggest(ctx, tx, credits)
	for i, ranked := range suggestions {
		if len(ranked) > 0 {
			first[credits[i].Line.ID] = "prisoner:" + ranked[0].Account.Number
		}
	}
	return first, err
}
