package prisoner_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/format/table"
	"bursar/domain/ledger"
	"bursar/domain/prisoner"
)

var register = []prisoner.KnownPrisoner{
	{Account: 1, Status: ledger.Active, Number: "1", Name: "示例一", Wing: "一监区"},
	{Account: 2, Status: ledger.Closed, Number: "2", Name: "示例二"},
}

func planned(t *testing.T, rows ...string) prisoner.Roster {
	t.Helper()
	roster, err := prisoner.ReadRoster([]byte("编号,姓名,监区,处遇等级,入监日期\n"+strings.Join(rows, "\n")), table.Options{})
	require.NoError(t, err)
	roster.Plan(register, today)
	return roster
}

func TestWhatARostersRowDoes(t *testing.T) {
	for row, want := range map[string]struct {
		effect prisoner.RosterEffect
		remark string
	}{
		"1,示例一,一监区,,":        {prisoner.RosterUnchanged, ""},
		"1,示例一,,,":           {prisoner.RosterUnchanged, ""},
		"1,示例一,二监区,,":        {prisoner.RosterChanges, ""},
		"1,示例一,,严管,":         {prisoner.RosterChanges, ""},
		"3,示例三,,,2030-03-15": {prisoner.RosterAdmits, ""},
		"3,示例一,,,":           {prisoner.RosterAdmits, "same name"},
		"3,示例二,,,":           {prisoner.RosterAdmits, ""},
		"1,示例三,,,":           {prisoner.RosterBad, "belongs to 示例一"},
		"2,示例二,,,":           {prisoner.RosterBad, "is closed"},
		"01,示例三,,,":          {prisoner.RosterBad, "01"},
		"3,示例三,,,2030-03-16": {prisoner.RosterBad, "has not come yet"},
		"3,示例三,,,someday":    {prisoner.RosterBad, "入监日期"},
		"3,示例三,,特等,":         {prisoner.RosterBad, "处遇等级"},
		"3,,一监区,,":           {prisoner.RosterBad, "姓名"},
	} {
		got := planned(t, row)[0]
		assert.Equal(t, want.effect, got.Effect, row)
		assert.Equal(t, want.remark == "", got.Remark.IsZero(), row)
		assert.Contains(t, got.Remark.String(), want.remark, row)
	}
}

func TestARosterListsAPrisonerOnce(t *testing.T) {
	bad := planned(t, "3,示例三,,,", "4,示例四,,,", "3,示例三,,,").With(prisoner.RosterBad)
	require.Len(t, bad, 1)
	assert.Equal(t, "3 is listed twice (Row 2).", bad[0].Remark.String())
}

func TestARostersDigestFollowsTheRegister(t *testing.T) {
	roster := planned(t, "1,示例一,二监区,,")
	seen := roster.Digest()
	roster.Plan(register, today+1)
	assert.Equal(t, seen, roster.Digest())
	moved := register[0]
	moved.Wing = "三监区"
	roster.Plan([]prisoner.KnownPrisoner{moved}, today)
	assert.NotEqual(t, seen, roster.Digest())
}

func TestWhoCanBeReadmitted(t *testing.T) {
	back := func(on calendar.Day) prisoner.Prisoner {
		return prisoner.Prisoner{Number: "1", Name: "示例一", AdmittedOn: on}
	}
	require.NoError(t, back(today-5).CheckReturn(false, today-5, today))
	require.NoError(t, back(0).CheckReturn(false, today+5, today), "a release that was entered ahead and did not happen")
	assert.Equal(t, "invalid_day on admitted_on", refusal(back(today-6).CheckReturn(false, today-5, today)))
	assert.Equal(t, "prisoner_died", refusal(back(today).CheckReturn(true, today-5, today)))
}
