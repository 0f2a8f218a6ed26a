package bill

import (
	"maps"
	"slices"
	"sync"

	"github.com/6tail/lunar-go/HolidayUtil"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// Holiday is an exception to the week: a day off, or a weekend day that is
// worked to make up for one.
type Holiday struct {
	Day     calendar.Day
	Working bool
	Name    string
	// Published means that it comes with the product, and not from staff.
	Published bool
}

// Label names the kind of exception for people.
func (h Holiday) Label() phrase.Text {
	if h.Working {
		return "Make-up working day"
	}
	return "Holiday"
}

const maxHolidayDays = 31

// CheckThrough refuses to mark the days from this one to the last alike, if they are too many or have no name.
func (h Holiday) CheckThrough(last calendar.Day) error {
	if last < h.Day || last >= h.Day+maxHolidayDays {
		return fault.Invalid("invalid_date", "The last day must be from {0} to {1}.", h.Day, h.Day+maxHolidayDays-1).On("last")
	}
	return fault.RequireText("name", h.Name, MaxTextLength)
}

const firstPublishedYear = 2020

// published returns China's official holidays, and the last year that they cover.
var published = sync.OnceValues(func() (days []Holiday, lastYear int) {
	for year := firstPublishedYear; ; year++ {
		// A year's notice can reach into the next, so only National Day shows that one is whole.
		if HolidayUtil.GetHolidayByYmd(year, 10, 1) == nil {
			return days, year - 1
		}
		for entry := HolidayUtil.GetHolidaysByYear(year).Front(); entry != nil; entry = entry.Next() {
			if h, ok := entry.Value.(*HolidayUtil.Holiday); ok {
				days = append(days, Holiday{Day: calendar.MustParse(h.GetDay()), Working: h.IsWork(), Name: h.GetName(), Published: true})
			}
		}
	}
})

// PublishedThrough is the last day of the last year whose holidays come with the product.
func PublishedThrough() calendar.Day {
	_, year := published()
	return calendar.Date(year, 12, 31)
}

// WithPublished adds the published holidays to staff's own entries, which win, and orders them by day.
func WithPublished(own []Holiday) []Holiday {
	official, _ := published()
	byDay := map[calendar.Day]Holiday{}
	for _, holiday := range slices.Concat(official, own) {
		byDay[holiday.Day] = holiday
	}
	return slices.SortedFunc(maps.Values(byDay), func(a, b Holiday) int { return int(a.Day - b.Day) })
}
