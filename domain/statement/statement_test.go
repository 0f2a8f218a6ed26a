package statement_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

func TestNormalise(t *testing.T) {
	for text, want := range map[string]string{
		"张　三":                "张三",
		" Ｚhang\u200b san\t": "ZHANGSAN",
		"４４０１ ０００００１":        "4401000001",
		"示例（北京）":             "示例(北京)",
	} {
		assert.Equal(t, want, statement.Normalise(text))
	}
}

func TestIsFiller(t *testing.T) {
	for _, serial := range []string{"", "000000", "--", "NONREF", "NotProvided"} {
		assert.True(t, statement.IsFiller(serial), serial)
	}
	for _, serial := range []string{"0001", "A0", "100"} {
		assert.False(t, statement.IsFiller(serial), serial)
	}
}

func TestSpanIsAsPreciseAsTheBank(t *testing.T) {
	line := statement.Line{BookedOn: calendar.MustParse("2026-12-01")}
	from, until := line.Span(time.UTC)
	assert.Equal(t, 24*time.Hour, until.Sub(from))

	line.Time = statement.TimeOfDay{SinceMidnight: 9*time.Hour + 30*time.Minute, Precision: time.Minute}
	from, until = line.Span(time.UTC)
	assert.Equal(t, time.Date(2026, 12, 1, 9, 30, 0, 0, time.UTC), from)
	assert.Equal(t, time.Minute, until.Sub(from))
	assert.Equal(t, "09:30", line.Time.String())
}

func TestOnlyUnbalancedWarningsRefuse(t *testing.T) {
	var s statement.Statement
	s.Warn("The statement has no lines.")
	require.NoError(t, s.CheckBalanced())
	s.WarnUnbalanced("The statement has no lines.")
	assert.Equal(t, "unbalanced_statement", fault.Code(s.CheckBalanced()))
}

func TestTheShortCutInNFKCChangesNoResult(t *testing.T) {
	for r := range rune(0xA100) {
		text := "a" + string(r) + "张"
		require.Equal(t, norm.NFKC.String(text), statement.NFKC(text), "%U", r)
	}
}

func TestLaterSightingAddsItsEvidence(t *testing.T) {
	type line = statement.Line
	full := line{Name: "示例贸易有限公司", Account: "6200000000000001", Memo: "退汇 4401000001", Reversal: true}
	for name, c := range map[string][3]line{
		"blanks":        {{}, full, full},
		"cut or masked": {{Name: "示例贸易", Account: "6200****0001", Memo: "退汇"}, full, full},
		"nothing new":   {full, {Name: "示例**有限公司", Account: "0001", Memo: "4401000001"}, full},
		"other words":   {{Name: "王五", Memo: "转账"}, {Name: "WANG WU", Memo: "4401000001"}, {Name: "王五", Memo: "转账 4401000001"}},
	} {
		before, seen := statement.Stored{Line: c[0]}, statement.Sighting{Line: c[1]}
		after := before.With(seen)
		assert.Equal(t, c[2], after.Line, name)
		assert.Equal(t, c[0] == c[2], after.SameEvidence(before), name)
		assert.Equal(t, after, after.With(seen), name)
	}
}

func TestUnitedLineTakesAFilesDayAndNeverAPulls(t *testing.T) {
	pulled := statement.Stored{Line: statement.Line{BookedOn: day}, Fingerprint: "f1", Position: 4}
	filed := statement.Stored{Line: statement.Line{BookedOn: day + 1, Serial: "A1", Name: "王五"}, Position: 2}
	inPull := []statement.Seen{{Sighting: statement.Sighting{Line: statement.Line{BookedOn: day, Serial: "f1"}, Source: statement.FromFarm}}}
	inFile := []statement.Seen{{Sighting: statement.Sighting{Line: filed.Line, Source: statement.FromTable}, File: 1}}

	want := statement.Stored{Line: filed.Line, Fingerprint: "f1", Position: 2}
	assert.Equal(t, want, pulled.Unite(inPull, filed, inFile))
	assert.Equal(t, want, filed.Unite(inFile, pulled, inPull))
}

func TestSealCoversAllThatABookingRestsOn(t *testing.T) {
	type stored = statement.Stored
	type line = statement.Line
	seen := map[string]bool{}
	for _, one := range []stored{
		{}, {ID: 1}, {BankAccount: 1}, {Key: ref.ID{1}}, {Status: statement.Held}, {Twin: 1}, {Fingerprint: "x"}, {Why: "x"}, {Match: ref.ID{1}}, {Round: 1},
		{Line: line{BookedOn: 1}}, {Line: line{Time: at(0, 1)}}, {Line: line{Amount: 1}}, {Line: line{Balance: new(money.Amount(0))}}, {Line: line{Reversal: true}},
		{Line: line{Serial: "x"}}, {Line: line{Name: "x"}}, {Line: line{Account: "x"}}, {Line: line{SubAccount: "x"}},
		{Line: line{Memo: "x"}}, {Line: line{Summary: "x"}}, {Line: line{Reference: "x"}},
	} {
		assert.False(t, seen[string(one.Content())], "%+v", one)
		seen[string(one.Content())] = true
	}
}

func TestLineThatIsExplainedAgainStartsANewRound(t *testing.T) {
	line := statement.Stored{Status: statement.AsDeposit, Why: "before", Round: 1}
	assert.Equal(t, statement.Stored{Status: statement.AsFee, Round: 1}, statement.Explanation{Line: line, As: statement.AsFee}.Explained())
	assert.Equal(t, 2, statement.Explanation{Line: line, As: statement.AsFee, Again: true}.Explained().Round)
}

func TestEveryStatusWaitsIsBookedOrIsOutOfReach(t *testing.T) {
	var waiting, neither []statement.Status
	for _, status := range statement.Statuses {
		assert.NotEmpty(t, status.Label(), status)
		if status.Waits() {
			waiting = append(waiting, status)
		} else if !status.Booked() {
			neither = append(neither, status)
		}
	}
	assert.ElementsMatch(t, []statement.Status{statement.Unexplained, statement.InSuspense}, waiting)
	assert.ElementsMatch(t, []statement.Status{
		statement.Held, statement.Duplicate, statement.Withdrawn, statement.BeforeOpening, statement.NoMoney, statement.Refunded,
	}, neither)
}
