package payout_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/statement"
)

func TestLinesAreImportedOnlyFromAWholeListOfOurAccount(t *testing.T) {
	whole := payout.Task{Type: payout.Pull, State: payout.Succeeded, Pull: payout.PullResult{Account: "1000000001"}}
	assert.Zero(t, whole.PullTrouble("100-000000-1"))
	assert.Zero(t, with(whole, func(task *payout.Task) { task.Pull.Account = "" }).PullTrouble("1000000001"))

	for _, c := range []struct {
		edit func(*payout.Task)
		want string
	}{
		{func(task *payout.Task) { task.Errors = []string{"app_crashed"} }, "app_crashed"},
		{func(task *payout.Task) { task.State = payout.Failed }, "incomplete"},
		{func(task *payout.Task) { task.Type = payout.Balance }, "incomplete"},
		{func(task *payout.Task) { task.Garbled = true }, "incomplete"},
		{func(task *payout.Task) { task.Pull.Incomplete = true }, "incomplete"},
		{func(task *payout.Task) { task.Pull.Account = "777" }, "another account, 777"},
	} {
		assert.Contains(t, with(whole, c.edit).PullTrouble("1000000001").String(), c.want)
	}
}

func TestABalanceIsOursOnlyIfTheScreenShowsOurAccountOnce(t *testing.T) {
	ours := payout.Reading{Account: "1000000001", Balance: new(money.Amount(70_00))}
	other := payout.Reading{Account: "777", Balance: new(money.Amount(1_00))}
	screen := func(readings ...payout.Reading) payout.Task {
		return payout.Task{State: payout.Succeeded, Balance: payout.BalanceResult{Readings: readings}}
	}
	for name, c := range map[string]struct {
		task payout.Task
		want statement.Reading
	}{
		"among others": {screen(other, ours), statement.Reading{At: noon, Balance: ours.Balance}},
		"missing":      {screen(other), statement.Reading{At: noon}},
		"twice":        {screen(ours, ours), statement.Reading{At: noon}},
		"garbled":      {garbled(screen(ours)), statement.Reading{At: noon, Balance: ours.Balance, Partial: true}},
	} {
		got, read := c.task.BalanceOf("100-000000-1", noon)
		assert.True(t, read, name)
		assert.Equal(t, c.want, got, name)
	}
	_, read := with(screen(ours), func(task *payout.Task) { task.Errors = []string{"timeout"} }).BalanceOf(ours.Account, noon)
	assert.False(t, read)
}
