package backup_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/backup"
)

const day = 24 * time.Hour

var start = time.Date(2026, 3, 1, 2, 0, 0, 0, time.UTC)

func sound() backup.State {
	done := backup.Attempts{File: "a", At: start}
	return backup.State{Since: start, Made: done, Proved: done, Outside: true, KeysConfirmed: start}
}

func TestWhenWorkIsDue(t *testing.T) {
	state, files := sound(), []string{"a"}
	assert.False(t, state.BackupDue(start.Add(day-time.Minute), files))
	assert.True(t, state.BackupDue(start.Add(day), files))
	assert.True(t, state.BackupDue(start, nil), "the file is gone, or the folder is another")
	assert.True(t, state.BackupDue(start.Add(-365*day), files), "it was made under a wrong clock")

	assert.False(t, state.ProofDue(start.Add(6*day), files))
	assert.True(t, state.ProofDue(start.Add(7*day), files))
	assert.True(t, state.ProofDue(start, []string{"b"}))
	state.Proved = backup.Attempts{}
	assert.False(t, state.ProofDue(start, files))
	assert.True(t, state.ProofDue(start.Add(time.Hour), files))
}

func TestTheLastGoodBackupIsNeverSurplus(t *testing.T) {
	state := backup.State{Made: backup.Attempts{File: "5"}, Proved: backup.Attempts{File: "2"}}
	files := []string{"9", "5", "4", "3", "2", "1"} // 9 is dated ahead
	assert.Equal(t, []string{"1", "3"}, state.Surplus(files, 2))
	assert.Equal(t, []string{"1", "3", "4"}, state.Surplus(files, 1))
	assert.Empty(t, state.Surplus(files, 5))
	assert.Empty(t, backup.State{}.Surplus(files, 1))
}

func TestFindings(t *testing.T) {
	causes := func(state backup.State, after time.Duration) (causes []string) {
		for _, finding := range state.Findings(start.Add(after)) {
			causes = append(causes, finding.Cause)
		}
		return causes
	}
	assert.Empty(t, causes(backup.State{}, 0), "the site makes its own backups")
	assert.Equal(t, []string{"place", "keys"}, causes(backup.State{Since: start}, time.Hour))
	assert.Empty(t, causes(sound(), day+time.Hour))
	assert.Equal(t, []string{"backup"}, causes(sound(), 2*day))
	assert.Equal(t, []string{"backup", "proof"}, causes(sound(), 9*day))
	failed := sound()
	failed.Made.Failed, failed.Proved.Failed = true, true
	assert.Equal(t, []string{"backup", "proof"}, causes(failed, 0))
}

func TestOnlyItsOwnNamesAreKnown(t *testing.T) {
	name := backup.Name("ab12", start)
	assert.Equal(t, "bursar-ab12-20260301T020000Z.backup", name)
	assert.True(t, backup.IsName("ab12", name))
	for _, other := range []string{backup.Name("cd34", start), name + ".copy", "20260301T020000Z.backup", "bursar-ab12-audit.backup"} {
		assert.False(t, backup.IsName("ab12", other), other)
	}
}
