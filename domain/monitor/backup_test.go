package monitor_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/monitor"
)

const day = 24 * time.Hour

var start = time.Date(2026, 3, 1, 2, 0, 0, 0, time.UTC)

func sound() monitor.BackupState {
	done := monitor.BackupAttempts{File: "a", At: start}
	return monitor.BackupState{Since: start, Made: done, Proved: done, Outside: true, KeysConfirmed: start}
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
	state.Proved = monitor.BackupAttempts{}
	assert.False(t, state.ProofDue(start, files))
	assert.True(t, state.ProofDue(start.Add(time.Hour), files))
}

func TestTheLastGoodBackupIsNeverSurplus(t *testing.T) {
	state := monitor.BackupState{Made: monitor.BackupAttempts{File: "5"}, Proved: monitor.BackupAttempts{File: "2"}}
	files := []string{"9", "5", "4", "3", "2", "1"} // 9 is dated ahead
	assert.Equal(t, []string{"1", "3"}, state.Surplus(files, 2))
	assert.Equal(t, []string{"1", "3", "4"}, state.Surplus(files, 1))
	assert.Empty(t, state.Surplus(files, 5))
	assert.Empty(t, monitor.BackupState{}.Surplus(files, 1))
}

func TestFindings(t *testing.T) {
	causes := func(state monitor.BackupState, after time.Duration) (causes []string) {
		for _, finding := range state.Findings(start.Add(after)) {
			causes = append(causes, finding.Cause)
		}
		return causes
	}
	assert.Empty(t, causes(monitor.BackupState{}, 0), "the site makes its own backups")
	assert.Equal(t, []string{"place", "keys"}, causes(monitor.BackupState{Since: start}, time.Hour))
	assert.Empty(t, causes(sound(), day+time.Hour))
	assert.Equal(t, []string{"backup"}, causes(sound(), 2*day))
	assert.Equal(t, []string{"backup", "proof"}, causes(sound(), 9*day))
	failed := sound()
	failed.Made.Failed, failed.Proved.Failed = true, true
	assert.Equal(t, []string{"backup", "proof"}, causes(failed, 0))
}

func TestOnlyItsOwnNamesAreKnown(t *testing.T) {
	name := monitor.BackupName("ab12", start)
	assert.Equal(t, "bursar-ab12-20260301T020000Z.backup", name)
	assert.True(t, monitor.IsBackupName("ab12", name))
	for _, other := range []string{monitor.BackupName("cd34", start), name + ".copy", "20260301T020000Z.backup", "bursar-ab12-audit.backup"} {
		assert.False(t, monitor.IsBackupName("ab12", other), other)
	}
}
