package bill_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/bill"
	"bursar/domain/calendar"
)

func TestPublishedHolidaysRollAMaturityUnlessStaffSayOtherwise(t *testing.T) {
	roll := func(own ...bill.Holiday) string {
		days := calendar.Workdays{}
		for _, holiday := range bill.WithPublished(own) {
			days[holiday.Day] = holiday.Working
		}
		return days.Roll(calendar.Date(2026, 2, 17)).String()
	}
	assert.Equal(t, "2026-02-24", roll())
	assert.Equal(t, "2026-02-20", roll(bill.Holiday{Day: calendar.Date(2026, 2, 20), Working: true}))
	assert.Equal(t, "2027-12-31", bill.PublishedThrough().String(), "the manual names this year")
}

func TestAtMost31DaysAreMarkedAtOnce(t *testing.T) {
	first := bill.Holiday{Day: today, Name: "示例节"}
	for last, want := range map[calendar.Day]string{today - 1: "invalid_date on last", today: "", today + 30: "", today + 31: "invalid_date on last"} {
		assert.Equal(t, want, refusal(first.CheckThrough(last)), last)
	}
}
