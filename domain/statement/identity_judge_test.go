package statement_test

import (
	"slices"
	"testing"
	"time"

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

func TestALineWithoutAPartyIsNotTakenForAnEqualTransfer(t *testing.T) {
	const payee = "6200000000112233445"
	debit := func(serial, account, memo string) statement.Line {
		return statement.Line{BookedOn: day, Amount: -3735, Serial: serial, Account: account, Memo: memo}
	}
	at := func(line statement.Line, after time.Duration) statement.Line {
		line.Time = statement.TimeOfDay{SinceMidnight: 10*time.Hour + after, Precision: time.Minute}
		return line
	}
	another := statement.Line{BookedOn: day, Amount: -100, Serial: "X9", Account: "6200000000009999"}
	for name, c := range map[string]struct {
		filed, pulled []statement.Line
		held          bool
	}{
		"a filed fee":               {[]statement.Line{debit("A1", "", "网银年费")}, []statement.Line{debit("f1", payee, "")}, true},
		"a fee three minutes apart": {[]statement.Line{at(debit("A1", "", "网银年费"), 0)}, []statement.Line{at(debit("f1", payee, ""), 3*time.Minute)}, true},
		"a fee with a longer memo":  {[]statement.Line{debit("A1", "", "转账手续费")}, []statement.Line{debit("f1", payee, "转账")}, true},
		"a batch's sum":             {[]statement.Line{another, debit("A1", "", "批量代发")}, []statement.Line{debit("f1", payee, "")}, true},
		"a pulled fee":              {[]statement.Line{debit("A1", payee, "")}, []statement.Line{another, debit("f1", "", "")}, true},
		"a fee in the same minute":  {[]statement.Line{at(debit("A1", "", "网银年费"), 0)}, []statement.Line{at(debit("f1", payee, ""), 0)}, false},
		"a file without parties":    {[]statement.Line{debit("A1", "", "赡养费")}, []statement.Line{debit("f1", payee, "")}, false},
		"pulls without parties":     {[]statement.Line{debit("A1", payee, "")}, []statement.Line{debit("f1", "", "")}, false},
		"each with its own": {
			[]statement.Line{debit("A1", "", "网银年费"), debit("A2", payee, "")}, []statement.Line{debit("f2", payee, ""), debit("f1", "", "")}, false,
		},
	} {
		var fileFirst, pullFirst store
		fileFirst.add(statement.FromTable, c.filed...)
		pullFirst.add(statement.FromFarm, c.pulled...)
		for _, added := range [][]statement.Stored{fileFirst.add(statement.FromFarm, c.pulled...), pullFirst.add(statement.FromTable, c.filed...)} {
			added = slices.DeleteFunc(added, func(line statement.Stored) bool { return line.Amount == another.Amount })
			if !c.held {
				assert.Empty(t, added, name)
			} else if assert.Len(t, added, 1, name) {
				assert.Equal(t, statement.Held, added[0].Status, name)
			}
		}
	}
}
