// Package sentlog keeps, outside the database, a record of all that a data directory's servers have sent.
// A database that has counted fewer sends than the record is not the newest.
package sentlog

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"bursar/domain/access"
	"bursar/domain/money"
)

// Kind is the way in which something left.
type Kind string

// The kinds, with what an Entry's ID is for each.
const (
	ToFarm      Kind = "farm"     // a payout
	IntoFile    Kind = "export"   // a payout
	Downloaded  Kind = "download" // a payout file
	BillMessage Kind = "bill"     // a trade
)

// Entry is one thing that left. Those of one transaction share a number.
type Entry struct {
	Witness     string               `json:"witness"`
	No          int64                `json:"no"`
	Institution access.InstitutionID `json:"institution"`
	At          time.Time            `json:"at"`
	Kind        Kind                 `json:"kind"`
	ID          string               `json:"id"`
	Amount      money.Amount         `json:"amount"`
}

// FolderName is the record's folder in the data directory.
const FolderName = "sent"

// Log is the record of one data directory.
type Log struct{ folder string }

// In returns the record of a data directory. Nothing is made until it is written.
func In(dataDir string) *Log { return &Log{folder: filepath.Join(dataDir, FolderName)} }

func (l *Log) file() string { return filepath.Join(l.folder, "log.jsonl") }

// Witness names this very directory. A copy has another name, since it cannot know what the
// original has sent since.
func (l *Log) Witness() (string, error) {
	link := filepath.Join(l.folder, "witness")
	if err := os.MkdirAll(l.folder, 0o750); err != nil {
		return "", err
	}
	// A link is made whole or not at all, whoever else is making it.
	if err := os.Symlink(rand.Text(), link); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	var stat unix.Stat_t
	random, err := os.Readlink(link)
	if err := errors.Join(err, unix.Lstat(link, &stat)); err != nil {
		return "", err
	}
	name := sha256.Sum256(fmt.Append(nil, random, stat.Ino, stat.Ctim))
	return fmt.Sprintf("%x", name[:8]), nil
}

// Append calls commit, and then durably adds the entries that it returns. Processes take turns
// at both, so the last entry is the last that was committed.
func (l *Log) Append(commit func(witness string) ([]Entry, error)) error {
	witness, err := l.Witness()
	if err != nil {
		return err
	}
	file, err := os.OpenFile(l.file(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o640)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := unix.Flock(int(file.Fd()), unix.LOCK_EX); err != nil {
		return err
	}
	// The empty line ends any that a crash left torn, and finds a full disk before the commit.
	if _, err := file.WriteString("\n"); err != nil {
		return err
	}
	entries, err := commit(witness)
	if err != nil {
		return err
	}
	var lines bytes.Buffer
	for _, entry := range entries {
		if err := json.NewEncoder(&lines).Encode(entry); err != nil {
			return err
		}
	}
	folder, err := os.Open(l.folder)
	if err != nil {
		return err
	}
	_, err = lines.WriteTo(file)
	return errors.Join(err, file.Sync(), folder.Sync(), folder.Close())
}

// tailBytes has room for the last entry behind the empty lines of thousands of failed commits.
const tailBytes = 16 << 10

// Last returns the newest entry, or the zero one.
func (l *Log) Last() (last Entry, _ error) {
	err := l.read(tailBytes, func(entry Entry) { last = entry })
	return last, err
}

// After returns the entries beyond the count of sends that is given for their witness.
func (l *Log) After(sends map[string]int64) (later []Entry, _ error) {
	err := l.read(0, func(entry Entry) {
		if entry.No > sends[entry.Witness] {
			later = append(later, entry)
		}
	})
	return later, err
}

// read visits the entries in the last so many bytes, or for zero all. Nothing left on a torn line, so it is passed over.
func (l *Log) read(tail int64, visit func(Entry)) error {
	file, err := os.Open(l.file())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	var from int64
	if tail > 0 {
		from = max(info.Size()-tail, 0)
	}
	lines := bufio.NewScanner(io.NewSectionReader(file, from, info.Size()-from))
	for lines.Scan() {
		var entry Entry
		if json.Unmarshal(lines.Bytes(), &entry) == nil {
			visit(entry)
		}
	}
	return lines.Err()
}
