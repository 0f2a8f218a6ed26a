package calendar_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/calendar"
)

func TestWorkingDaysSkipWeekendsAndHolidaysAndCountMakeUpDays(t *testing.T) {
	friday := calendar.MustParse("2026-03-06")
	for name, c := range map[string]struct {
		days         calendar.Workdays
		rolled, next calendar.Day
	}{
		"a plain week":      {nil, friday, friday + 3},
		"a long weekend":    {calendar.Workdays{friday: false, friday + 3: false}, friday + 4, friday + 4},
		"a worked Saturday": {calendar.Workdays{friday + 1: true}, friday, friday + 1},
	} {
		assert.Equal(t, c.rolled, c.days.Roll(friday), name)
		assert.Equal(t, c.next, c.days.Roll(friday+1), name)
	}
}

func TestTheSearchForAWorkingDayEnds(t *testing.T) {
	first, none := calendar.MustParse("2026-03-06"), calendar.Workdays{}
	for day := range calendar.Day(400) {
		none[first+day] = false
	}
	assert.Equal(t, first+60, none.Roll(first))
}
