package statement_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/statement"
)

func TestAnotherAccountAloneDoesNotMakeAPulledDepositNew(t *testing.T) {
	for _, c := range []struct {
		name, pulled, filed string
		want                statement.Status
	}{
		{"a spreadsheet's zeros", "6200000000112233445", "6200000000112230000", statement.Held},
		{"a card and its account, masked", "****1234", "****5678", statement.Held},
		{"their last four digits", "1234", "5678", statement.Held},
		{"two whole accounts", "6200000000112233445", "6200000000112233446", statement.Held},
	} {
		var s store
		s.add(statement.FromFarm, statement.Line{BookedOn: day, Amount: 200, Serial: "f1", Account: c.pulled})
		added := s.add(statement.FromTable, statement.Line{BookedOn: day, Amount: 200, Serial: "A1", Account: c.filed, Name: "王五", Memo: "4401000001"})
		if assert.Len(t, added, 1, c.name) {
			assert.Equal(t, c.want, added[0].Status, c.name)
		}
	}
}
