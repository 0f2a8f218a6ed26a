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
	// dailySlices is how many of them a sweep reads of history, for each institution.
	dailySlices = 20
	// LongestRound is the most sweeps that a round takes. The last reads all that is left, so
	// that nobody can put off the end by adding rows.
	LongestRound = 90

	// What it costs, in rows, to read a checkpoint, and to hold a transaction against its entries.
	rowsPerFile        = 100
	rowsPerTransaction = 5
)

// Sweep is the daily check of what TakeCheckpoint does not look at again, and stops what it finds changed.
// It reads a fixed share of a round through all of history, and then every account's head and what is new
// since the last sweep. If it cannot tell what that one saw, it makes a whole round.
//
// It goes on with the sweep that is under way, or begins one. After each slice of so many rows it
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
	if len(s.institutions) == 0 {
		return nil
	}
	stages := stages()
	next, err := s.begin(ctx, stages)
	if err != nil {
		return err
	}
	for s.hasShareLeft() {
		done, err := s.step(ctx, stages[next])
		if err != nil {
			return fmt.Errorf("check %s: %w", stages[next].name, err)
		}
		if done {
			next++
			if next == len(stages) {
				return s.finish(ctx, true)
			}
			s.at.Round.Stage, s.at.Round.Institution = stages[next].name, 0
		}
		if err := s.folder.savePosition(s.d.Keys, s.at); err != nil || !another() {
			return err
		}
	}
	return s.finish(ctx, false)
}

// begin starts a round and a sweep, unless they are under way, and returns the stage that is next.
func (s *sweep) begin(ctx context.Context, stages []stage) (next int, err error) {
	// After a restore, the position is about other books.
	if s.at.Behind != s.behind || s.folder.freshAfter(s.at.Signed, s.signed.Last.No) {
		s.at = position{Behind: s.behind}
	}
	s.at.Finished, s.at.Signed = time.Time{}, s.signed.Last.No
	if next = slices.IndexFunc(stages, func(one stage) bool { return one.name == s.at.Round.Stage }); next < 0 {
		next, s.at.Round = 0, round{Stage: stages[0].name, Tallies: map[access.InstitutionID]tally{}}
	}
	if s.at.Today.Began.At.IsZero() {
		s.at.Today = share{Began: extent{At: s.d.Clock(), Checkpoint: s.signed.Last.No}, Faults: map[access.InstitutionID]int{}}
		s.at.Today.Began.Line, err = db.Read(ctx, s.d, access.System(0), func(tx *db.Tx) (int64, error) {
			return db.Value[int64](ctx, tx, `select coalesce(max(id), 0) from statement_lines`)
		})
	}
	return next, err
}

func (s *sweep) hasShareLeft() bool {
	return s.at.Seen.Checkpoint == 0 || s.at.Round.Sweeps+1 >= LongestRound || s.at.Today.Rows < s.rows*dailySlices*int64(len(s.institutions))
}

// step checks one slice and acts on what it finds, which is safe to repeat.
func (s *sweep) step(ctx context.Context, current stage) (done bool, _ error) {
	at, actor, concerned := &s.at.Round, access.System(0), s.institutions
	if !current.shared {
		next, _ := slices.BinarySearch(s.institutions, at.Institution+1)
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
		faults, err := s.act(ctx, access.System(institution), found)
		if err != nil {
			return false, err
		}
		at.Tallies[institution] = at.Tallies[institution].plus(found.Report, faults)
		s.at.Today.Faults[institution] += faults
	}
	s.at.Today.Rows += found.rows
	if found.more {
		return false, nil
	}
	at.Cursor, at.Institution = cursor{}, actor.Institution
	return concerned[len(concerned)-1] == s.institutions[len(s.institutions)-1], nil
}

// act stops what was found changed, and counts the faults that concern the institution.
func (s *sweep) act(ctx context.Context, system access.Actor, found slice) (faults int, _ error) {
	if len(found.Faults) > 0 {
		ours, err := db.Read(ctx, s.d, system, func(tx *db.Tx) ([]ledgerdb.Fault, error) { return withoutOthers(ctx, tx, found.Faults) })
		if err = errors.Join(err, discrepancydb.Quarantine(ctx, s.d, system, ours)); err != nil {
			return 0, err
		}
		faults = len(ours)
	}
	for _, change := range found.payouts {
		if !change.Harmless {
			faults++
		}
	}
	if len(found.payouts) == 0 {
		return faults, nil
	}
	return faults, s.d.Write(ctx, system, func(tx *db.Tx) error { return payoutdb.ReportChanges(ctx, tx, found.payouts) })
}

// finish ends the sweep, and perhaps the round with it.
func (s *sweep) finish(ctx context.Context, roundEnded bool) error {
	s.at.Round.Sweeps++
	var news map[access.InstitutionID]tally
	// A round that one sweep made has seen what is new too.
	if !roundEnded || s.at.Round.Sweeps > 1 {
		var err error
		if news, err = s.checkNews(ctx); err != nil {
			return fmt.Errorf("check what is new: %w", err)
		}
	}
	finished := position{Finished: s.d.Clock().Truncate(time.Microsecond), Seen: s.at.Today.Began, Behind: s.behind, Signed: s.at.Signed}
	if !roundEnded {
		finished.Round = s.at.Round
	}
	for _, institution := range s.institutions {
		if s.behind {
			break
		}
		err := s.d.Write(ctx, access.System(institution), func(tx *db.Tx) error {
			if roundEnded {
				noteRound(tx, s.at.Round.Tallies[institution], s.at.Round.Sweeps)
			}
			if news != nil {
				noteShare(tx, news[institution], s.at.Round.Sweeps)
			}
			return nil
		})
		if err != nil {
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
