package reconciledb_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/reconciledb"
	"bursar/db/statementdb"
	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/format/bankfile"
	"bursar/domain/ledger"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

var ordinary = []string{
	withBalances, "2025-12-01,A1,王五,200.00,3200.00,4401000001 生活费", "2025-12-02,A2,赵六,150.00,3350.00,给弟弟", "2025-12-03,A3,,-5.00,3345.00,账户管理费",
}

func TestImportCreditsSuspendsAndReportsOnce(t *testing.T) {
	f := setup(t)
	assert.Equal(t, 3, f.load(ordinary...).New)
	again := f.load(ordinary...)
	assert.Equal(t, [3]int{3, 0, 3}, [3]int{again.Lines, again.New, again.Known})
	assert.Zero(t, f.load(append([]string{"exported again"}, ordinary...)...).New)

	assert.Equal(t, "1200.00", f.balance(zhang))
	assert.Equal(t, "150.00", f.House(ledger.Suspense).Book.String())
	assert.Equal(t, []string{"150.00"}, f.open(discrepancy.UnidentifiedCredit))
	assert.Equal(t, []string{"-5.00"}, f.open(discrepancy.UnexplainedDebit))
	assert.Len(t, f.Discrepancies(), 2)
}

func TestReportPutsWhatNeedsAttentionFirstAndCountsAll(t *testing.T) {
	f := setup(t)
	rows := append([]string{plain}, slices.Repeat([]string{"2025-12-01,,王五,1.00,4401000001"}, reconcile.SampleSize+5)...)
	report := f.load(append(rows, "2025-12-02,,赵六,150.00,给弟弟")...)

	assert.Equal(t, []string{"suspense 1 150.00", "deposit 105 105.00"},
		db.Map(report.Tallies, func(tally reconcile.StatusTally) string {
			return fmt.Sprintf("%s %d %s", tally.Status, tally.Lines, tally.Amount)
		}))
	require.Len(t, report.Sample, reconcile.SampleSize)
	assert.Equal(t, statement.InSuspense, report.Sample[0].Status)
	assert.IsIncreasing(t, db.Map(report.Sample[1:], func(line reconcile.LineOutcome) int64 { return line.ID }))
}

func TestEqualDepositsAreCounted(t *testing.T) {
	f := setup(t)
	const deposit = "2025-12-01,000000,王五,200.00,4401000001"
	f.load(plain, deposit, deposit)
	f.load(plain, deposit, deposit, "2025-12-02,,王五,50.00,4401000001")
	assert.Equal(t, "1450.00", f.balance(zhang))
	assert.Equal(t, 1, f.load(plain, deposit, deposit, deposit).New)
	assert.Equal(t, "1650.00", f.balance(zhang))
}

func TestOverlappingImportsAtOnceCreditOnce(t *testing.T) {
	f := setup(t)
	var imports sync.WaitGroup
	for _, title := range []string{"one", "two", "three", "three"} {
		imports.Go(func() {
			_, err := f.try(append([]string{title}, ordinary...)...)
			assert.NoError(t, err)
		})
	}
	imports.Wait()
	assert.Equal(t, "1200.00", f.balance(zhang))
}

func TestRefusedFileStoresNothing(t *testing.T) {
	f := setup(t)
	for code, rows := range map[string][]string{
		"other_bank_account":   append([]string{"账号：2000000002"}, ordinary...),
		"other_currency":       append([]string{"账号：1000000001,币种：美元"}, ordinary...),
		"unbalanced_statement": append(ordinary[:3:3], "2025-12-03,A3,,-5.00,3300.00,账户管理费"),
		"invalid_amount":       append(ordinary[:3:3], "2025-12-03,A3,,abc,3345.00,账户管理费"),
	} {
		_, err := f.try(rows...)
		assert.Equal(t, code, fault.Code(err), err)
	}
	assert.Zero(t, dbtest.Get(f.Books, func(tx *db.Tx) (int, error) {
		return db.Value[int](t.Context(), tx, `select (select count(*) from statement_files) + (select count(*) from statement_lines)`)
	}))
}

func TestLinesUpToTheOpeningDateAreNeverPosted(t *testing.T) {
	f := setup(t)
	report := f.load(withBalances, "2025-11-30,A0,王五,70.00,3000.00,4401000001", ordinary[1])
	assert.Empty(t, report.Gaps)
	assert.Len(t, f.lines(statement.BeforeOpening), 1)
	assert.Equal(t, "1200.00", f.balance(zhang))
}

func TestGapIsNamedUntilItIsFilled(t *testing.T) {
	f := setup(t)
	coverage := func() statement.Coverage {
		return dbtest.Get(f.Books, func(tx *db.Tx) (statement.Coverage, error) { return statementdb.Coverage(t.Context(), tx, f.Bank) })
	}
	first := calendar.MustParse("2025-12-01")
	f.load(withBalances, ordinary[1])
	assert.Len(t, f.load(withBalances, ordinary[3]).Gaps, 1)
	assert.Equal(t, []string{"150.00"}, f.open(discrepancy.StatementGap))
	assert.False(t, coverage().Covers(first, first+1))

	f.load(withBalances, ordinary[2])
	assert.Empty(t, f.open(discrepancy.StatementGap))
	assert.True(t, coverage().Covers(first, first+1))
	assert.False(t, coverage().Covers(first, first+2), "an export may stop in the middle of its last day")
}

func TestPartsOfOneDayInAnyOrderGiveItsLastBalance(t *testing.T) {
	f := setup(t)
	for _, row := range []string{"2025-12-01,C,丙,30.00,3060.00,", "2025-12-01,A,甲,10.00,3010.00,", "2025-12-01,B,乙,20.00,3030.00,"} {
		f.load(withBalances, row)
	}
	figure := dbtest.Get(f.Books, func(tx *db.Tx) (statement.Figure, error) {
		return statementdb.LastFigure(t.Context(), tx, f.Bank, tx.Day)
	})
	assert.Equal(t, "3060.00", figure.Balance.String())
	assert.Empty(t, f.open(discrepancy.StatementGap))
}

func TestPullsAndFilesShowOneMovement(t *testing.T) {
	f := setup(t)
	first, second := pulled("f1", "2025-12-01 10:00", "200", "王五", zhang), pulled("f2", "2025-12-02 09:30", "150", "赵六", "")
	assert.Equal(t, reconciledb.PullResult{Lines: 1, New: 1}, f.pull(first))
	assert.Equal(t, 2, f.load(ordinary...).New)
	assert.Equal(t, reconciledb.PullResult{Lines: 2, Known: 2}, f.pull(second, first))
	assert.Equal(t, reconciledb.PullResult{Lines: 2, New: 1, Known: 1}, f.pull(pulled("f3", "2025-12-02 11:00", "150", "", zhang), second))

	assert.Equal(t, "1350.00", f.balance(zhang))
	line := f.lines(statement.AsDeposit)[0]
	assert.Equal(t, [3]string{"A1", "f1", "10:00"}, [3]string{line.Serial, line.Fingerprint, line.Time.String()})
}

func TestUnsureLineWaitsForAPerson(t *testing.T) {
	for duplicate, balance := range map[bool]string{true: "1200.00", false: "1400.00"} {
		t.Run(balance, func(t *testing.T) {
			f := setup(t)
			f.pull(pulled("f1", "2025-12-01 10:00", "200", "WANG WU", zhang))
			f.load(plain, "2025-12-01,,王五,200.00,4401000001")
			held := f.lines(statement.Held)
			require.Len(t, held, 1)
			assert.Equal(t, "1200.00", f.balance(zhang))
			assert.Len(t, f.open(discrepancy.AmbiguousMatch), 1)

			decide := func(tx *db.Tx) error {
				return reconciledb.DecideHeld(t.Context(), tx, []int64{held[0].ID}, duplicate, "asked the bank")
			}
			f.Do(f.Clerk, decide)
			assert.Equal(t, "line_explained", fault.Code(f.DB.Write(t.Context(), f.Clerk, decide)))
			assert.Zero(t, f.load("again", plain, "2025-12-01,,王五,200.00,4401000001").New, "the answer is remembered")
			assert.Equal(t, balance, f.balance(zhang))
			assert.Empty(t, f.Discrepancies())
		})
	}
}

func TestLineChangedOutsideIsNeverPosted(t *testing.T) {
	f := setup(t)
	f.load(ordinary...)
	f.exec(`update statement_lines set amount = 50000, memo = '4401000001' where serial = 'A3'`)
	f.load(plain, "2025-12-04,A4,王五,1.00,4401000002")
	assert.Equal(t, "1200.00", f.balance(zhang))
	assert.True(t, f.lines(statement.Unexplained)[0].Broken)
}

func TestLineThatLostItsSightingsIsStillKnown(t *testing.T) {
	f := setup(t)
	f.load(ordinary...)
	f.exec(`delete from line_sightings`)
	assert.Zero(t, f.load(append([]string{"exported again"}, ordinary...)...).New)
}

func TestPreviewPostsNothingAndTheJobPostsOnce(t *testing.T) {
	f := setup(t)
	var file reconcile.File
	f.Do(f.Clerk, func(tx *db.Tx) (err error) {
		file, err = reconciledb.UploadFile(t.Context(), tx, f.Bank.ID, `C:\bank\december.csv`, csv(ordinary...), bankfile.Options{})
		return err
	})
	assert.Equal(t, "december.csv", file.Name)
	assert.Equal(t, zhang, file.Report.Sample[2].Number)
	require.NoError(t, reconciledb.ProcessFile(t.Context(), f.DB, f.System, file.ID))
	assert.Equal(t, "1000.00", f.balance(zhang))
	assert.Empty(t, f.Discrepancies())

	confirm := func(reading string) error {
		return f.DB.Write(t.Context(), f.Clerk, func(tx *db.Tx) error { return reconciledb.ConfirmFile(t.Context(), tx, file.ID, reading, false) })
	}
	assert.Equal(t, "stale_preview", fault.Code(confirm("another")))
	require.NoError(t, confirm(file.Reading()))
	for range 2 {
		require.NoError(t, reconciledb.ProcessFile(t.Context(), f.DB, f.System, file.ID))
	}
	assert.Equal(t, "1200.00", f.balance(zhang))
	imported := dbtest.Get(f.Books, func(tx *db.Tx) (reconcile.File, error) { return reconciledb.GetFile(t.Context(), tx, file.ID) })
	assert.Equal(t, file.Report.Tallies, imported.Report.Tallies)
	assert.Equal(t, "file_not_waiting", fault.Code(confirm(file.Reading())))
}
