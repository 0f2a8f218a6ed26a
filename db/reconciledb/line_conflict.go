package reconciledb

import (
	"context"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/statementdb"
	"bursar/domain/discrepancy"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// reportConflicts opens a discrepancy for each known line that a file or a pull contradicts or leaves out.
func reportConflicts(ctx context.Context, tx *db.Tx, file int64, source phrase.Message, conflicts []statement.Conflict) ([]discrepancy.Finding, error) {
	if err := closeOmissions(ctx, tx); err != nil || len(conflicts) == 0 {
		return nil, err
	}
	var omitted []int64
	for _, conflict := range conflicts {
		if conflict.Later == nil {
			omitted = append(omitted, conflict.Line.ID)
		}
	}
	if err := statementdb.NoteOmitted(ctx, tx, file, omitted); err != nil {
		return nil, err
	}
	findings := db.Map(conflicts, func(conflict statement.Conflict) discrepancy.Finding { return conflict.Finding(source) })
	return findings, discrepancydb.Open(ctx, tx, findings...)
}

func closeOmissions(ctx context.Context, tx *db.Tx) error {
	shown, err := statementdb.ClearOmitted(ctx, tx)
	if err != nil {
		return err
	}
	return discrepancydb.Close(ctx, tx, phrase.Say("A later statement shows the line."), db.Map(shown, statement.OmissionKey)...)
}
