package day

import (
	"bursar/domain/calendar"
	"bursar/domain/money"
)

// Point is a figure at the end of a day.
type Point struct {
	Day    calendar.Day
	Amount money.Amount
}

// Trends are the home page's charts.
type Trends struct {
	// Difference is gross: discrepancies that cancel out are both in it.
	Difference, InTransit []Point
	// Ages counts the open discrepancies that are under 2, 7 and 30 days old, and older.
	Ages [4]int
}

// WalkBack returns a figure for each day from first to today, from what it is now and
// what each day added to it.
func WalkBack(now money.Amount, changes []Point, first, today calendar.Day) []Point {
	points := make([]Point, today-first+1)
	for i := range points {
		points[i] = Point{Day: first + calendar.Day(i), Amount: now}
		for _, change := range changes {
			if change.Day > points[i].Day {
				points[i].Amount -= change.Amount
			}
		}
	}
	return points
}

// CountAge counts an open discrepancy that is so many days old.
func (t *Trends) CountAge(days int) {
	band := 0
	for _, limit := range [...]int{2, 7, 30} {
		if days >= limit {
			band++
		}
	}
	t.Ages[band]++
}
