package evidencedb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"

	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/seal"
)

// PositionName is the file in the data directory that says how far the sweep has come. It is not
// in the database, where an old position could be put back to have the rest passed over.
const PositionName = "check.json"

// position is how far the checks have come. Its zero value is before the first, which reads everything.
type position struct {
	// Finished is when the last sweep ended. It is zero while one is under way.
	Finished time.Time
	// Seen is where the books stood when the last finished sweep began. What came after is new.
	Seen extent
	// Behind means that the books were older than the last checkpoint.
	Behind bool
	// Signed is the newest checkpoint when the last slice was taken.
	Signed int
	Round  round
	Today  share
}

// extent is where the books stood at a moment: the newest checkpoint and statement line.
type extent struct {
	At         time.Time
	Checkpoint int
	Line       int64
}

// round is one pass through all of history. Its zero value is between two.
type round struct {
	// Sweeps counts the finished sweeps that had a share of it.
	Sweeps int
	// Stage is named, so that a release with other stages does not misread it.
	Stage       string
	Institution access.InstitutionID
	Cursor      cursor
	// Fresh is the last file that starts afresh. Earlier ones describe another database.
	Fresh int
	// Reread lists the accounts whose entries the ledger must look at again from the first.
	Reread  []ledger.AccountID
	Tallies map[access.InstitutionID]tally
}

// share is what the sweep under way has done of the round.
type share struct {
	Began  extent
	Rows   int64
	Faults map[access.InstitutionID]int
}

// cursor is the place within a stage. Each stage uses its own fields.
type cursor struct {
	File    fileLink
	Account ledger.AccountID
	Chain   *ledger.Chain
	Day     calendar.Day
	No      int64
}

type tally struct {
	Accounts, Transactions, Entries int64
	Faults                          int
}

func (t tally) plus(checked ledgerdb.Report, faults int) tally {
	return tally{t.Accounts + checked.Accounts, t.Transactions + checked.Transactions, t.Entries + checked.Entries, t.Faults + faults}
}

type sealedPosition struct {
	Position json.RawMessage
	Seal     []byte
}

func positionContent(body []byte) seal.Content { return seal.Of("sweep/2").Bytes(body) }

func (f Folder) positionFile() string { return filepath.Join(filepath.Dir(f.Path), PositionName) }

// position starts again if the file is missing, damaged, or sealed by a retired key.
func (f Folder) position(keys *seal.Keyring) (at position, _ error) {
	file, err := os.ReadFile(f.positionFile())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return position{}, fmt.Errorf("read the position of the sweep: %w", err)
	}
	var stored sealedPosition
	if json.Unmarshal(file, &stored) != nil || !keys.Check(positionContent(stored.Position), stored.Seal) || json.Unmarshal(stored.Position, &at) != nil {
		at = position{}
	}
	return at, nil
}

func (f Folder) savePosition(keys *seal.Keyring, at position) error {
	body, err := json.Marshal(at)
	if err != nil {
		return err
	}
	file, err := json.Marshal(sealedPosition{body, keys.Seal(positionContent(body))})
	if err != nil {
		return err
	}
	if err := atomic.WriteFile(f.positionFile(), bytes.NewReader(file)); err != nil {
		return fmt.Errorf("save the position of the sweep: %w", err)
	}
	return nil
}
