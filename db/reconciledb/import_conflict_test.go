package reconciledb_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/discrepancydb"
	"bursar/db/reconciledb"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/review"
	"bursar/domain/statement"
)

func (f fixture) reconcile() reconcile.Run {
	f.t.Helper()
	run, err := reconciledb.Run(f.t.Context(), f.DB, f.System, f.Bank.ID)
	require.NoError(f.t, err)
	return run
}

func (f fixture) withdraw(line int64) (review.Review, error) {
	return db.Write(f.t.Context(), f.DB, f.Clerk, func(tx *db.Tx) (review.Review, error) {
		return reconciledb.RequestWithdrawal(f.t.Context(), tx, dbtest.NewID().String(), reconciledb.Withdrawal{Line: line, Reason: "the bank’s letter"})
	})
}

func (f fixture) rule(d discrepancy.Discrepancy) {
	f.Do(f.Clerk, func(tx *db.Tx) error { return discrepancydb.Rule(f.t.Context(), tx, phrase.Literal("checked"), d.ID) })
}

func TestSerialThatComesAgainForAnotherPrisonerShowsBoth(t *testing.T) {
	f := setup(t)
	f.load(withBalances, lateFile)
	other := "2025-12-01,A1,王五,200.00,3200.00," + li
	assert.Len(t, f.load(withBalances, other).Conflicts, 1)
	require.Equal(t, []string{"200.00"}, f.open(discrepancy.StatementConflict))
	found := f.Discrepancies()[0]
	assert.Regexp(t, zhang+".*"+li, fmt.Sprint(found.Evidence))
	assert.Equal(t, zhang, f.allLines()[0].Memo)
	assert.Equal(t, "2000.00", f.balance(li))

	f.rule(found)
	assert.Empty(t, f.load("again", withBalances, other).Conflicts)
	assert.Equal(t, zhang, f.allLines()[0].Memo)

	f.load(withBalances, "2025-12-01,A1,王五,2000.00,5000.00,"+zhang)
	assert.Len(t, f.lines(statement.Held), 1, "the serial with another amount")
}

func TestLineThatTheBankWithdraws(t *testing.T) {
	for name, memo := range map[string]string{"deposit": li, "suspense": "给弟弟"} {
		t.Run(name, func(t *testing.T) {
			f := setup(t)
			doubtful := "2025-12-02,A2,赵六,150.00,3350.00," + memo
			f.load(withBalances, lateFile, doubtful)
			f.load(withBalances, "2025-12-03,A3,王五,10.00,3360.00,"+zhang)
			line := f.allLines()[1]
			_, err := f.withdraw(line.ID)
			assert.Equal(t, "line_not_omitted", fault.Code(err))

			f.load(withBalances, lateFile, "2025-12-03,A3,王五,10.00,3210.00,"+zhang)
			assert.Empty(t, f.load(withBalances, "2025-12-04,A4,王五,1.00,3211.00,"+zhang).Gaps)
			assert.Equal(t, "150.00", f.reconcile().Difference.String())
			assert.Equal(t, []string{"150.00"}, f.open(discrepancy.StatementConflict))
			assert.Empty(t, f.open(discrepancy.Unaccounted))

			asked, err := f.withdraw(line.ID)
			require.NoError(t, err)
			f.Do(f.Supervisor, func(tx *db.Tx) error {
				_, err := desk.Approve(t.Context(), tx, asked.ID, "")
				return err
			})
			run := f.reconcile()
			assert.Empty(t, f.Discrepancies())
			assert.Zero(t, run.Difference)
			assert.Zero(t, run.NetInTransit)
			assert.Equal(t, "2000.00", f.balance(li))
			assert.Zero(t, f.House(ledger.Suspense).Book)
			assert.Empty(t, f.Faults())

			f.load("an old export", withBalances, doubtful)
			assert.Len(t, f.lines(statement.Held), 1)
		})
	}
}

func TestOmissionEndsWhenAFileShowsTheLine(t *testing.T) {
	f := setup(t)
	first, second, third := "2025-12-01,1,王五,"+zhang, "2025-12-02,2,王五,"+zhang, "2025-12-03,3,王五,"+zhang
	f.load(bare, first, second, third)
	f.load(bare, first, third)
	assert.Equal(t, []string{"2.00"}, f.open(discrepancy.StatementConflict))
	f.load("again", bare, first, second, third)
	assert.Empty(t, f.Discrepancies())
}

func TestPostedLinesThatNoBalanceBearsOut(t *testing.T) {
	f := setup(t)
	now := time.Now()
	f.DB.Clock = func() time.Time { return now }
	afterDays := func(days int) []string {
		now = now.AddDate(0, 0, days)
		f.reconcile()
		return f.open(discrepancy.Unconfirmed)
	}
	f.load(bare, "2025-12-01,200,王五,"+zhang, "2025-12-02,50,王五,"+li)
	assert.Empty(t, afterDays(4))
	require.Equal(t, []string{"250.00"}, afterDays(2))

	f.rule(f.Discrepancies()[0])
	f.load(bare, "2025-12-03,7,王五,"+zhang)
	assert.Equal(t, []string{"7.00"}, afterDays(6), "a ruling does not cover later lines")

	f.load(":20:1\n:25:" + f.Bank.Number + "\n:60F:C251203CNY3257,\n:62F:C251205CNY3257,\n-")
	assert.Empty(t, afterDays(0))
	assert.Equal(t, "2025-12-05", f.reconcile().Figure.Day.String())
}
