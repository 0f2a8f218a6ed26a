package importdb_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/statement"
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
	assert.False(t, f.load(withBalances, "2025-12-01,A1,王五,200.00,3200.00,"+zhang).NeedsWord())
	assert.Equal(t, "1200.00", f.balance(zhang))
}

func TestDepositThatTwoExportsDateDifferentlyWaits(t *testing.T) {
	f := setup(t)
	f.load(withBalances, "2025-12-05,A1,王五,200.00,3200.00,"+zhang)
	f.load(withBalances, "2025-12-08,A1,王五,200.00,3200.00,"+zhang)
	assert.Len(t, f.lines(statement.Held), 1)
	assert.Equal(t, "1200.00", f.balance(zhang))
}
