package day_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/calendar"
	"bursar/domain/day"
)

func TestTrendsWalkBackFromToday(t *testing.T) {
	const today calendar.Day = 100
	trends := day.NewTrends(today, 50, []day.Point{{Day: today - 1, Amount: 70}, {Day: today, Amount: -20}}, []day.Unbooked{
		{Amount: 900, Opened: today - 40}, {Amount: 5, Opened: today - 1, Closed: today},
	})
	assert.Len(t, trends.InTransit, 30)
	assert.Equal(t, []day.Point{{Day: 98}, {Day: 99, Amount: 70}, {Day: 100, Amount: 50}}, trends.InTransit[27:])
	assert.Equal(t, []day.Point{{Day: 98, Amount: 900}, {Day: 99, Amount: 905}, {Day: 100, Amount: 900}}, trends.Difference[27:])
	assert.Equal(t, [4]int{0, 0, 0, 1}, trends.Ages)
}

func TestAgesFallInTheChartsBands(t *testing.T) {
	for age, band := range map[calendar.Day]int{0: 0, 1: 0, 2: 1, 6: 1, 7: 2, 29: 2, 30: 3} {
		assert.Equal(t, 1, day.NewTrends(100, 0, nil, []day.Unbooked{{Opened: 100 - age}}).Ages[band], age)
	}
}
