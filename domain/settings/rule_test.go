package settings_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/settings"
)

func purchases(condition string) settings.Rule {
	return settings.Rule{Name: "n", Businesses: []settings.Business{settings.ForPurchase}, Condition: condition, Message: "m"}
}

func TestConditions(t *testing.T) {
	sunday := settings.NewRuleCase(settings.ForPurchase, 50001, "client:till", time.Date(2026, 12, 27, 9, 0, 0, 0, time.UTC))
	sunday.Wing, sunday.Memo = "一监区", "("
	for condition, code := range map[string]string{
		`amount <= 500 * yuan`:                         "refused_by_rule",
		`amount <= 500 * yuan + 1`:                     "",
		`weekday == 7 && hour >= 9 && date > "2026"`:   "",
		`wing not in ["一监区"] || actor contains "till"`: "",
		`amount % spent == 0`:                          "rule_failed",
		`wing matches memo`:                            "rule_failed",
	} {
		require.NoError(t, purchases(condition).Check(), condition)
		require.Equal(t, code, fault.Code(settings.Rules{purchases(condition)}.Apply(sunday)), condition)
	}
	require.NoError(t, settings.Rules{purchases("false")}.Apply(settings.NewRuleCase(settings.ForPayout, 1, "", time.Time{})))
}

func TestWhatIsRefusedWhenWritten(t *testing.T) {
	for condition, want := range map[string]string{
		`amount <`:                             "at character",
		`amount <= limit`:                      "unknown name limit",
		`amount`:                               "expected bool",
		`amount <= 500.00`:                     "whole fen",
		`amount / 2 < 5`:                       "whole fen",
		`all(1..999999999, # > 0)`:             "cannot run long",
		`amount in 1..999999999`:               "cannot run long",
		`len(repeat(memo, 999999)) > 0`:        "cannot run long",
		`let a = memo + memo; a == ""`:         "cannot run long",
		`now().Hour() > 1`:                     "cannot run long",
		strings.Repeat("1+", 300) + "1 > 0":    "maximum allowed nodes",
		strings.Repeat(" ", 1000) + "amount>0": "at most 1000",
	} {
		require.ErrorContains(t, purchases(condition).Check(), want, condition)
	}
}
