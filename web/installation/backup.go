package installation

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"bursar/db/evidencedb"
	"bursar/db/pgserver"
)

// A backup is a zip file with these in it.
const (
	backupComment = "Bursar backup, format 1"
	keysEntry     = "keys.json"
	dumpEntry     = "database.dump"

	checkpointEntries = evidencedb.FolderName + "/*.json"
)

// Backup writes the keys, the checkpoints and one snapshot of the database. Work may go on meanwhile.
func (i *Installation) Backup(ctx context.Context, place Place, to io.Writer) error {
	archive := zip.NewWriter(to)
	keys, err := i.DB.Keys.Export()
	if err != nil {
		return err
	}
	if err := addEntry(archive, keysEntry, keys); err != nil {
		return err
	}
	// Before the snapshot, so that none is newer than the database that goes with it.
	checkpoints, err := fs.Glob(os.DirFS(place.Dir), checkpointEntries)
	if err != nil {
		return err
	}
	for _, name := range checkpoints {
		content, err := os.ReadFile(filepath.Join(place.Dir, name))
		if err != nil {
			return err
		}
		if err := addEntry(archive, name, content); err != nil {
			return err
		}
	}

	// A login must not outlive a restore, so sessions stay behind.
	dump, err := pgserver.Client(ctx, "pg_dump", i.DatabaseURL, "--format=custom", "--exclude-table-data=sessions")
	if err != nil {
		return err
	}
	if dump.Stdout, err = archive.CreateHeader(&zip.FileHeader{Name: dumpEntry, Method: zip.Store}); err != nil {
		return err
	}
	return errors.Join(run(dump), archive.SetComment(backupComment), archive.Close())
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
