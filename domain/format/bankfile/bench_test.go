package bankfile_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/format/bankfile"
	"bursar/domain/format/sheet"
	"bursar/domain/format/sheet/sheettest"
	"bursar/domain/money"
)

const benchmarkLines = 100_000

func benchmarkFile(format string) []byte {
	header := []string{"交易日期", "流水号", "对方户名", "对方账号", "借方发生额", "贷方发生额", "余额", "摘要"}
	rows := [][]string{header}
	var text strings.Builder
	var balance money.Amount
	for at := range benchmarkLines {
		amount := money.Amount(1 + at*7919%50_000)
		balance += amount
		serial, memo := fmt.Sprintf("A%09d", at), fmt.Sprintf("44%08d 生活费", at%5000)
		rows = append(rows, []string{(calendar.MustParse("2026-12-01") + calendar.Day(at/4000)).String(),
			serial, "张三", fmt.Sprintf("62%014d", at), "", amount.String(), balance.String(), memo})
		if format == "MT940" {
			fmt.Fprintf(&text, ":61:2612011201C%sNTRFNONREF//%s\n:86:/ORDP//NAME/张三/REMI/%s\n", strings.Replace(amount.String(), ".", ",", 1), serial, memo)
		} else {
			text.WriteString(camtEntry(amount.String(), "CRDT", `<Sts>BOOK</Sts><AcctSvcrRef>`+serial+`</AcctSvcrRef><NtryDtls><TxDtls><RltdPties>`+
				`<Dbtr><Nm>张三</Nm></Dbtr></RltdPties><RmtInf><Ustrd>`+memo+`</Ustrd></RmtInf></TxDtls></NtryDtls>`))
		}
	}
	switch half := len(rows) / 2; format {
	case "MT940":
		return []byte(mt940File(text.String(), strings.Replace((balance+100*money.Yuan).String(), ".", ",", 1)))
	case "camt.053":
		return []byte(camtFile(text.String()))
	case "XLS": // a sheet holds 65,536 rows
		return sheettest.RawXLS(nil, sheettest.XLSCells(rows[:half]), sheettest.XLSCells(slices.Insert(rows[half:], 0, header)))
	}
	return sheettest.Writers[sheet.Format(format)](rows)
}

func BenchmarkRead100000Lines(b *testing.B) {
	for _, format := range []string{"CSV", "XLSX", "XLS", "HTML", "SpreadsheetML", "camt.053", "MT940"} {
		b.Run(format, func(b *testing.B) {
			data := benchmarkFile(format)
			var file bankfile.File
			var err error
			for b.Loop() {
				file, err = bankfile.Statements(data, bankfile.Options{})
				require.NoError(b, err)
			}
			runtime.GC()
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(len(data))/1e6, "MB-file")
			b.ReportMetric(float64(memory.HeapAlloc)/1e6, "MB-held")
			lines := 0
			for _, s := range file.Statements {
				require.Empty(b, s.Warnings)
				lines += len(s.Lines)
			}
			require.Equal(b, benchmarkLines, lines)
		})
	}
}
