package reconcile_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/reconcile"
	"bursar/domain/settings"
	"bursar/domain/statement"
)

func TestReadingIncludesWhatWasKnownOrIsPlainlyOlder(t *testing.T) {
	t.Parallel()
	later, yesterday := stored(6, "", 1), stored(6, "", 1)
	yesterday.BookedOn--
	for name, c := range map[string]struct {
		line statement.Stored
		want bool
	}{
		"known before it":         {stored(5, "", 1), true},
		"of the day before":       {yesterday, true},
		"of its day, untimed":     {later, false},
		"five minutes earlier":    {at(11*time.Hour+55*time.Minute, later), true},
		"within the clocks' room": {at(11*time.Hour+57*time.Minute, later), false},
	} {
		assert.Equal(t, c.want, read(0).Includes(c.line, time.UTC), name)
	}
}

func TestOnOneDayAStatementIsLaterOnlyIfItShowsSo(t *testing.T) {
	t.Parallel()
	var none statement.Coverage
	second, third := stored(6, "", 1), stored(7, "", 1)
	second.Position, third.Position = 2, 3
	afterSecond := statement.Figure{Day: day, Position: 2}
	assert.True(t, reconcile.Latest(statement.Figure{Day: day - 1}, read(0), nil, none).IsReading())
	assert.False(t, reconcile.Latest(statement.Figure{Day: day + 1}, read(0), nil, none).IsReading())
	assert.True(t, reconcile.Latest(afterSecond, read(0), []statement.Stored{third}, none).IsReading())
	assert.False(t, reconcile.Latest(afterSecond, read(0), []statement.Stored{second}, none).IsReading(), "it has a line that the reading lacks")
	assert.False(t, reconcile.Latest(afterSecond, read(0), nil, covering(day, day)).IsReading(), "it has the whole day")
}

func TestReadingIsTrustedOnlyWhenNothingWasMoving(t *testing.T) {
	t.Parallel()
	underWay := []payout.Payout{sent(ledger.BankSubmitted)}
	for name, c := range map[string]struct {
		kind    ledger.BankAccountKind
		after   time.Duration // noon
		partial bool
		recent  []statement.Stored
		unseen  []payout.Payout
		trusted bool
	}{
		"all is still":                 {recent: []statement.Stored{stored(5, "", 1)}, trusted: true},
		"part of the balance":          {partial: true},
		"a line has turned up":         {recent: []statement.Stored{stored(6, "", 1)}},
		"a known line is later":        {recent: []statement.Stored{at(12*time.Hour+4*time.Minute, stored(5, "", 1))}},
		"a pool, soon after a payout":  {kind: ledger.Pooled, after: 59 * time.Minute, unseen: underWay},
		"a pool, over an hour after":   {kind: ledger.Pooled, after: 61 * time.Minute, unseen: underWay, trusted: true},
		"dedicated, however long":      {kind: ledger.Dedicated, after: 48 * time.Hour, unseen: underWay},
		"dedicated, before the payout": {kind: ledger.Dedicated, after: -4 * time.Minute, unseen: underWay, trusted: true},
	} {
		reading := statement.Reading{At: noon.Add(c.after), Balance: new(money.Amount(0)), Partial: c.partial, LastLine: 5}
		assert.Equal(t, c.trusted, reconcile.DistrustReading(ledger.BankAccount{Kind: c.kind}, reading, c.recent, c.unseen, time.UTC).IsZero(), name)
	}
}

func TestStatementIsOverdueAfterItsDaysAndLinesTwoDaysLater(t *testing.T) {
	t.Parallel()
	for setting, days := range map[int]calendar.Day{0: 3, 7: 7} {
		rules := settings.Settings{StatementDays: setting}
		_, overdue := reconcile.Overdue(bank, stated(0, day), day+days, rules)
		assert.False(t, overdue, setting)
		_, overdue = reconcile.Overdue(bank, stated(0, day), day+days+1, rules)
		assert.True(t, overdue, setting)
		assert.Equal(t, time.Duration(days+2)*24*time.Hour, reconcile.ConfirmWithin(rules), setting)
	}
}
