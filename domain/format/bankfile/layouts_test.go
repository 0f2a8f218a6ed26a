package bankfile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"bursar/domain/format/bankfile"
	"bursar/domain/format/sheet"
	"bursar/domain/format/sheet/sheettest"
)

// Every fixture holds the same three movements, in one bank's layout.
func TestLayouts(t *testing.T) {
	gbk, tis := simplifiedchinese.GBK, charmap.Windows874
	for _, test := range []struct {
		file     string
		encoding encoding.Encoding
		says     string // account, currency, period, the first line's time, serial, name and account, and the last one's name
	}{
		{"icbc.csv", gbk, "1000000001||||09:30:15||王五|6200000000000001|示例商店"},
		{"icbc-marked.csv", gbk, "1000000001||||09:30:15||王五||示例商店"},
		{"ccb.csv", gbk, "1000000001|CNY||||1-A0001|王五|6200000000000001|示例商店"},
		{"abc.csv", gbk, "1000000001|CNY|2026-12-01|2026-12-31|09:30:15||王五|6200000000000001|示例商店"},
		{"boc.csv", gbk, "1000000001|CNY|2026-12-01|2026-12-31|09:30:15|A0001|王五|6200000000000001|示例商店"},
		{"cmb.csv", gbk, "1000000001|CNY|2026-12-01|2026-12-31|09:30:15|A0001|王五|6200000000000001|示例商店"},
		{"bocom.csv", gbk, "1000000001|CNY|||09:30|A0001|王五|6200000000000001|示例商店"},
		{"psbc.csv", gbk, "1000000001|CNY||||A0001|王五||示例商店"},
		{"scb.tsv", tis, "||||09:30||||"},
		{"scb-thai.tsv", tis, "||||09:30||||"},
		{"ktb.xls", tis, "1000000001|THB|||09:30:15||||"},
		{"kbank.csv", tis, "100-0-00000-1|THB|2026-12-01|2026-12-31|09:30||||"},
		{"statement.xml", gbk, "1000000001|CNY||||A0001|王五|6200000000000001|示例商店"},
		{"statement.sta", gbk, "1000000001|CNY||||A0001|王五||"},
	} {
		for form, data := range savedForms(t, test.file, test.encoding) {
			t.Run(test.file+"/"+form, func(t *testing.T) {
				file, err := bankfile.Statements(data, bankfile.Options{})
				require.NoError(t, err)
				require.Equal(t, "12-01 1200.00, 12-02 150.50, 12-03 -5.00", outline(file))
				s := file.Statements[0]
				first := s.Lines[0]
				assert.Equal(t, test.says, strings.Join([]string{s.Account, s.Currency, s.From.String(), s.To.String(),
					first.Time.String(), first.Serial, first.Name, first.Account, s.Lines[2].Name}, "|"))
				assert.Contains(t, first.Memo, "4401000001")
				assert.Equal(t, test.file == "cmb.csv" || test.file == "psbc.csv", s.Lines[1].Reversal)
				if test.file != "icbc-marked.csv" {
					assert.Equal(t, "3000.00 4345.50", fmt.Sprint(s.Opening, s.Closing))
				}
			})
		}
	}
}

// savedForms returns a fixture in three encodings and, if it is a table, in every format.
func savedForms(t *testing.T, name string, legacy encoding.Encoding) map[string][]byte {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	forms := map[string][]byte{"UTF-8": text}
	for form, to := range map[string]encoding.Encoding{fmt.Sprint(legacy): legacy, "UTF-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		forms[form], err = to.NewEncoder().Bytes(text)
		require.NoError(t, err)
	}
	if strings.HasPrefix(name, "statement.") {
		return forms
	}
	book, err := sheet.Open(text, "")
	require.NoError(t, err)
	var rows [][]string
	for _, row := range book.Sheets[0].Rows {
		rows = append(rows, row.Texts())
	}
	for format, write := range sheettest.Writers {
		forms[string(format)] = write(rows)
	}
	return forms
}
