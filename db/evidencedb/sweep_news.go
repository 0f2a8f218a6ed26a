package evidencedb

import (
	"context"
	"math"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
)

// checkNews checks every account's head, and what was written since the last sweep began.
// Its tallies include the faults in this sweep's share of the round.
func (s *sweep) checkNews(ctx context.Context) (map[access.InstitutionID]tally, error) {
	// If that file is damaged or archived, there are no marks, and each chain is followed from its first entry.
	earlier, _ := s.folder.stateAt(s.at.Seen.Checkpoint)
	trail, err := db.Read(ctx, s.d, access.System(0), func(tx *db.Tx) ([]ledgerdb.Fault, error) { return s.newTrail(ctx, tx) })
	if err != nil {
		return nil, err
	}
	tallies := map[access.InstitutionID]tally{}
	for _, institution := range s.institutions {
		system := access.System(institution)
		found, err := db.Read(ctx, s.d, system, func(tx *db.Tx) (slice, error) { return s.newBooks(ctx, tx, earlier.Marks) })
		if err != nil {
			return nil, err
		}
		found.Faults = append(found.Faults, trail...)
		faults, err := s.act(ctx, system, found)
		if err != nil {
			return nil, err
		}
		tallies[institution] = tally{Faults: s.at.Today.Faults[institution]}.plus(found.Report, faults)
	}
	return tallies, nil
}

// newTrail follows the new checkpoints, and holds the audit trail against them.
func (s *sweep) newTrail(ctx context.Context, tx *db.Tx) ([]ledgerdb.Fault, error) {
	var report Report
	series, err := s.folder.series(&report)
	if err != nil {
		return nil, err
	}
	last := fileLink{No: s.at.Seen.Checkpoint}
	for _, no := range series.after(last.No) {
		read, sound, err := series.follow(&report, &last, no)
		// A file from after the snapshot would seem to sign records that are missing.
		if err == nil && sound && no <= s.signed.Last.No {
			err = compareTrail(ctx, tx, &report, no, read.Audit)
		}
		if err != nil {
			return nil, err
		}
	}
	return report.Faults, nil
}

func (s *sweep) newBooks(ctx context.Context, tx *db.Tx, earlier map[ledger.AccountID]ledger.Mark) (slice, error) {
	// The accounting day may not have turned yet at that hour.
	found, err := checkDays(ctx, tx, ledgerdb.Range{From: calendar.Of(s.at.Seen.At, tx.Zone) - 1})
	if err != nil {
		return found, err
	}
	heads, err := ledgerdb.VerifyHeads(ctx, tx, earlier)
	if err != nil {
		return found, err
	}
	lines, _, err := statementdb.VerifyLines(ctx, tx, s.at.Seen.Line, math.MaxInt64)
	found.Accounts, found.Entries, found.Faults = heads.Accounts, heads.Entries, slices.Concat(found.Faults, heads.Faults, lines)
	return found, err
}
