package evidencedb

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/natefinch/atomic"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/evidence"
	"bursar/domain/fault"
)

// filesPerRound is about how many files are moved before the folder is unlocked for a checkpoint.
const filesPerRound = 1000

// ArchiveCheckpoints moves to another folder the files before the last full checkpoint that is older than
// an instant, and counts them. Each is on disk there, and signed for here, before it is removed.
func ArchiveCheckpoints(ctx context.Context, d *db.DB, folder Folder, to string, before time.Time) (moved int, _ error) {
	for {
		count, err := archiveRound(ctx, d, folder, Folder{Path: to, Key: folder.Key}, before)
		if err != nil {
			return moved, err
		}
		if count == 0 {
			return moved, nil
		}
		moved += count
	}
}

func archiveRound(ctx context.Context, d *db.DB, folder, to Folder, before time.Time) (int, error) {
	dir, err := folder.lock()
	if err != nil {
		return 0, err
	}
	defer dir.Close()
	target, err := openArchive(to, dir)
	if err != nil {
		return 0, err
	}
	defer target.Close()

	var report Report
	series, err := folder.series(&report)
	if err != nil {
		return 0, err
	}
	leaving, hash, err := series.oldest(&report, before)
	if err != nil {
		return 0, err
	}
	if len(report.Faults) > 0 {
		return 0, fault.Invalid("checkpoints_damaged", "{0} Put the file back from a copy, and archive again.", report.Faults[0].Message)
	}
	if len(leaving) == 0 {
		return 0, nil
	}
	for _, old := range leaving {
		if err := folder.copyTo(to, target, old.No); err != nil {
			return 0, err
		}
	}
	if first := leaving[len(leaving)-1].No + 1; first > series.archived.First {
		archived, err := db.Read(ctx, d, access.System(0), func(tx *db.Tx) (evidence.Archived, error) {
			return summarise(ctx, tx, series.archived, leaving)
		})
		if err != nil {
			return 0, err
		}
		archived.First, archived.Hash, archived.At = first, hash, d.Clock().UTC()
		file, err := archived.Sign(d.Keys.SigningKey())
		if err != nil {
			return 0, err
		}
		if err := errors.Join(atomic.WriteFile(folder.archivedFile(), bytes.NewReader(file)), os.Chmod(folder.archivedFile(), 0o444), dir.Sync()); err != nil {
			return 0, fmt.Errorf("write the record of the archive: %w", err)
		}
	}
	for _, old := range leaving {
		if err := os.Remove(folder.file(old.No)); err != nil {
			return 0, fmt.Errorf("remove an archived checkpoint: %w", err)
		}
	}
	return len(leaving), dir.Sync()
}

func openArchive(to Folder, source *os.File) (*os.File, error) {
	if err := os.MkdirAll(to.Path, 0o750); err != nil {
		return nil, fmt.Errorf("make the archive: %w", err)
	}
	there, thereErr := os.Stat(to.Path)
	here, hereErr := source.Stat()
	if err := errors.Join(thereErr, hereErr); err != nil {
		return nil, err
	}
	if os.SameFile(here, there) {
		return nil, fault.Invalid("same_folder", "{0} is the folder of checkpoints itself. Name another.", to.Path)
	}
	return os.Open(to.Path)
}

// oldest returns a round's checkpoints without their marks, and the hash of the full one that follows them.
func (s series) oldest(report *Report, before time.Time) (leaving []evidence.Checkpoint, hash []byte, _ error) {
	var (
		seen []evidence.Checkpoint
		last fileLink
	)
	for _, no := range s.numbers {
		read, sound, err := s.follow(report, &last, no)
		if err != nil || !sound {
			return nil, nil, err
		}
		// What an interrupted run signed for goes whatever its age.
		if no > s.archived.First && !read.At.Before(before) {
			break
		}
		if read.Full && no >= s.archived.First {
			leaving, hash = seen, last.Hash
			if len(leaving) >= filesPerRound {
				break
			}
		}
		read.Accounts = nil
		seen = append(seen, read)
	}
	return leaving, hash, nil
}

func (f Folder) copyTo(to Folder, target *os.File, no int) error {
	file, err := os.ReadFile(f.file(no))
	if err != nil {
		return fmt.Errorf("read a checkpoint to archive: %w", err)
	}
	there, err := os.ReadFile(to.file(no))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return to.add(target, no, file)
	case err == nil && !bytes.Equal(there, file):
		return fault.Invalid("other_series", "{0} is there already, and is another checkpoint. Give each series an archive of its own.", to.file(no))
	}
	return errors.Join(err, target.Sync())
}

// summarise adds checkpoints to the record of the archive. A stretch of the trail is joined to
// the one before only if the database still bears it out, so archiving hides no damage.
func summarise(ctx context.Context, tx *db.Tx, archived evidence.Archived, leaving []evidence.Checkpoint) (evidence.Archived, error) {
	for _, old := range leaving {
		if old.No < archived.First {
			continue
		}
		if old.Fresh && old.No > 1 {
			archived.Afresh, archived.Trail = append(archived.Afresh, old.No), nil
		}
		whole, err := hasStretch(ctx, tx, old.Audit)
		if err != nil {
			return archived, err
		}
		if !whole || !archived.CanJoin(old.Audit) {
			archived.Trail = append(archived.Trail, old.Audit)
			continue
		}
		last := len(archived.Trail) - 1
		if archived.Trail[last], err = chainTrail(ctx, tx, archived.Trail[last], old.Audit.Through); err != nil {
			return archived, err
		}
	}
	return archived, nil
}
