package export_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"bursar/domain/format/export"
	"bursar/domain/money"
)

func sample() export.Sheet {
	return export.Sheet{
		Name:   "工资 2026/12",
		Header: []string{"Account", "Memo", "Amount", "Lines"},
		Rows: [][]export.Cell{
			{export.Text("6222020000000000123"), export.Text("=1+1"), export.Money(-850), export.Count(3)},
			{export.Text("007"), export.Text("张三, 一月"), export.Money(money.Max), export.Count(0)},
		},
	}
}

func TestCSVKeepsTextAsText(t *testing.T) {
	t.Parallel()
	var forPeople, forPrograms bytes.Buffer
	require.NoError(t, sample().Write(&forPeople, export.CSV))
	require.NoError(t, sample().WritePlainCSV(&forPrograms))
	assert.Equal(t, "\uFEFFAccount,Memo,Amount,Lines\r\n6222020000000000123\t,'=1+1,-8.50,3\r\n"+
		"007\t,\"张三, 一月\",99999999999.99,0\r\n", forPeople.String())
	assert.Equal(t, "Account,Memo,Amount,Lines\r\n6222020000000000123,'=1+1,-8.50,3\r\n"+
		"007,\"张三, 一月\",99999999999.99,0\r\n", forPrograms.String())
}

func TestXLSXKeepsTextAsTextAndAmountsExact(t *testing.T) {
	t.Parallel()
	var out bytes.Buffer
	require.NoError(t, sample().Write(&out, export.XLSX))
	file, err := excelize.OpenReader(&out)
	require.NoError(t, err)
	rows, err := file.GetRows("工资 2026 12", excelize.Options{RawCellValue: true})
	require.NoError(t, err)
	assert.Equal(t, [][]string{
		{"Account", "Memo", "Amount", "Lines"},
		{"6222020000000000123", "=1+1", "-8.5", "3"},
		{"007", "张三, 一月", "99999999999.99", "0"},
	}, rows)
	formula, err := file.GetCellFormula("工资 2026 12", "B2")
	require.NoError(t, err)
	assert.Empty(t, formula)
}
