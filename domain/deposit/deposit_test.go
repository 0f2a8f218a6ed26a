package deposit_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/deposit"
	"bursar/domain/ledger"
	"bursar/domain/statement"
)

func directory(numbers ...string) *deposit.Directory {
	var accounts []ledger.Account
	for i, number := range numbers {
		accounts = append(accounts, ledger.Account{ID: ledger.AccountID(i + 1), BankAccount: 1, Number: number, Name: "示例" + string(rune('甲'+i))})
	}
	return deposit.NewDirectory(accounts, nil)
}

func TestOnlyAWholeNumberNamesAPrisoner(t *testing.T) {
	d := directory("4401000001", "4401000002", "2026", "B-0007", "0007")
	for memo, want := range map[string][]string{
		"4401000001 生活费":           {"4401000001"},
		"编号４４０１０００００１张三":           {"4401000001"},
		"4401 000 001":             {"4401000001"},
		"NO.4401000001 200元":       {"4401000001"},
		"4401000001,4401000001":    {"4401000001"},
		"4401000001 4401000002":    {"4401000001", "4401000002"},
		"for b-0007":               {"B-0007"},
		"给2026":                    {"2026"},
		"44010000012":              nil,
		"14401000001":              nil,
		"440100000":                nil,
		"6222 4401 0000 01":        nil,
		"2026-03-01 2026年 ¥2026":   nil,
		"2026.50 6222 2026 1234 X": nil,
	} {
		var got []string
		for _, account := range d.Named(statement.Stored{Line: statement.Line{Memo: memo}}) {
			got = append(got, account.Number)
		}
		assert.Equal(t, want, got, memo)
	}
}

func TestSuggestionsAreRankedByTheirReasons(t *testing.T) {
	var numbers []string
	for i := range 9 {
		numbers = append(numbers, "440100010"+strconv.Itoa(i))
	}
	d := directory(numbers...)
	credit := func(name, memo string) deposit.Credit {
		return deposit.Credit{Line: statement.Stored{BankAccount: 1, Line: statement.Line{Name: name, Memo: memo}}}
	}
	ranked := d.Suggest(
		[]deposit.Credit{credit("王五", "440100010 示例甲"), credit("赵六", "440100010"), credit("赵六", "4410000103"), credit("", "")},
		deposit.Clues{Registered: []deposit.Payer{{Account: 5, Name: "王五"}}, Earlier: []deposit.Payer{{Account: 2, Number: "6200"}}})

	assert.Len(t, ranked[0], 2)
	assert.Equal(t, numbers[4], deposit.Favourite(ranked[0]))
	assert.Equal(t, "The memo has the name 示例甲.", ranked[0][1].Reasons[0].String())
	assert.Empty(t, ranked[1], "nine numbers fit equally")
	assert.Equal(t, numbers[3], deposit.Favourite(ranked[2]))
	assert.Empty(t, ranked[3])
}
