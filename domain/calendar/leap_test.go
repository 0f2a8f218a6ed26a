package calendar_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/calendar"
)

func TestAWeekendIsNoLeap(t *testing.T) {
	seen := time.Date(2026, time.March, 6, 17, 0, 0, 0, time.UTC)
	for hours, leapt := range map[int]bool{0: false, 64: false, 73: true, 8760: true, -8: false, -25: true} {
		assert.Equal(t, leapt, calendar.Leapt(seen, seen.Add(time.Duration(hours)*time.Hour)), hours)
	}
}
