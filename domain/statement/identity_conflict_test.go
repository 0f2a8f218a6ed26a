package statement_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

func TestKnownSerialWithOtherParticularsIsAConflictOnce(t *testing.T) {
	type line = statement.Line
	for name, c := range map[string]struct {
		first, later line
		conflicts    int
	}{
		"another number":        {line{Memo: "4401000001"}, line{Memo: "4401000002"}, 1},
		"another account":       {line{Account: "620001"}, line{Account: "620002"}, 1},
		"another sub-account":   {line{SubAccount: "880001"}, line{SubAccount: "880002"}, 1},
		"another reference":     {line{Reference: "R-1"}, line{Reference: "R-2"}, 1},
		"a fuller memo":         {line{Memo: "4401000001"}, line{Memo: "4401000001 生活费"}, 0},
		"a spreadsheet's zeros": {line{Account: "6200000000112233445"}, line{Account: "6200000000112230000"}, 0},
	} {
		for _, l := range []*line{&c.first, &c.later} {
			l.BookedOn, l.Amount, l.Serial = day, 200, "A1"
		}
		var s store
		s.file(day, day, c.first)
		merged := s.file(day, day, c.later)
		assert.Empty(t, merged.New, name)
		require.Len(t, merged.Conflicts, c.conflicts, name)
		for _, conflict := range merged.Conflicts {
			assert.Equal(t, c.first, s.known[0].Line, "%s: the line stays as it was", name)
			assert.NotEqual(t, statement.OmissionKey(conflict.Line), conflict.Finding(phrase.Literal("b.csv")).Key, name)
		}
		assert.Empty(t, s.file(day, day, c.later).Conflicts, "%s: it is no news the second time", name)
	}
}

func TestFileOmitsALineOnlyWhereItShouldHaveIt(t *testing.T) {
	line := func(serial string, amount, balance money.Amount) statement.Line {
		return statement.Line{BookedOn: day, Serial: serial, Amount: amount, Balance: &balance}
	}
	a, b, c := line("A1", 10, 10), line("A2", 20, 30), line("A3", 30, 60)
	for name, later := range map[string]struct {
		period  calendar.Day
		lines   []statement.Line
		omitted []string
	}{
		"the whole day":        {day, []statement.Line{a, b}, []string{"A3"}},
		"part of the day":      {0, []statement.Line{a, b}, nil},
		"between two balances": {0, []statement.Line{a, c}, []string{"A2"}},
	} {
		var s store
		s.file(day, day, a, b, c)
		var omitted []string
		for _, conflict := range s.file(later.period, later.period, later.lines...).Conflicts {
			omitted = append(omitted, conflict.Line.Serial)
			assert.Equal(t, statement.OmissionKey(conflict.Line), conflict.Finding(phrase.Literal("b.csv")).Key, name)
		}
		assert.Equal(t, later.omitted, omitted, name)
	}
}

func TestLinePulledLateInTheEveningMayStillComeOnTheNextDay(t *testing.T) {
	for hour, conflicts := range map[int]int{20: 1, 21: 0} {
		var s store
		s.add(statement.FromFarm, statement.Line{BookedOn: day, Time: at(hour, 0), Amount: 200, Serial: "f1"})
		assert.Len(t, s.file(day, day, statement.Line{BookedOn: day, Amount: 7}).Conflicts, conflicts, hour)
	}
}
