package reconciledb_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/reconciledb"
	"bursar/domain/format/bankfile"
	"bursar/domain/format/charset"
	"bursar/domain/format/sheet/sheettest"
	"bursar/domain/format/table"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

func (f fixture) tryFile(data []byte, options bankfile.Options) (reconcile.ImportReport, error) {
	return db.Write(f.t.Context(), f.DB, f.Clerk, func(tx *db.Tx) (reconcile.ImportReport, error) {
		return reconciledb.ImportFile(f.t.Context(), tx, f.Bank.ID, "december", data, options)
	})
}

func TestArchiveIsOneImport(t *testing.T) {
	f := setup(t)
	const first, twin, last = "2025-12-01,,王五,100.00,3100.00," + zhang, "2025-12-01,,王五,100.00,3200.00," + zhang, "2025-12-02,,赵六,50.00,3250.00," + li
	members := []string{
		"a.csv", string(csv(withBalances, first, twin, last)), "b.csv", string(csv(withBalances, first, twin)),
		"c.sta", ":20:1\n:25:" + f.Bank.Number + "\n:60F:C251202CNY3250,\n:61:251203C50,NTRF\n:86:" + li + "\n:62F:C251203CNY3300,\n-\n",
	}
	_, err := f.tryFile(sheettest.ZIP(append(members, "d.csv", string(csv(withBalances, last, "2025-12-03,,赵六,1.00,9.00,")))...), bankfile.Options{})
	require.ErrorContains(t, err, "d.csv: The balances do not add up")
	assert.Equal(t, "1000.00", f.balance(zhang))

	report, err := f.tryFile(sheettest.ZIP(members...), bankfile.Options{})
	require.NoError(t, err)
	assert.Equal(t, []int{3, 6, 4, 2}, []int{report.Members, report.Lines, report.New, report.Known})
	assert.Equal(t, []string{"3000.00", "300.00", "3300.00"}, []string{report.Opening.String(), report.In.String(), report.Closing.String()})
	assert.Equal(t, []string{"1200.00", "2100.00"}, []string{f.balance(zhang), f.balance(li)})
	assert.Empty(t, f.lines(statement.Held))
	assert.Empty(t, f.Discrepancies())
}

func TestArchiveWithACopyOfAPlainFile(t *testing.T) {
	f := setup(t)
	day := string(csv(plain, "2025-12-01,,王五,+100.00,"+zhang, "2025-12-01,,王五,+100.00,"+zhang))
	_, err := f.tryFile(sheettest.ZIP("a.csv", day, "a (1).csv", day), bankfile.Options{})
	require.NoError(t, err)
	assert.Equal(t, "1200.00", f.balance(zhang))
}

func TestEncodingIsRemembered(t *testing.T) {
	f := setup(t)
	for at, stated := range []charset.Encoding{charset.Big5, ""} {
		data := csv("Date,Amount,Counterparty", []string{"2025-12-01", "2025-12-02"}[at]+",+5.00,\xb3\xaf\xa4\x40")
		report, err := f.tryFile(data, bankfile.Options{Options: table.Options{Encoding: stated}})
		require.NoError(t, err)
		assert.Equal(t, []charset.Encoding{charset.Big5}, report.Encodings)
		assert.Equal(t, "陳一", report.Sample[0].Name)
	}
}
