package statement_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/money"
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

func TestALineWithoutAPartyIsNotTakenForAnEqualTransfer(t *testing.T) {
	const payee = "6200000000112233445"
	var (
		filedFee     = statement.Line{BookedOn: day, Amount: -3735, Serial: "A1", Memo: "网银年费"}
		pulledFee    = statement.Line{BookedOn: day, Amount: -3735, Serial: "f1"}
		filedPayout  = statement.Line{BookedOn: day, Amount: -3735, Serial: "A2", Account: payee, Name: "王五"}
		pulledPayout = statement.Line{BookedOn: day, Amount: -3735, Serial: "f2", Account: payee}
	)
	type seen struct {
		source statement.Source
		line   statement.Line
	}
	for name, pair := range map[string][2]seen{
		"a filed fee, then a pulled payout": {{statement.FromTable, filedFee}, {statement.FromFarm, pulledPayout}},
		"a pulled payout, then a filed fee": {{statement.FromFarm, pulledPayout}, {statement.FromTable, filedFee}},
		"a pulled fee, then a filed payout": {{statement.FromFarm, pulledFee}, {statement.FromTable, filedPayout}},
		"a filed payout, then a pulled fee": {{statement.FromTable, filedPayout}, {statement.FromFarm, pulledFee}},
	} {
		var s store
		s.add(pair[0].source, pair[0].line)
		if added := s.add(pair[1].source, pair[1].line); assert.Len(t, added, 1, name) {
			assert.Equal(t, statement.Held, added[0].Status, name)
		}
	}

	var s store
	s.add(statement.FromTable, filedFee, filedPayout)
	assert.Empty(t, s.add(statement.FromFarm, pulledPayout, pulledFee), "each has its own to pair with")
}

func TestAFileThatNamesNoPartyStillPairsWithPulls(t *testing.T) {
	var filed, pulled []statement.Line
	for i := range 5 {
		line := statement.Line{BookedOn: day, Amount: money.Amount(-100 - i), Serial: fmt.Sprint("A", i+1), Memo: "转账"}
		filed = append(filed, line)
		line.Serial, line.Memo, line.Account = fmt.Sprint("f", i+1), "", "6200000000112233445"
		pulled = append(pulled, line)
	}
	var s store
	s.add(statement.FromFarm, pulled...)
	assert.Empty(t, s.add(statement.FromTable, filed...))
}
