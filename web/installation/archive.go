package installation

import (
	"archive/zip"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"filippo.io/age"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/domain/fault"
	"bursar/domain/seal"
)

// A backup is a zip file with these in it, encrypted with age. The first release wrote the zip file bare.
const (
	backupComment = "Bursar backup, format 1"
	keysEntry     = "keys.json"
	aboutEntry    = "about.json"
	dumpEntry     = "database.dump"

	checkpointEntries = evidencedb.FolderName + "/*.json"

	ageMagic = "age-encryption.org/"
	// workFactor is low, since the passphrase has 256 random bits and needs no stretching.
	workFactor = 10
)

// about describes the dump. The first release's backups lack it.
type about struct {
	Schema int64 `json:"schema"`
}

// passphrase comes from the naming key, which no rotation changes.
func passphrase(keys *seal.Keyring) string { return hex.EncodeToString(keys.Secret("backup/1")) }

func encrypt(to io.Writer, keys *seal.Keyring) (io.WriteCloser, error) {
	recipient, err := age.NewScryptRecipient(passphrase(keys))
	if err != nil {
		return nil, err
	}
	recipient.SetWorkFactor(workFactor)
	return age.Encrypt(to, recipient)
}

func decrypt(from io.ReaderAt, size int64, keys *seal.Keyring) (io.ReaderAt, int64, error) {
	identity, err := age.NewScryptIdentity(passphrase(keys))
	if err != nil {
		return nil, 0, err
	}
	identity.SetMaxWorkFactor(workFactor)
	return age.DecryptReaderAt(from, size, identity)
}

// archive is a backup that has been read through and found whole. It is decrypted piece by piece, as it is read.
type archive struct {
	*zip.Reader
	name string
	keys *seal.Keyring
	// id tells its dump from others.
	id string
}

// readArchive needs keys only for a file that is encrypted.
func readArchive(file *os.File, keys *seal.Keyring) (*archive, error) {
	damaged := func(cause error) error {
		return fault.Invalid("damaged_backup", "{0} is not a whole backup ({1}). Nothing was changed.", file.Name(), cause)
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	magic := make([]byte, len(ageMagic))
	if _, err := file.ReadAt(magic, 0); err != nil {
		return nil, damaged(err)
	}
	content, size := io.ReaderAt(file), info.Size()
	if string(magic) == ageMagic {
		if keys == nil {
			return nil, keysError{fmt.Errorf("%s is encrypted. Give any copy of the site's keys.json with --keys", file.Name())}
		}
		content, size, err = decrypt(file, size, keys)
		if errors.As(err, new(*age.NoIdentityMatchError)) {
			return nil, keysError{fmt.Errorf("the keys do not open %s: they are another site's, or its first lines are damaged", file.Name())}
		} else if err != nil {
			return nil, damaged(err)
		}
	}
	read := &archive{name: file.Name()}
	if read.Reader, err = zip.NewReader(content, size); err != nil {
		return nil, damaged(err)
	}
	described, err := read.check()
	if err != nil {
		return nil, damaged(err)
	}
	if described.Schema > db.KnownSchema() {
		return nil, fault.Invalid("later_backup", "{0} was made by a later Bursar. Restore it with that release. Nothing was changed.", file.Name())
	}
	return read, nil
}

// check reads every entry, which checks its CRC, and takes the keys.
func (a *archive) check() (described about, _ error) {
	if a.Comment != backupComment {
		return described, errors.New("it was not made by this or an earlier Bursar")
	}
	for _, entry := range a.File {
		content, err := entry.Open()
		if err == nil && entry.Name == aboutEntry {
			err = json.NewDecoder(content).Decode(&described)
		}
		if err == nil {
			_, err = io.Copy(io.Discard, content)
		}
		if err != nil {
			return described, fmt.Errorf("%s: %w", entry.Name, err)
		}
		if entry.Name == dumpEntry {
			a.id = fmt.Sprintf("%08x-%d", entry.CRC32, entry.UncompressedSize64)
		}
	}
	if a.id == "" {
		return described, errors.New("it holds no database")
	}
	keys, err := fs.ReadFile(a, keysEntry)
	if err == nil {
		a.keys, err = seal.Parse(keys)
	}
	return described, err
}

// keysError is ErrKeys in words of its own.
type keysError struct{ error }

func (keysError) Is(target error) bool { return target == ErrKeys }
