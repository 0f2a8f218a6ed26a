package evidencedb

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"bursar/db"
	"bursar/domain/evidence"
	"bursar/domain/seal"
)

// Folder holds one series of checkpoint files, none of which is ever rewritten.
type Folder struct {
	Path string
	Key  ed25519.PublicKey
}

// FolderIn returns the checkpoints of a data directory.
func FolderIn(dataDir string, keys *seal.Keyring) Folder {
	public, _ := keys.SigningKey().Public().(ed25519.PublicKey)
	return Folder{Path: filepath.Join(dataDir, FolderName), Key: public}
}

// FolderName is the folder's name in the data directory.
const FolderName = "checkpoints"

func (f Folder) file(no int) string { return filepath.Join(f.Path, fmt.Sprintf("%09d.json", no)) }

// numbers lists the files, in order.
func (f Folder) numbers() ([]int, error) {
	entries, err := os.ReadDir(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("list the checkpoints: %w", err)
	}
	var numbers []int
	for _, entry := range entries {
		if no, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".json")); err == nil && filepath.Base(f.file(no)) == entry.Name() {
			numbers = append(numbers, no)
		}
	}
	return numbers, nil
}

func (f Folder) read(no int) (evidence.Checkpoint, []byte, error) {
	file, err := os.ReadFile(f.file(no))
	if err != nil {
		return evidence.Checkpoint{}, nil, err
	}
	read, err := evidence.OpenCheckpoint(file, f.Key)
	if err == nil && read.No != no {
		err = fmt.Errorf("it calls itself number %d", read.No)
	}
	if err != nil {
		return read, nil, fmt.Errorf("%s: %w", f.file(no), err)
	}
	return read, file, nil
}

// Latest returns the name and content of the newest file, if its signature fits. With none, it is db.ErrNotFound.
func (f Folder) Latest() (name string, file []byte, err error) {
	numbers, err := f.numbers()
	if err != nil {
		return "", nil, err
	}
	if len(numbers) == 0 {
		return "", nil, db.ErrNotFound
	}
	no := numbers[len(numbers)-1]
	_, file, err = f.read(no)
	if err != nil {
		return "", nil, err
	}
	return filepath.Base(f.file(no)), file, nil
}

// State reads back to the last full checkpoint.
func (f Folder) State() (state evidence.CheckpointState, err error) {
	numbers, err := f.numbers()
	if err != nil || len(numbers) == 0 {
		return state, err
	}
	return f.stateAt(numbers[len(numbers)-1])
}

func (f Folder) stateAt(no int) (state evidence.CheckpointState, _ error) {
	var steps []func()
	for full := false; !full; no-- {
		read, file, err := f.read(no)
		if err != nil {
			return state, err
		}
		steps, full = append(steps, func() { state.Apply(read, file) }), read.Full
	}
	for _, step := range slices.Backward(steps) {
		step()
	}
	return state, nil
}

// freshAfter reports whether a file after one number, through another, starts afresh or is gone.
func (f Folder) freshAfter(after, through int) bool {
	for no := after + 1; no <= through; no++ {
		if read, _, err := f.read(no); errors.Is(err, fs.ErrNotExist) || err == nil && read.Fresh {
			return true
		}
	}
	return false
}

// lock keeps out the other processes that share the folder.
func (f Folder) lock() (*os.File, error) {
	if err := os.MkdirAll(f.Path, 0o750); err != nil {
		return nil, fmt.Errorf("make the folder of checkpoints: %w", err)
	}
	dir, err := os.Open(f.Path)
	if err != nil {
		return nil, fmt.Errorf("lock the folder of checkpoints: %w", err)
	}
	if err := syscall.Flock(int(dir.Fd()), syscall.LOCK_EX); err != nil {
		return nil, fmt.Errorf("lock %s: %w", f.Path, errors.Join(err, dir.Close()))
	}
	return dir, nil
}

// add makes the file appear whole, read-only, and never over another.
func (f Folder) add(dir *os.File, no int, content []byte) error {
	draft, err := os.CreateTemp(f.Path, ".draft")
	if err != nil {
		return fmt.Errorf("write checkpoint %d: %w", no, err)
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Chmod(0o444), draft.Sync(), draft.Close()); err != nil {
		return fmt.Errorf("write checkpoint %d: %w", no, err)
	}
	if err := os.Link(draft.Name(), f.file(no)); err != nil {
		return fmt.Errorf("put checkpoint %d in place: %w", no, err)
	}
	return dir.Sync()
}
