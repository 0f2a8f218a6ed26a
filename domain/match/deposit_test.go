package match_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/statement"
)

func directory(numbers ...string) *match.Directory {
	var accounts []ledger.Account
	for i, number := range numbers {
		accounts = append(accounts, ledger.Account{ID: ledger.AccountID(i + 1), BankAccount: 1, Number: number, Name: "示例" + string(rune('甲'+i))})
	}
	return match.NewDirectory(accounts, nil)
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
		"编号4401-000001":            {"4401000001"},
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
		for _, account := range d.Mentions(&statement.Stored{Line: statement.Line{Memo: memo}}).Numbered {
			got = append(got, account.Number)
		}
		assert.Equal(t, want, got, memo)
	}
}
