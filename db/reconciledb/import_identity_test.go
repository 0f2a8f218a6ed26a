package reconciledb_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/simplifiedchinese"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/reconciledb"
	"bursar/db/statementdb"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/statement"
)

const (
	bare     = "交易日期,收入金额,对方户名,摘要"
	lateFile = "2025-12-01,A1,王五,200.00,3200.00," + zhang
)

var lateInBangkok = payout.Line{
	Fingerprint: "f1", BookedAt: time.Date(2025, 12, 1, 23, 30, 0, 0, time.FixedZone("", 7*60*60)), Amount: 200 * money.Yuan, Memo: zhang,
}

func (f fixture) allLines() []statement.Stored {
	return dbtest.Get(f.Books, func(tx *db.Tx) ([]statement.Stored, error) {
		return statementdb.LinesWhere(f.t.Context(), tx, `true order by l.id`)
	})
}

func TestLineKeepsTheBanksDayAndItsInstant(t *testing.T) {
	f := setup(t)
	const timed = "交易时间,流水号,支出金额"
	f.load(timed, "2025-12-01 09:00:00,B1,5.00")
	f.pull(lateInBangkok)
	assert.Zero(t, f.load(withBalances, lateFile).New)
	f.load(timed, "2025-12-02 09:00:00,B2,5.00")
	assert.Equal(t, "1200.00", f.balance(zhang))

	starts := db.Map(f.allLines(), func(line statement.Stored) string {
		from, _ := line.Span(time.FixedZone("site", 8*60*60))
		return line.BookedOn.String() + " " + from.UTC().Format("15:04")
	})
	assert.Equal(t, []string{"2025-12-01 02:00", "2025-12-01 16:30", "2025-12-02 02:00"}, starts)
}

func TestLineStoredUnderTheSitesDayIsNotCreditedAgain(t *testing.T) {
	asReleased := func(t *testing.T) fixture {
		t.Helper()
		f := setup(t)
		f.pull(pulled("f1", "2025-12-02 00:30", "200", "", zhang))
		f.exec(`delete from bank_clocks; update statement_lines set utc_offset = 0; update line_sightings set utc_offset = 0`)
		return f
	}
	t.Run("pulled again", func(t *testing.T) {
		f := asReleased(t)
		assert.Zero(t, f.pull(lateInBangkok).New)
		assert.Zero(t, f.load(withBalances, lateFile).New)
		assert.Equal(t, "1200.00", f.balance(zhang))
		assert.Zero(t, f.reconcile().Difference)
	})
	t.Run("filed before any pull", func(t *testing.T) {
		f := asReleased(t)
		f.load(withBalances, lateFile)
		held := f.lines(statement.Held)
		require.Len(t, held, 1)
		f.Do(f.Clerk, func(tx *db.Tx) error {
			return reconciledb.DecideHeld(t.Context(), tx, []int64{held[0].ID}, true, "asked the bank")
		})
		assert.Zero(t, f.pull(lateInBangkok).New)
		assert.Equal(t, "1200.00", f.balance(zhang))
		assert.True(t, f.reconcile().Clean())
	})
}

func TestNameInAnotherEncodingIsNotASecondDeposit(t *testing.T) {
	f := setup(t)
	const header, deposit = "Date,Credit,Counterparty,Memo", "2025-12-01,500.00,叶伟," + zhang
	for _, rows := range [][]string{{header, deposit}, {header, deposit, "2025-12-01,30.00,赵六," + li}} {
		encoded, err := simplifiedchinese.GBK.NewEncoder().Bytes(csv(rows...))
		require.NoError(t, err)
		f.load(string(encoded))
	}
	assert.Equal(t, []string{"1500.00", "2030.00"}, []string{f.balance(zhang), f.balance(li)})
}

func TestDaySplitBetweenEqualLinesIsHeld(t *testing.T) {
	row := func(day int, amount string) string {
		return fmt.Sprintf("2025-12-%02d,%s,王五,%s", day, amount, zhang)
	}
	equal := row(2, "200")
	for name, c := range map[string]struct {
		first, second []string
		held          int
	}{
		"where the files meet":   {[]string{row(1, "1"), equal}, []string{equal, row(3, "3")}, 1},
		"a day that we have all": {[]string{row(1, "1"), equal, row(3, "3")}, []string{equal, row(3, "3"), row(4, "4")}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			f := setup(t)
			f.load(append([]string{bare}, c.first...)...)
			f.load(append([]string{bare}, c.second...)...)
			assert.Zero(t, f.load(append([]string{"exported again", bare}, c.second...)...).New)
			assert.Len(t, f.lines(statement.Held), c.held)
		})
	}
}

func TestBarePullsPairWithAFileOfEqualAmounts(t *testing.T) {
	var pull []payout.Line
	rows := []string{"交易日期,流水号,对方户名,对方账号,收入金额,摘要"}
	for i := range 300 {
		line := pulled(fmt.Sprint("f", i), fmt.Sprintf("2025-12-01 %02d:%02d", 8+i/60, i%60), "200", "", "")
		line.Account = fmt.Sprintf("6200****%04d", i%250)
		pull, rows = append(pull, line), append(rows, fmt.Sprintf("2025-12-01,S%d,示例,62000000%04d,200.00,%s", i, i%250, zhang))
	}
	slices.Reverse(rows[1:])
	for _, pullFirst := range []bool{true, false} {
		t.Run(fmt.Sprint(pullFirst), func(t *testing.T) {
			f := setup(t)
			if pullFirst {
				f.pull(pull...)
			}
			f.load(rows...)
			f.pull(pull...)
			lines := f.allLines()
			require.Len(t, lines, len(pull))
			for _, line := range lines {
				require.Equal(t, zhang, line.Memo)
				require.NotContains(t, line.Account, "*")
				require.NotEmpty(t, line.Fingerprint)
			}
		})
	}
}
