package evidenceview

import (
	"time"

	"bursar/domain/monitor"
	"bursar/domain/phrase"
	"bursar/views/ui"
)

func backupFacts(state monitor.BackupState) []ui.Fact {
	place := ui.State("Backups are kept", "Inside the data directory", ui.Warn)
	if state.Outside {
		place = ui.Label("Backups are kept", "Outside the data directory")
	}
	return []ui.Fact{
		lastSuccess("Last backup", state.Made), lastSuccess("Last trial restore", state.Proved),
		place.If(!state.Made.At.IsZero()), timeOrNever("Copy of the keys confirmed", state.KeysConfirmed),
	}
}

func lastSuccess(label phrase.Text, attempts monitor.BackupAttempts) ui.Fact {
	fact := timeOrNever(label, attempts.At)
	if attempts.Failed {
		return fact.Flag(true, ui.Warn).Note(phrase.Say("The latest attempt failed."))
	}
	return fact
}

func timeOrNever(label phrase.Text, at time.Time) ui.Fact {
	if at.IsZero() {
		return ui.State(label, "Not so far", ui.Warn)
	}
	return ui.Time(label, at)
}
