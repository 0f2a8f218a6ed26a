package bankfile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/format/bankfile"
	"bursar/domain/statement"
)

func camtFile(content string) string {
	return `<Document><BkToCstmrStmt><Stmt><Acct><Id><IBAN>XX01</IBAN></Id></Acct>` + content + `</Stmt></BkToCstmrStmt></Document>`
}

func camtEntry(amount, direction, rest string) string {
	return `<Ntry><Amt Ccy="CNY">` + amount + `</Amt><CdtDbtInd>` + direction + `</CdtDbtInd><BookgDt><Dt>2026-12-01</Dt></BookgDt>` + rest + "</Ntry>\n"
}

func camtBatch(amounts ...string) string {
	details := ""
	for _, amount := range amounts {
		details += `<TxDtls><AmtDtls><TxAmt><Amt Ccy="CNY">` + amount + `</Amt></TxAmt></AmtDtls><RmtInf><Ustrd>for ` + amount + `</Ustrd></RmtInf></TxDtls>`
	}
	return `<AcctSvcrRef>B1</AcctSvcrRef><NtryDtls>` + details + `</NtryDtls>`
}

func camtBalance(kind, amount, direction string) string {
	return `<Bal><Tp><CdOrPrtry><Cd>` + kind + `</Cd></CdOrPrtry></Tp><Amt Ccy="CNY">` + amount + `</Amt><CdtDbtInd>` + direction + `</CdtDbtInd></Bal>`
}

func linesOf(t *testing.T, text string) []statement.Line {
	t.Helper()
	file, err := bankfile.Statements([]byte(text), bankfile.Options{})
	require.NoError(t, err)
	return file.Statements[0].Lines
}

func TestCamt(t *testing.T) {
	five := camtEntry("5", "DBIT", "")
	for name, test := range map[string][2]string{
		"details that sum":       {camtEntry("30.00", "CRDT", camtBatch("10.00", "20.00")), "12-01 10.00, 12-01 20.00"},
		"details that do not":    {camtEntry("30.00", "CRDT", camtBatch("10.00", "19.00")), "12-01 30.00"},
		"a reversal, as written": {camtEntry("6.00", "DBIT", "<RvslInd>true</RvslInd>"), "12-01 -6.00"},
		"pending, old and new":   {five + camtEntry("1", "CRDT", "<Sts>PDNG</Sts>") + camtEntry("1", "CRDT", "<Sts><Cd>INFO</Cd></Sts>"), "12-01 -5.00, ?"},
		"overdrawn":              {camtBalance("PRCD", "2", "CRDT") + camtBalance("CLBD", "3", "DBIT") + five, "12-01 -5.00"},
		"a page that is short":   {camtBalance("ITBD", "9", "CRDT") + camtBalance("ITBD", "3", "CRDT") + five, "12-01 -5.00, !"},
		"a count that differs":   {"<TxsSummry><TtlNtries><NbOfNtries>2</NbOfNtries></TtlNtries></TxsSummry>" + five, "12-01 -5.00, !"},
		"a third decimal":        {camtEntry("1.005", "CRDT", ""), "invalid_amount"},
		"no direction":           {camtEntry("1", "", ""), "unknown_direction"},
		"no date":                {strings.ReplaceAll(five, "2026-12-01", ""), "invalid_date"},
		"two currencies":         {five + strings.ReplaceAll(five, "CNY", "USD"), "mixed_currencies"},
		"deep nesting":           {strings.Repeat("<a>", 100_000), "xml_too_deep"},
	} {
		assert.Equal(t, test[1], outcome(camtFile(test[0]), bankfile.Options{}), name)
	}
	assert.Equal(t, "damaged_file", outcome(strings.TrimSuffix(camtFile(five), "</Document>"), bankfile.Options{}))
	assert.Equal(t, "unknown_format", outcome("<Document><BkToCstmrAcctRpt><Rpt/></BkToCstmrAcctRpt></Document>", bankfile.Options{}))
}

func TestCamtBatchLines(t *testing.T) {
	split := linesOf(t, camtFile(camtEntry("30", "CRDT", camtBatch("10", "20"))))
	assert.Equal(t, []string{"B1/1", "for 10", "B1/2", "for 20"}, []string{split[0].Serial, split[0].Memo, split[1].Serial, split[1].Memo})
	whole := linesOf(t, camtFile(camtEntry("31", "CRDT", camtBatch("10", "20"))))
	assert.Empty(t, whole[0].Memo, "one detail's memo would send all the money to one prisoner")
}

func TestCamtReturnNamesThePayee(t *testing.T) {
	line := linesOf(t, camtFile(camtEntry("5", "CRDT", `<NtryDtls><TxDtls><Refs><EndToEndId>P-7</EndToEndId></Refs><RltdPties>
		<Dbtr><Nm>示例监狱</Nm></Dbtr><DbtrAcct><Id><IBAN>XX01</IBAN></Id></DbtrAcct><Cdtr><Nm>张三</Nm></Cdtr>
		</RltdPties><RtrInf/></TxDtls></NtryDtls>`)))[0]
	assert.True(t, line.Reversal)
	assert.Equal(t, "张三 P-7", line.Name+" "+line.Reference)
}
