package day_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

var date = calendar.MustParse

func texts(messages []phrase.Message) (said []string) {
	for _, message := range messages {
		said = append(said, message.String())
	}
	return said
}

func TestOneRequestClosesUpTo92DaysThatHaveEnded(t *testing.T) {
	due := day.Due{First: date("2026-01-01"), Last: date("2026-06-30")}
	for through, code := range map[string]string{
		"2025-12-31": "day_closed", "2026-01-01": "", "2026-04-02": "", "2026-04-03": "too_many_days", "2026-07-01": "day_not_ended",
	} {
		assert.Equal(t, code, fault.Code(due.Allows(date(through))), through)
	}
	assert.Equal(t, 181, due.Count())

	unused := day.Due{Last: due.Last}
	assert.Zero(t, unused.Count())
	assert.Equal(t, "day_closed", fault.Code(unused.Allows(due.Last)))
}

func TestFridayIsNotLateOnMonday(t *testing.T) {
	friday := date("2026-03-06")
	assert.False(t, day.Due{First: friday, Last: friday + 2}.Late())
	assert.True(t, day.Due{First: friday, Last: friday + 3}.Late())
}

func TestOnlyBooksThatDoNotAddUpStopAClose(t *testing.T) {
	assert.Empty(t, day.Survey{}.Checklist().Warnings())

	survey := day.Survey{
		Through: date("2026-03-06"), WithoutFigure: 1, Carried: []day.Carried{{Owner: "staff:a"}, {}}, UnknownOutcomes: 3, Reviews: 4, Corrected: 5,
	}
	assert.NoError(t, survey.Checklist().Refusal())
	assert.Equal(t, []string{
		"The bank’s last balance is from before 2026-03-06 for 1 bank account.", "Carried forward: 2 open discrepancies.",
		"Nobody owns 1 discrepancy. Whoever asks for the close becomes the owner.", "The outcome of 3 payouts is unknown.",
		"Still with a reviewer: 4 requests.", "Damaged entries of a restarted account are made good on 5 days.",
	}, texts(survey.Checklist().Warnings()))

	survey.Faults = []phrase.Message{phrase.Literal("out by 0.01")}
	assert.ErrorContains(t, survey.Checklist().Refusal(), "out by 0.01")
}
