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

// TrendDays is how many days the charts cover, today among them.
const TrendDays = 30

// Unbooked is the amount, without its sign, that a discrepancy kept from the books, and for which days.
type Unbooked struct {
	Amount money.Amount
	// Closed is zero while it is open.
	Opened, Closed calendar.Day
}

// NewTrends works back from what is in transit now, what each day moved of that, and the
// discrepancies that were open on any of the days.
func NewTrends(today calendar.Day, inTransit money.Amount, moved []Point, discrepancies []Unbooked) Trends {
	var (
		trends  Trends
		gross   money.Amount
		changes []Point
	)
	for _, d := range discrepancies {
		changes = append(changes, Point{Day: d.Opened, Amount: d.Amount})
		if d.Closed != 0 {
			changes = append(changes, Point{Day: d.Closed, Amount: -d.Amount})
			continue
		}
		gross += d.Amount
		trends.Ages[ageBand(today-d.Opened)]++
	}
	trends.Difference, trends.InTransit = walkBack(gross, changes, today), walkBack(inTransit, moved, today)
	return trends
}

// walkBack returns a figure for each day, from what it is now and what each day added to it.
func walkBack(now money.Amount, changes []Point, today calendar.Day) (points []Point) {
	for day := today - TrendDays + 1; day <= today; day++ {
		point := Point{Day: day, Amount: now}
		for _, change := range changes {
			if change.Day > day {
				point.Amount -= change.Amount
			}
		}
		points = append(points, point)
	}
	return points
}

func ageBand(age calendar.Day) (band int) {
	for _, limit := range [...]calendar.Day{2, 7, 30} {
		if age >= limit {
			band++
		}
	}
	return band
}
