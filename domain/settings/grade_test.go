package settings_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/settings"
)

func TestAGradeIsReadInEitherLanguage(t *testing.T) {
	for text, want := range map[string]settings.Grade{"STRICT": settings.Strict, "Lenient grade": settings.Lenient, "普管级": settings.Ordinary, "考 察": settings.Probation, "未定": "", "": ""} {
		got, err := settings.ParseGrade(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	_, err := settings.ParseGrade("特管")
	assert.Equal(t, "invalid_grade", fault.Code(err))
}

func TestAGradeStartsFromThisMonthToAYearAhead(t *testing.T) {
	today := calendar.MustParse("2026-12-15")
	for from, code := range map[string]string{"2026-11-30": "invalid_day", "2026-12-01": "", "2027-12-15": "", "2027-12-16": "invalid_day"} {
		assert.Equal(t, code, fault.Code(settings.GradeChange{From: calendar.MustParse(from), Grade: settings.Strict}.Check(today)), from)
	}
	assert.Equal(t, "invalid_grade", fault.Code(settings.GradeChange{From: today, Grade: "harsh"}.Check(today)))
}
