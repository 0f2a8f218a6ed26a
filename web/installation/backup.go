package installation

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"bursar/db/evidencedb"
	"bursar/db/pgserver"
)

// Backup is one that is being written. It gets its name only when it is whole. The caller must Close it.
type Backup struct {
	site  *Installation
	dump  *exec.Cmd
	draft *os.File
	file  string
}

// BeginBackup refuses what it can foresee, and changes nothing in the database.
func (i *Installation) BeginBackup(ctx context.Context, file string) (*Backup, error) {
	// A login must not outlive a restore, so sessions stay behind.
	dump, err := pgserver.Dump(ctx, i.DatabaseURL, "--format=custom", "--exclude-table-data=sessions")
	if err != nil {
		return nil, err
	}
	draft, err := os.CreateTemp(filepath.Dir(file), "."+filepath.Base(file)+draftSuffix)
	if err != nil {
		return nil, err
	}
	return &Backup{site: i, dump: dump, draft: draft, file: file}, nil
}

const draftSuffix = ".draft"

// Size is how many bytes have been written so far.
func (b *Backup) Size() int64 {
	written, err := b.draft.Stat()
	if err != nil {
		return 0
	}
	return written.Size()
}

// Write encrypts the keys, the checkpoints and one snapshot of the database. Work may go on meanwhile.
func (b *Backup) Write(ctx context.Context) error {
	encrypted, err := encrypt(b.draft, b.site.DB.Keys)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(encrypted)
	if err := b.fill(ctx, archive); err != nil {
		return err
	}
	// Keys that were rotated meanwhile may have sealed rows of the snapshot.
	if err := requireNewest(ctx, b.site.place, b.site.DatabaseURL, b.site.DB.Keys); err != nil {
		return err
	}
	if err := errors.Join(archive.SetComment(backupComment), archive.Close(), encrypted.Close(), b.draft.Sync()); err != nil {
		return err
	}
	if err := os.Rename(b.draft.Name(), b.file); err != nil {
		return err
	}
	return syncPath(filepath.Dir(b.file))
}

// Close removes what was written, unless it is whole.
func (b *Backup) Close() {
	_ = b.draft.Close()
	_ = os.Remove(b.draft.Name())
}

func (b *Backup) fill(ctx context.Context, archive *zip.Writer) error {
	keys, err := b.site.DB.Keys.Export()
	if err != nil {
		return err
	}
	schema, err := b.site.DB.Schema(ctx)
	if err != nil {
		return err
	}
	described, err := json.Marshal(about{Schema: schema})
	if err != nil {
		return err
	}
	if err := errors.Join(addEntry(archive, keysEntry, keys), addEntry(archive, aboutEntry, described)); err != nil {
		return err
	}
	// Before the snapshot, so that none is newer than the database that goes with it.
	if err := addCheckpoints(archive, b.site.place); err != nil {
		return err
	}
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: dumpEntry, Method: zip.Store})
	if err != nil {
		return err
	}
	// If the disk fills, pg_dump only sees a broken pipe.
	written := &watchedWriter{Writer: entry}
	b.dump.Stdout = written
	err = run(b.dump)
	return errors.Join(written.err, err)
}

// addCheckpoints shares the folder's lock, so that none is archived under it.
func addCheckpoints(archive *zip.Writer, place Place) error {
	folder, err := os.Open(filepath.Join(place.Dir, evidencedb.FolderName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer folder.Close()
	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_SH); err != nil {
		return err
	}
	names, err := fs.Glob(os.DirFS(place.Dir), checkpointEntries)
	if err != nil {
		return err
	}
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(place.Dir, name))
		if err != nil {
			return err
		}
		if err := addEntry(archive, name, content); err != nil {
			return err
		}
	}
	return nil
}

type watchedWriter struct {
	io.Writer
	err error
}

func (w *watchedWriter) Write(p []byte) (n int, _ error) {
	n, w.err = w.Writer.Write(p)
	return n, w.err
}

func addEntry(archive *zip.Writer, name string, content []byte) error {
	entry, err := archive.Create(name)
	if err == nil {
		_, err = entry.Write(content)
	}
	return err
}

func run(command *exec.Cmd) error {
	var complaint bytes.Buffer
	command.Stderr = &complaint
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w: %s", filepath.Base(command.Path), err, bytes.TrimSpace(complaint.Bytes()))
	}
	return nil
}

func syncPath(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
