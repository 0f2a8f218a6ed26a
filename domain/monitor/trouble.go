package monitor

import (
	"time"

	"bursar/domain/phrase"
)

// Troubles are the kinds that a server finds in itself. While it has one, it is not ready.
var Troubles = []Kind{DiskFull, DatabaseFull, DatabaseAway, NoCheckpoints, HistoryUnchecked}

var reasons = map[Kind]phrase.Text{
	DiskFull:         "The disk under the data directory is full.",
	DatabaseFull:     "The database’s disk is full.",
	DatabaseAway:     "The database does not answer.",
	NoCheckpoints:    "Checkpoints are not being written.",
	HistoryUnchecked: "The check of history fails, or has not finished in two days.",
}

// Reason says what is wrong, for one of Troubles. It names no path and no host, so anyone may read it.
func (k Kind) Reason() phrase.Message { return phrase.Say(reasons[k]) }

const (
	checkEvery  = Day
	checkWithin = 2 * Day
	// catchUpWithin is for a site that was off, or held, when its check fell due.
	catchUpWithin = time.Hour
)

// CheckIsDue reports whether to check all of history again, given when the last check finished.
func CheckIsDue(last, now time.Time) bool { return stale(last, now, checkEvery) }

// CheckIsLate reports whether history has gone unchecked for too long. The last check may be
// the zero time, and able is since when nothing has kept the server from making one.
func CheckIsLate(last, able, now time.Time) bool {
	if last.IsZero() {
		last = able
	}
	return now.Sub(last) > checkWithin && now.Sub(able) > catchUpWithin
}
