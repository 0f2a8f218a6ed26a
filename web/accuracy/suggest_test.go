package accuracy

import (
	"context"

	"bursar/db"
	"bursar/db/reconciledb"
	"bursar/domain/statement"
)

// firstCandidates returns the key of what Bursar offers first for each waiting line.
func firstCandidates(ctx context.Context, tx *db.Tx, lines []statement.Stored) (map[int64]string, error) {
	ranked, err := reconciledb.Suggest(ctx, tx, lines)
	if err != nil {
		return nil, err
	}
	first := map[int64]string{}
	for line, candidates := range ranked {
		if len(candidates) > 0 {
			first[line] = candidates[0].Key
		}
	}
	return first, nil
}
