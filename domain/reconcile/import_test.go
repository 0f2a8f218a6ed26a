package reconcile_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/bankfile"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

var otherBank = ledger.BankAccount{ID: 2, Number: "2000000002"}

// daily returns a day's statement, with a line for each amount.
func daily(on calendar.Day, opening money.Amount, amounts ...money.Amount) statement.Statement {
	s := statement.Statement{Account: "1000-0000-01", From: on, To: on, Opening: new(opening), Closing: &opening}
	for i, amount := range amounts {
		opening += amount
		s.Lines = append(s.Lines, statement.Line{BookedOn: on, Amount: amount, Row: i + 1})
	}
	return s
}

func fileOf(statements ...statement.Statement) bankfile.File {
	return bankfile.File{Statements: statements}
}

func accept(file bankfile.File) ([]reconcile.AcceptedFile, reconcile.ImportReport, error) {
	return reconcile.AcceptParts(file, bank, []ledger.BankAccount{bank, otherBank}, "CNY")
}

func TestFileIsRefusedWhole(t *testing.T) {
	t.Parallel()
	sound := daily(day, 0, 5)
	for name, c := range map[string]struct {
		file bankfile.File
		code string
	}{
		"a stranger's account":     {fileOf(sound, statement.Statement{Account: "3000000003"}), "other_bank_account"},
		"only our other account":   {fileOf(statement.Statement{Account: otherBank.Number}), "other_bank_account"},
		"another currency":         {fileOf(sound, statement.Statement{Currency: "THB"}), "other_currency"},
		"balances do not add up":   {fileOf(sound, statement.Statement{Warnings: []statement.Warning{{Unbalanced: true}}}), "unbalanced_statement"},
		"one member of an archive": {bankfile.File{Members: []bankfile.File{fileOf(sound), fileOf(statement.Statement{Currency: "THB"})}}, "other_currency"},
	} {
		parts, _, err := accept(c.file)
		assert.Equal(t, c.code, fault.Code(err), name)
		assert.Empty(t, parts, name)
	}
}

func TestStatementsAreJoinedOldestFirstAndEachCountsOnce(t *testing.T) {
	t.Parallel()
	parts, report, err := accept(fileOf(daily(day+1, 1150, 7), daily(day, 1000, 200, -50), statement.Statement{Account: otherBank.Number}, daily(day, 1000, 200, -50)))
	require.NoError(t, err)
	var amounts []money.Amount
	for _, line := range parts[0].Lines {
		amounts = append(amounts, line.Amount)
	}
	assert.Equal(t, []money.Amount{200, -50, 7}, amounts)
	assert.Equal(t, []money.Amount{1000, 207, 50, 1157}, []money.Amount{*report.Opening, report.In, report.Out, *report.Closing})
	assert.Equal(t, []calendar.Day{day, day + 1}, []calendar.Day{report.From, report.To})
	assert.Len(t, report.Warnings, 2, "of the other account, and of the repeat")
	assert.Len(t, parts[0].Batch(day+5, bank.OpeningDate).Extents, 2)

	_, report, err = accept(fileOf(daily(day, 1000, 200, -200), daily(day, 1000, 200, -200)))
	require.NoError(t, err)
	assert.Equal(t, 4, report.Lines, "one that leaves the balance as it was can follow itself")
}

func TestLineThatTwoMembersShareCountsOnceInTheSums(t *testing.T) {
	t.Parallel()
	parts, report, err := accept(bankfile.File{Members: []bankfile.File{fileOf(daily(day, 0, 200, -50)), fileOf(daily(day, 0, 200, -50, 7))}})
	require.NoError(t, err)
	counted := map[int64]bool{}
	report.DiscountRepeats(parts[0].Lines, []int64{1, 2}, counted)
	report.DiscountRepeats(parts[1].Lines, []int64{1, 2, 3}, counted)
	assert.Equal(t, []money.Amount{207, 50, 157}, []money.Amount{report.In, report.Out, *report.Closing})
	assert.Equal(t, 5, report.Again().Known)
}

func TestUnsignedAmountsAreNeverTakenForDepositsUnasked(t *testing.T) {
	t.Parallel()
	s := daily(day, 700, 200)
	s.Unsigned = statement.AllUnsigned
	_, report, err := accept(fileOf(s))
	require.NoError(t, err)
	assert.Equal(t, "unsigned_amounts", fault.Code(report.CheckDirection(false)))
	require.NoError(t, report.CheckDirection(true))

	// We have 1100, and the line leaves 900. Read as money in, it starts from 700.
	s.Unsigned = statement.FirstUnsigned
	parts, _, err := accept(fileOf(s))
	require.NoError(t, err)
	assert.Equal(t, "unknown_direction", fault.Code(parts[0].CheckAgainst([]statement.Gap{{Before: day, Missing: -400}})))
	assert.NoError(t, parts[0].CheckAgainst([]statement.Gap{{Before: day, Missing: -300}}))
}

func TestLineMayBeTenDaysAhead(t *testing.T) {
	t.Parallel()
	require.NoError(t, reconcile.CheckDates(daily(day+10, 0, 5).Lines, day))
	assert.Equal(t, "future_date", fault.Code(reconcile.CheckDates(daily(day+11, 0, 5).Lines, day)))
	assert.Equal(t, "future_date", fault.Code(reconcile.CheckDates([]statement.Line{{BookedOn: day + 11}}, day)))
}

func TestTextIsCutByCharactersToWhatCanBeStored(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "张三生", reconcile.Storable("张\x00三\xff生活费", 3))
}

func TestPullKeepsTheBanksOwnDay(t *testing.T) {
	t.Parallel()
	site, bangkok := time.FixedZone("", 8*3600), time.FixedZone("", 7*3600)
	late := payout.Line{Fingerprint: "f2", Amount: 200, BookedAt: time.Date(2026, time.March, 2, 23, 30, 0, 0, bangkok)}
	lines, err := reconcile.PulledLines([]payout.Line{
		{Fingerprint: "f3", Amount: 200, BookedAt: time.Date(2026, time.March, 2, 16, 45, 10, 0, time.UTC)},
		late, late,
		{Fingerprint: "f1", Amount: 200, BookedAt: day.Start(bangkok)},
	}, site)
	require.NoError(t, err)
	var got []string
	for _, line := range lines {
		got = append(got, line.Serial+" "+line.BookedOn.String()+" "+line.Time.String())
	}
	assert.Equal(t, []string{"f1 2026-03-02 ", "f2 2026-03-02 23:30", "f3 2026-03-03 00:45:10"}, got)

	_, err = reconcile.PulledLines([]payout.Line{late, {Amount: 200}}, site)
	assert.Equal(t, "undated_line", fault.Code(err))
}

func TestAnswersAreRememberedButNotThatAllIsMoneyIn(t *testing.T) {
	t.Parallel()
	var stated, remembered bankfile.Options
	remembered.Encoding, remembered.Mapping, remembered.AllMoneyIn = "GBK", &bankfile.Mapping{}, true
	stated.Encoding = "Big5"
	want := stated
	want.Mapping = remembered.Mapping
	assert.Equal(t, want, reconcile.OverlayOptions(stated, remembered))
	assert.NotEqual(t, reconcile.File{Options: stated}.Reading(), reconcile.File{Options: want}.Reading(), "a confirmation is tied to its preview")
}
