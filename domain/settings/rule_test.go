package settings_test

import (
	"slices"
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

func TestARuleReplacesItsNamesakeAndTheChangeIsSpelledOut(t *testing.T) {
	named := func(name, condition string) settings.Rule {
		rule := purchases(condition)
		rule.Name = name
		return rule
	}
	before := settings.Rules{named("a", "hour > 6"), named("b", "hour > 7"), named("same", "true")}
	after, err := before.Without("b").With(named("a", "hour > 8"))
	require.NoError(t, err)
	after, err = after.With(named("c", "hour > 9"))
	require.NoError(t, err)

	var changes []string
	for _, change := range before.Changes(after) {
		changes = append(changes, change.String())
	}
	require.Equal(t, []string{
		"Check “b” removed: Purchase, only if hour > 7, or else “m”",
		"a: was Purchase, only if hour > 6, or else “m”, becomes Purchase, only if hour > 8, or else “m”",
		"Check “c” added: Purchase, only if hour > 9, or else “m”",
	}, changes)

	_, err = before.With(settings.Rule{Name: "d", Businesses: []settings.Business{"deposit"}, Condition: "true", Message: "m"})
	require.Equal(t, "invalid_rule", fault.Code(err), "what the bank has done cannot be refused")
	_, err = slices.Repeat(before[:1], settings.MaxRules).With(named("d", "true"))
	require.Equal(t, "too_many_rules", fault.Code(err))
}
