package server

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"golang.org/x/sys/unix"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/evidencedb"
	"bursar/db/sentlog"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/monitor"
)

const (
	// leastFree is several of PostgreSQL's log segments, without room for which it stops.
	leastFree = 64 << 20
	// failuresInARow keeps one unlucky run from taking a server out of service.
	failuresInARow = 2
)

// Check brings the health and its alerts up to date. Run calls it; no two calls may overlap.
func (h *Health) Check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	ctx, release := h.Pulse.Guard(ctx)
	defer release()

	h.set(monitor.DiskFull, checkRoom(h.DataDir, leastFree))
	h.set(monitor.NoCheckpoints, h.failing(monitor.NoCheckpoints))
	// What cannot be found out stays as it was.
	if err := h.DB.TryRoom(ctx); err == nil || db.IsFull(err) {
		h.set(monitor.DatabaseFull, err)
	}
	late, err := h.lateChecks(ctx)
	if err != nil {
		return err
	}
	unchecked := h.failing(monitor.HistoryUnchecked)
	if len(late) > 0 {
		unchecked = errors.Join(unchecked, fmt.Errorf("no check has finished in time for %v", late))
	}
	h.set(monitor.HistoryUnchecked, unchecked)

	if err := h.alert(ctx); fault.Code(err) != db.ClockLeapt {
		return err
	}
	return nil // the alerts wait for the date, as every write does
}

// checkRoom looks at each folder that a server writes, since any may be a disk of its own.
func checkRoom(dataDir string, least uint64) error {
	for _, name := range []string{"", evidencedb.FolderName, sentlog.FolderName, "postgres"} {
		var disk unix.Statfs_t
		folder := filepath.Join(dataDir, name)
		if unix.Statfs(folder, &disk) != nil {
			continue // it is not made yet, or whoever writes it will say what is wrong
		}
		if free := disk.Bavail * uint64(disk.Bsize); free < least || disk.Files > 0 && disk.Ffree == 0 { //nolint:gosec // a block's size is positive
			return fmt.Errorf("%s has room for %d MB and %d files", folder, free>>20, disk.Ffree)
		}
	}
	return nil
}

// failing returns the error of a loop that has this duty and keeps failing.
func (h *Health) failing(duty monitor.Kind) error {
	for _, loop := range h.Loops() {
		if loop.Trouble == duty && loop.Failures >= failuresInARow {
			return loop.Err
		}
	}
	return nil
}

// lateChecks names the institutions whose history is overdue for a check. It asks the books, since
// another server may have made it.
func (h *Health) lateChecks(ctx context.Context) (late []string, _ error) {
	err := admindb.EachInstitution(ctx, h.DB, func(institution admindb.Institution) error {
		return h.DB.Read(ctx, access.System(institution.ID), func(tx *db.Tx) error {
			last, err := evidencedb.LastSweep(ctx, tx)
			if err != nil {
				return err
			}
			if h.able[institution.ID].IsZero() || tx.Behind || !tx.LeaptFrom.IsZero() {
				h.able[institution.ID] = tx.Now
			}
			if monitor.CheckIsLate(last.At, h.able[institution.ID], tx.Now) {
				late = append(late, institution.Code)
			}
			return nil
		})
	})
	return late, err
}
