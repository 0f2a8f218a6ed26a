package reconciledb_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/reconciledb"
	"bursar/domain/fault"
	"bursar/domain/format/bankfile"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/reconcile"
)

// mt940 is a day's statement with one deposit of 200.00, which has no serial.
func mt940(account string, day, opening int) string {
	return fmt.Sprintf(":20:S%[2]d\n:25:%[1]s\n:60F:C2512%02[2]dCNY%[3]d,00\n:61:2512%02[2]dC200,00NTRFNONREF\n:86:%[5]s\n:62F:C2512%02[2]dCNY%[4]d,00\n-",
		account, day, opening, opening+200, zhang)
}

func TestStatementThatAFileRepeatsCountsOnce(t *testing.T) {
	f := setup(t)
	first, second := mt940(f.Bank.Number, 1, 3000), mt940(f.Bank.Number, 2, 3200)
	report := f.load(first, second, first)
	assert.Equal(t, 2, report.New)
	assert.Contains(t, fmt.Sprint(report.Warnings), "twice")
	assert.Zero(t, f.load(second, second).New)
	assert.Equal(t, "1400.00", f.balance(zhang))
	assert.Empty(t, f.Discrepancies())
}

func TestFileOfSeveralAccountsGivesEachItsOwnLines(t *testing.T) {
	f := setup(t)
	const other = "1000000777"
	_, err := f.try(mt940(f.Bank.Number, 1, 3000), mt940(other, 1, 0))
	assert.Equal(t, "other_bank_account", fault.Code(err), "an account that is not ours refuses the file")

	f.AddBank(ledger.BankAccount{Number: other, Kind: ledger.Pooled})
	report := f.load(mt940(other, 1, 0), mt940(f.Bank.Number, 1, 3000))
	assert.Equal(t, 1, report.Lines)
	assert.Contains(t, fmt.Sprint(report.Warnings), other)
	assert.Equal(t, "1200.00", f.balance(zhang))
}

func TestUnsignedDebitIsNotTakenForADeposit(t *testing.T) {
	f := setup(t)
	debit := "2025-12-01,A1,王五,200.00,2800.00," + zhang
	for _, rows := range [][]string{{withBalances, debit}, {withBalances, debit, "2025-12-02,A2,王五,50.00,2850.00," + li}} {
		_, err := f.try(rows...)
		assert.Equal(t, "unknown_direction", fault.Code(err))
	}
	assert.False(t, f.load(withBalances, "2025-12-01,A1,王五,200.00,3200.00,"+zhang).Unsigned)
	assert.Equal(t, "1200.00", f.balance(zhang))
}

func TestAmountsWithNoDirectionAreConfirmedEachTime(t *testing.T) {
	f := setup(t)
	f.load(plain, "2025-12-01,A1,王五,1.00,"+zhang)
	data := csv(plain, "2025-12-02,A2,王五,80.00,"+zhang)
	err := f.DB.Write(t.Context(), f.Clerk, func(tx *db.Tx) error {
		_, err := reconciledb.ImportFile(t.Context(), tx, f.Bank.ID, "unsigned.csv", data, bankfile.Options{})
		return err
	})
	assert.Equal(t, "unsigned_amounts", fault.Code(err))

	file, err := db.Write(t.Context(), f.DB, f.Clerk, func(tx *db.Tx) (reconcile.File, error) {
		return reconciledb.UploadFile(t.Context(), tx, f.Bank.ID, "unsigned.csv", data, bankfile.Options{})
	})
	require.NoError(t, err)
	confirm := func(allMoneyIn bool) error {
		return f.DB.Write(t.Context(), f.Clerk, func(tx *db.Tx) error {
			return reconciledb.ConfirmFile(t.Context(), tx, file.ID, file.Reading(), allMoneyIn)
		})
	}
	assert.Equal(t, "unsigned_amounts", fault.Code(confirm(false)))
	assert.Len(t, f.allLines(), 1)
	require.NoError(t, confirm(true))
	require.NoError(t, reconciledb.ProcessFile(t.Context(), f.DB, f.System, file.ID))
	assert.Equal(t, "1081.00", f.balance(zhang))
}

func TestLineFromTheFutureRefusesItsFileOrPull(t *testing.T) {
	f := setup(t)
	ahead := time.Now().AddDate(0, 11, 0).Format(time.DateOnly)
	_, err := f.try(bare, "2025-12-01,1,王五,"+zhang, ahead+",70000,王五,"+zhang)
	assert.Equal(t, "future_date", fault.Code(err))
	err = f.DB.Write(t.Context(), f.System, func(tx *db.Tx) error {
		_, err := reconciledb.ImportPull(t.Context(), tx, f.Bank.ID, []payout.Line{pulled("f1", ahead+" 10:00", "70000", "", zhang)})
		return err
	})
	assert.Equal(t, "future_date", fault.Code(err))
	assert.Empty(t, f.allLines())
}
