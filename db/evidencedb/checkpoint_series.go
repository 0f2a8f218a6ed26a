package evidencedb

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"bursar/domain/evidence"
	"bursar/domain/ledger"
	"bursar/domain/seal"
)

// series is the files that a folder had at one moment, and its record of those that were archived.
type series struct {
	folder   Folder
	numbers  []int
	archived evidence.Archived
	// elsewhere has the archive of each file that is in one.
	elsewhere map[int]Folder
}

func (f Folder) archivedFile() string { return filepath.Join(f.Path, "archived.json") }

// series lists the files, with those in the given archives.
func (f Folder) series(report *Report, archives ...string) (s series, err error) {
	s = series{folder: f, elsewhere: map[int]Folder{}}
	if s.numbers, err = f.numbers(); err != nil {
		return s, err
	}
	here := s.numbers
	for _, path := range archives {
		archive := Folder{Path: path, Key: f.Key}
		numbers, err := archive.numbers()
		if err != nil {
			return s, err
		}
		for _, no := range numbers {
			if _, kept := slices.BinarySearch(here, no); !kept {
				s.elsewhere[no] = archive
			}
		}
	}
	s.numbers = slices.Sorted(slices.Values(slices.AppendSeq(here, maps.Keys(s.elsewhere))))

	// After the listing, since a file is signed for before it goes.
	file, err := os.ReadFile(f.archivedFile())
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err != nil {
		return s, fmt.Errorf("read the record of the archive: %w", err)
	}
	if s.archived, err = evidence.OpenArchived(file, f.Key); err != nil {
		report.add(ledger.Mark{}, "The record of archived checkpoints cannot be trusted: {0}.", err)
	} else if !slices.Contains(s.numbers, s.archived.First) {
		report.add(ledger.Mark{}, "The checkpoint before number {0} is missing or was replaced.", s.archived.First+1)
	}
	if len(archives) > 0 {
		s.archived = evidence.Archived{} // the files themselves must all be there
	}
	return s, nil
}

func (s series) after(no int) []int {
	next, _ := slices.BinarySearch(s.numbers, no+1)
	return s.numbers[next:]
}

func (s series) read(no int) (evidence.Checkpoint, []byte, error) {
	if archive, ok := s.elsewhere[no]; ok {
		return archive.read(no)
	}
	return s.folder.read(no)
}

// fileLink is the last file that was followed. It has no hash if it could not be trusted.
type fileLink struct {
	No   int
	Hash []byte
}

// follow reads the next file, and reports it if it cannot be trusted or does not follow the last.
func (s series) follow(report *Report, last *fileLink, no int) (_ evidence.Checkpoint, sound bool, _ error) {
	read, file, err := s.read(no)
	if errors.Is(err, fs.ErrNotExist) {
		return read, false, fmt.Errorf("checkpoint %d was moved while it was being checked; try again: %w", no, err)
	}
	before := *last
	*last = fileLink{No: no}
	if err != nil {
		report.add(ledger.Mark{}, "Checkpoint {0} cannot be trusted: {1}.", no, err)
		return read, false, nil
	}
	last.Hash = seal.Content(file).Hash()
	// The record of the archive stands for any gap before the first file that stays.
	if no > s.archived.First && no != before.No+1 || no == before.No+1 && before.Hash != nil && !bytes.Equal(read.Previous, before.Hash) {
		report.add(ledger.Mark{}, "The checkpoint before number {0} is missing or was replaced.", no)
	}
	if no == s.archived.First && !bytes.Equal(last.Hash, s.archived.Hash) {
		report.add(ledger.Mark{}, "The checkpoint before number {0} is missing or was replaced.", no+1)
	}
	return read, true, nil
}
