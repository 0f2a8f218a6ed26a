package evidencedb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/evidence"
	"bursar/domain/ledger"
	"bursar/domain/monitor"
)

const (
	// SliceRows is about how many rows a slice of a sweep reads.
	SliceRows = 50_000
	// rowsPerFile is the cost of reading a checkpoint, in rows.
	rowsPerFile = 100
)

// Sweep verifies all of history, which TakeCheckpoint does not look at again, and stops what it finds
// changed. It goes on with the sweep that is under way, or begins one. After each slice of so many rows it
// stores its position, and asks whether to check another. The audit trail keeps the result.
func Sweep(ctx context.Context, d *db.DB, folder Folder, rows int64, another func() bool) error {
	s, err := resume(ctx, d, folder, rows)
	if err != nil {
		return err
	}
	return s.run(ctx, another)
}

// SweepIfDue is Sweep, if one is under way or due.
func SweepIfDue(ctx context.Context, d *db.DB, folder Folder, rows int64, another func() bool) error {
	due, err := isDue(ctx, d, folder)
	if err != nil || !due {
		return err
	}
	return Sweep(ctx, d, folder, rows, another)
}

func isDue(ctx context.Context, d *db.DB, folder Folder) (bool, error) {
	at, err := folder.position(d.Keys)
	if err != nil {
		return false, err
	}
	if monitor.CheckIsDue(at.Finished, d.Clock()) {
		return true, nil
	}
	// These may not be the books that were swept: they were restored, or have a new institution.
	due := false
	err = admindb.EachInstitution(ctx, d, func(institution admindb.Institution) error {
		return d.Read(ctx, access.System(institution.ID), func(tx *db.Tx) error {
			last, err := LastSweep(ctx, tx)
			if err != nil {
				return err
			}
			due = due || !tx.Behind && last.At.Before(at.Finished)
			return nil
		})
	})
	return due, err
}

type sweep struct {
	d            *db.DB
	folder       Folder
	rows         int64
	at           position
	institutions []access.InstitutionID
	// signed is empty if the books are behind: a restore differs everywhere, and has its own way back.
	signed evidence.CheckpointState
	behind bool
}

func resume(ctx context.Context, d *db.DB, folder Folder, rows int64) (s *sweep, err error) {
	s = &sweep{d: d, folder: folder, rows: rows}
	if s.at, err = folder.position(d.Keys); err != nil {
		return nil, err
	}
	institutions, err := admindb.Institutions(ctx, d)
	if err != nil {
		return nil, err
	}
	s.institutions = db.Map(institutions, func(one admindb.Institution) access.InstitutionID { return one.ID })
	slices.Sort(s.institutions)
	if state, err := folder.State(); err == nil { // the first stage reports a file that is damaged
		s.signed = state
	}
	s.behind, err = db.Read(ctx, d, access.System(0), func(tx *db.Tx) (bool, error) { return isBehind(ctx, tx, s.signed.Last.Audit) })
	if err != nil {
		return nil, err
	}
	if s.behind {
		s.signed = evidence.CheckpointState{}
	}
	return s, nil
}

func (s *sweep) run(ctx context.Context, another func() bool) error {
	stages := stages()
	next := slices.IndexFunc(stages, func(one stage) bool { return one.name == s.at.Stage })
	// After a restore, the position is about other books.
	if next < 0 || s.at.Behind != s.behind || s.folder.freshAfter(s.at.Signed, s.signed.Last.No) {
		next, s.at = 0, position{Stage: stages[0].name, Behind: s.behind, Tallies: map[access.InstitutionID]tally{}}
	}
	s.at.Signed = s.signed.Last.No
	for len(s.institutions) > 0 {
		done, err := s.step(ctx, stages[next])
		if err != nil {
			return fmt.Errorf("check %s: %w", stages[next].name, err)
		}
		if done {
			next++
			if next == len(stages) {
				return s.finish(ctx)
			}
			s.at.Stage, s.at.Institution = stages[next].name, 0
		}
		if err := s.folder.savePosition(s.d.Keys, s.at); err != nil || !another() {
			return err
		}
	}
	return nil
}

// step checks one slice and acts on what it finds, which is safe to repeat.
func (s *sweep) step(ctx context.Context, current stage) (done bool, _ error) {
	actor, concerned := access.System(0), s.institutions
	if !current.shared {
		next, _ := slices.BinarySearch(s.institutions, s.at.Institution+1)
		if next == len(s.institutions) {
			return true, nil
		}
		actor, concerned = access.System(s.institutions[next]), s.institutions[next:next+1]
	}
	found, err := db.Read(ctx, s.d, actor, func(tx *db.Tx) (slice, error) { return current.read(s, ctx, tx) })
	if err != nil {
		return false, err
	}
	for _, institution := range concerned {
		if err := s.act(ctx, access.System(institution), found); err != nil {
			return false, err
		}
	}
	if found.more {
		return false, nil
	}
	s.at.Cursor, s.at.Institution = cursor{}, actor.Institution
	return concerned[len(concerned)-1] == s.institutions[len(s.institutions)-1], nil
}

func (s *sweep) act(ctx context.Context, system access.Actor, found slice) error {
	sum := s.at.Tallies[system.Institution]
	sum.Accounts, sum.Transactions, sum.Entries = sum.Accounts+found.Accounts, sum.Transactions+found.Transactions, sum.Entries+found.Entries
	if len(found.Faults) > 0 {
		ours, err := db.Read(ctx, s.d, system, func(tx *db.Tx) ([]ledgerdb.Fault, error) { return withoutOthers(ctx, tx, found.Faults) })
		if err = errors.Join(err, discrepancydb.Quarantine(ctx, s.d, system, ours)); err != nil {
			return err
		}
		sum.Faults += len(ours)
	}
	for _, change := range found.payouts {
		if !change.Harmless {
			sum.Faults++
		}
	}
	s.at.Tallies[system.Institution] = sum
	if len(found.payouts) == 0 {
		return nil
	}
	return s.d.Write(ctx, system, func(tx *db.Tx) error { return payoutdb.ReportChanges(ctx, tx, found.payouts) })
}

func (s *sweep) finish(ctx context.Context) error {
	finished := position{Finished: s.d.Clock().Truncate(time.Microsecond)}
	for _, institution := range s.institutions {
		if s.behind {
			break
		}
		if err := noteSweep(ctx, s.d, access.System(institution), s.at.Tallies[institution]); err != nil {
			return err
		}
	}
	return s.folder.savePosition(s.d.Keys, finished)
}

// withoutOthers leaves out the faults in other institutions' accounts. Those of the
// checkpoints themselves, or of an account that is gone, concern every institution.
func withoutOthers(ctx context.Context, tx *db.Tx, faults []ledgerdb.Fault) ([]ledgerdb.Fault, error) {
	ids := db.Map(faults, func(fault ledgerdb.Fault) int64 { return int64(fault.AccountID) })
	others, err := db.Values[ledger.AccountID](ctx, tx, `select id from accounts where institution_id <> $1 and id = any($2)`, tx.Institution(), ids)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(faults), func(fault ledgerdb.Fault) bool { return slices.Contains(others, fault.AccountID) }), nil
}
