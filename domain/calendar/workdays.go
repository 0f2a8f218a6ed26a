package calendar

import "time"

// maxDaysOff ends the search for a working day in a calendar that has none.
const maxDaysOff = 60

// Workdays says which of its days are worked. Any other day is worked from
// Monday to Friday.
type Workdays map[Day]bool

// Works reports whether the day is a working day.
func (w Workdays) Works(day Day) bool {
	if working, listed := w[day]; listed {
		return working
	}
	return day.Weekday() != time.Saturday && day.Weekday() != time.Sunday
}

// Roll returns the first working day on or after the day.
func (w Workdays) Roll(day Day) Day {
	for last := day + maxDaysOff; day < last && !w.Works(day); {
		day++
	}
	return day
}
