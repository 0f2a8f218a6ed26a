package payoutdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// VerifyFiles is the db.Check of the payout files' seals.
func VerifyFiles(ctx context.Context, tx *db.Tx) (faults []phrase.Message, _ error) {
	ids, err := db.Values[ref.ID](ctx, tx, `select id from payout_files where institution_id = $1 order by no`, tx.Institution())
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		file, err := GetFile(ctx, tx, id)
		if err != nil {
			return nil, err
		}
		// A changed payout is reported as such.
		if file.Broken && !slices.ContainsFunc(file.Lines, func(line payout.FileLine) bool { return line.Tampered }) {
			faults = append(faults, db.Tampered(phrase.Say("Payout file {0}", file.No)).Message)
		}
	}
	return faults, nil
}
