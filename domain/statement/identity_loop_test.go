package statement_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/money"
	"bursar/domain/statement"
)

func TestDepositReturnedAndSentAgain(t *testing.T) {
	type lines = []statement.Line
	line := func(serial string, amount, balance money.Amount) statement.Line {
		return statement.Line{BookedOn: day, Serial: serial, Name: "王五", Amount: amount, Balance: &balance}
	}
	sent, returned, again := line("A1", 200, 1200), line("A2", -200, 1000), line("A3", 200, 1200)
	for name, c := range map[string]struct {
		first, second lines
		added, held   int
	}{
		"the files overlap":           {lines{sent, returned}, lines{returned, again}, 1, 0},
		"the third comes alone":       {lines{sent, returned}, lines{again}, 1, 0},
		"the first came alone":        {lines{sent}, lines{returned, again}, 2, 0},
		"the first comes last":        {lines{returned, again}, lines{sent}, 1, 0},
		"no return between them":      {lines{sent}, lines{again}, 1, 1},
		"no room for a third deposit": {lines{sent, returned, again}, lines{line("A4", 200, 1200)}, 1, 1},
		"another kind of number":      {lines{sent, returned}, lines{line("7001", 200, 1200)}, 1, 1},
		"the whole loop again":        {lines{sent, returned}, lines{line("B1", 200, 1200), line("B2", -200, 1000)}, 2, 2},
	} {
		var s store
		s.add(statement.FromTable, c.first...)
		added, held := s.add(statement.FromTable, c.second...), 0
		for _, line := range added {
			if line.Status == statement.Held {
				held++
			}
		}
		assert.Equal(t, [2]int{c.added, c.held}, [2]int{len(added), held}, name)
	}
}
