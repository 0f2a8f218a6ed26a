package monitor

import (
	"slices"
	"strings"
	"time"

	"bursar/domain/phrase"
)

const (
	backupEvery = 24 * time.Hour
	backupGrace = 2 * time.Hour
	proofEvery  = 7 * 24 * time.Hour
	proofGrace  = 24 * time.Hour
	// firstProofAfter spares a site that is only being tried out.
	firstProofAfter = time.Hour
)

// BackupAttempts is how backups, or their proofs, have gone.
type BackupAttempts struct {
	// File and At are those of the last success, and zero before the first.
	File string
	At   time.Time
	// Failed says that the latest attempt was no success.
	Failed bool
}

// BackupState is how a site's daily backups stand.
type BackupState struct {
	// Since is when a server began to make them. It is zero if none does.
	Since        time.Time
	Made, Proved BackupAttempts
	// Outside says that the last one went outside the data directory.
	Outside       bool
	KeysConfirmed time.Time
}

// Scheduled reports whether Bursar makes the site's backups.
func (s BackupState) Scheduled() bool { return !s.Since.IsZero() }

// BackupDue reports whether to make one, given the files that are in the folder.
func (s BackupState) BackupDue(now time.Time, files []string) bool {
	return s.Made.Failed || !slices.Contains(files, s.Made.File) || stale(s.Made.At, now, backupEvery)
}

// ProofDue reports whether to restore the last backup.
func (s BackupState) ProofDue(now time.Time, files []string) bool {
	if s.Proved.At.IsZero() {
		return stale(s.Since, now, firstProofAfter)
	}
	return s.Proved.Failed || !slices.Contains(files, s.Proved.File) || stale(s.Proved.At, now, proofEvery)
}

// stale also holds for a time far ahead, so that a clock which was once wrong puts nothing off.
func stale(last, now time.Time, after time.Duration) bool { return now.Sub(last).Abs() >= after }

// Surplus returns the files beyond the newest keep. The last that was made, and the last that was proved, always stay.
func (s BackupState) Surplus(files []string, keep int) []string {
	older := slices.DeleteFunc(slices.Sorted(slices.Values(files)), func(file string) bool { return file >= s.Made.File })
	return slices.DeleteFunc(older[:max(len(older)-keep+1, 0)], func(file string) bool { return file == s.Proved.File })
}

// Findings returns what keeps the site from surviving the loss of its machine.
func (s BackupState) Findings(now time.Time) (found []Finding) {
	if !s.Scheduled() {
		return nil
	}
	add := func(kind Kind, cause string, text phrase.Text) {
		found = append(found, Finding{Kind: kind, Cause: cause, Message: phrase.Say(text), Link: "/monitoring"})
	}
	overdue := func(last BackupAttempts, after time.Duration) bool {
		return now.Sub(last.At) > after && now.Sub(s.Since) > after
	}
	if !s.Outside {
		add(BackupAtRisk, "place", "No backup goes outside the data directory, so one lost disk would take the books and their backups.")
	}
	if s.KeysConfirmed.IsZero() {
		add(BackupAtRisk, "keys", "No copy of the keys has been confirmed. Without one, no backup opens once this machine is lost.")
	}
	switch {
	case s.Made.Failed:
		add(BackupFailing, "backup", "The last backup failed. The server’s log says why.")
	case overdue(s.Made, backupEvery+backupGrace):
		add(BackupFailing, "backup", "The daily backup is overdue.")
	}
	switch {
	case s.Proved.Failed:
		add(BackupFailing, "proof", "The last trial restore of a backup failed. The server’s log says why.")
	case overdue(s.Proved, proofEvery+proofGrace):
		add(BackupFailing, "proof", "The weekly trial restore of a backup is overdue.")
	}
	return found
}

const backupNameLayout = "20060102T150405Z.backup"

// BackupName is that of a site's daily backup. Names sort by age.
func BackupName(site string, at time.Time) string {
	return "bursar-" + site + "-" + at.UTC().Format(backupNameLayout)
}

// IsBackupName reports whether BackupName could have given this name to one of the site's backups.
func IsBackupName(site, name string) bool {
	at, err := time.Parse(backupNameLayout, strings.TrimPrefix(name, "bursar-"+site+"-"))
	return err == nil && name == BackupName(site, at)
}
