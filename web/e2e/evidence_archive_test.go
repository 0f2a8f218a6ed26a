package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/web/webtest"
)

// fillTo signs checkpoints that say nothing new, until there is one with the number.
func (s evidenceRig) fillTo(no int) {
	state, err := s.folder().State()
	require.NoError(s.t, err)
	for state.Last.No < no {
		next, _ := state.Next(time.Now(), nil, state.Last.Audit.Next())
		file, err := next.Sign(s.DB.Keys.SigningKey())
		require.NoError(s.t, err)
		require.NoError(s.t, os.WriteFile(numbered(s.folder().Path, next.No), file, 0o444))
		state.Apply(next, file)
	}
}

func numbered(dir string, no int) string { return filepath.Join(dir, fmt.Sprintf("%09d.json", no)) }

func (s evidenceRig) archive(dir string) string {
	return s.MustRun("checkpoints", "archive", dir, "--keep-days", "0")
}

func TestArchivedCheckpointsAreNoFaultAndStillVouch(t *testing.T) {
	s, archive := evidenceStart(t), t.TempDir()
	s.fillTo(205)
	require.Contains(t, s.MustRun("checkpoints", "archive", archive), "Moved 0 checkpoints", "they are too young")
	require.Contains(t, s.archive(archive), "Moved 199 checkpoints")
	require.Contains(t, s.archive(archive), "Moved 0 checkpoints")
	require.NoError(t, s.buy(webtest.Zhang))
	s.checkpoint()
	s.fillTo(401)
	require.Contains(t, s.archive(archive), "Moved 200 checkpoints")

	left, err := os.ReadDir(s.folder().Path)
	require.NoError(t, err)
	require.Len(t, left, 3)
	require.Empty(t, s.faults()+s.publicFaults()+s.faults("--archive", archive)+s.faults("--public-key", s.publicKey, "--archive", archive))
	s.sweep()
	require.Zero(t, s.discrepancies())

	require.NoError(t, os.Remove(numbered(archive, 399)))
	require.Contains(t, s.faults("--archive", archive), "The checkpoint before number 400 is missing")

	s.exec(`delete from audit_records where id = 2`)
	require.Contains(t, s.publicFaults(), "signed audit records 1 to")
	s.sweep()
	require.Equal(t, 1, s.discrepancies())

	require.NoError(t, os.Remove(numbered(s.folder().Path, 400)))
	require.Contains(t, s.publicFaults(), "The checkpoint before number 401 is missing")
}

func TestAnInterruptedArchiveIsNoFaultAndIsFinished(t *testing.T) {
	s, archive := evidenceStart(t), t.TempDir()
	s.fillTo(201)
	s.archive(archive)
	for no := 150; no < 200; no++ { // as if killed while it removed them
		require.NoError(t, os.Link(numbered(archive, no), numbered(s.folder().Path, no)))
	}
	require.Empty(t, s.faults()+s.faults("--archive", archive))
	require.Contains(t, s.MustRun("checkpoints", "archive", archive), "Moved 50 checkpoints")

	require.NoError(t, os.Remove(filepath.Join(s.folder().Path, "archived.json")))
	require.Contains(t, s.faults(), "The checkpoint before number 200 is missing")
}

func TestArchivingHidesNothing(t *testing.T) {
	s, archive := evidenceStart(t), t.TempDir()
	s.fillTo(201)
	refusal := func(dir string) string {
		result := s.Run("checkpoints", "archive", dir, "--keep-days", "0")
		require.Equal(t, 2, result.Status)
		require.FileExists(t, numbered(s.folder().Path, 1))
		return result.Err
	}
	require.Contains(t, refusal(s.folder().Path), "is the folder of checkpoints itself")

	taken := t.TempDir()
	require.NoError(t, os.WriteFile(numbered(taken, 3), []byte("{}"), 0o600))
	require.Contains(t, refusal(taken), "is another checkpoint")

	aside := filepath.Join(t.TempDir(), "aside")
	require.NoError(t, os.Rename(numbered(s.folder().Path, 50), aside))
	require.Contains(t, refusal(archive), "before number 51 is missing")
	require.NoError(t, os.Rename(aside, numbered(s.folder().Path, 50)))

	s.exec(`delete from audit_records where id = (select max(id) - 1 from audit_records)`)
	s.archive(archive)
	require.Contains(t, s.publicFaults(), "some are now missing or changed")
}
