package bankfile_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/format/bankfile"
	"bursar/domain/money"
	"bursar/domain/statement"
)

func TestOnlyWholeDaysAreCovered(t *testing.T) {
	opened := calendar.MustParse("2026-11-30")
	period := func(from, to string) string {
		return "<FrToDt><FrDtTm>2026-12-" + from + "+08:00</FrDtTm><ToDtTm>2026-12-" + to + "+08:00</ToDtTm></FrToDt>"
	}
	dated := func(kind, day string) string {
		return `<Bal><Tp><Cd>` + kind + `</Cd></Tp><Amt Ccy="CNY">5</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2026-12-` + day + `</Dt></Dt></Bal>`
	}
	balances := camtBalance("OPBD", "5", "CRDT") + camtBalance("CLBD", "5", "CRDT")
	swift := func(opening, line, closing string) string {
		return fmt.Sprintf(":20:1\n:25:1\n:%sCNY5,\n:61:2612%sC0,NMSC\n:%sCNY5,\n-\n", opening, line, closing)
	}
	table := func(title string) string { return "起止日期：" + title + "\n日期,收入\n2026-12-02,5" }
	noon := camtFile(period("01T00:00:00", "03T12:30:00") + balances)
	firstPage := swift("60F:C261130", "02", "62M:C261205")
	for name, c := range map[string][2]string{
		"to the end of a day":        {camtFile(period("01T00:00:00", "03T23:59:59")), "123"},
		"to noon":                    {noon, "12"},
		"to the start of a day":      {camtFile(period("01T00:00:00", "03T00:00:00")), "12"},
		"from noon":                  {camtFile(period("01T12:30:00", "03T23:59:59") + balances), "23"},
		"resumed at noon":            {noon + camtFile(period("03T12:30:00", "04T23:59:59")+balances), "1234"},
		"an afternoon left out":      {noon + camtFile(period("04T00:00:00", "04T23:59:59")+balances), "124"},
		"more pages":                 {camtFile("<StmtPgntn><PgNb>1</PgNb><LastPgInd>false</LastPgInd></StmtPgntn>" + period("01T00:00:00", "03T23:59:59") + camtEntry("1", "CRDT", "")), ""},
		"a later page":               {camtFile("<StmtPgntn><PgNb>2</PgNb><LastPgInd>true</LastPgInd></StmtPgntn>" + period("01T00:00:00", "03T23:59:59") + camtEntry("1", "CRDT", "")), "23"},
		"camt with balances alone":   {camtFile(dated("OPBD", "01") + dated("CLBD", "03")), "123"},
		"MT940 with balances alone":  {":20:1\n:25:1\n:60F:C261130CNY5,\n:62F:C261203CNY5,\n-", "123"},
		"the first page of an MT940": {firstPage, "1"},
		"both pages of an MT940":     {firstPage + swift("60M:C261205", "03", "62F:C261205"), "12345"},
		"a table of whole days":      {table("2026-12-01 00:00:00 至 2026-12-03 23:59:59"), "123"},
		"a table from noon to noon":  {table("2026-12-01 12:00 至 2026-12-03 12:30"), "2"},
	} {
		file, err := bankfile.Statements([]byte(c[0]), bankfile.Options{})
		require.NoError(t, err, name)
		var extents []statement.Extent
		for _, s := range file.Statements {
			if extent, placed := s.Extent(opened + 30); placed {
				if s.Opening != nil {
					extent.Drift = new(money.Amount(0))
				}
				extents = append(extents, extent)
			}
		}
		covered := ""
		for day := opened + 1; day < opened+10; day++ {
			if statement.Chain(opened, extents).Covers(day, day) {
				covered += fmt.Sprint(int(day - opened))
			}
		}
		assert.Equal(t, c[1], covered, name)
	}
}
