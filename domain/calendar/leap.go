package calendar

import "time"

const (
	// longestPause lets a machine be off from Friday evening to Monday morning.
	longestPause = 72 * time.Hour
	// longestSetback allows for a clock that was set in the wrong time zone.
	longestSetback = 24 * time.Hour
)

// Leapt reports whether the time has moved too far from when it was last seen to be believed unasked.
func Leapt(seen, now time.Time) bool {
	return now.Sub(seen) > longestPause || seen.Sub(now) > longestSetback
}
