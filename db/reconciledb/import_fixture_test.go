package reconciledb_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/reconciledb"
	"bursar/db/statementdb"
	"bursar/domain/discrepancy"
	"bursar/domain/format/bankfile"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

const (
	// The books open on 2025-11-30 with 3,000.00.
	withBalances = "交易日期,流水号,对方户名,交易金额,余额,摘要"
	plain        = "交易日期,流水号,对方户名,交易金额,摘要"
)

type fixture struct {
	*dbtest.Books
	t *testing.T
}

func setup(t *testing.T) fixture {
	t.Helper()
	t.Parallel()
	return fixture{dbtest.NewBooks(t, dbtest.Prisoner(zhang, "1000", "0"), dbtest.Prisoner(li, "2000", "0")), t}
}

func csv(rows ...string) []byte { return []byte(strings.Join(rows, "\n") + "\n") }

func (f fixture) try(rows ...string) (reconcile.ImportReport, error) {
	return db.Write(f.t.Context(), f.DB, f.Clerk, func(tx *db.Tx) (reconcile.ImportReport, error) {
		return reconciledb.ImportFile(f.t.Context(), tx, f.Bank.ID, "statement.csv", csv(rows...), bankfile.Options{AllMoneyIn: true})
	})
}

func (f fixture) load(rows ...string) reconcile.ImportReport {
	f.t.Helper()
	report, err := f.try(rows...)
	require.NoError(f.t, err)
	return report
}

func (f fixture) pull(lines ...payout.Line) (result reconciledb.PullResult) {
	f.t.Helper()
	f.Do(f.System, func(tx *db.Tx) (err error) {
		result, err = reconciledb.ImportPull(f.t.Context(), tx, f.Bank.ID, lines)
		return err
	})
	return result
}

func pulled(fingerprint, at, amount, name, memo string) payout.Line {
	booked, err := time.Parse("2006-01-02 15:04 -07", at+" +08")
	if err != nil {
		panic(err)
	}
	return payout.Line{Fingerprint: fingerprint, BookedAt: booked, Amount: money.MustParse(amount), Name: name, Memo: memo}
}

func (f fixture) balance(number string) string { return f.Account(number).Book.String() }

func (f fixture) lines(status statement.Status) []statement.Stored {
	return dbtest.Get(f.Books, func(tx *db.Tx) ([]statement.Stored, error) {
		return statementdb.LinesWhere(f.t.Context(), tx, `l.status = $2 order by l.id`, status)
	})
}

// open lists the open discrepancies of a kind by their amounts.
func (f fixture) open(kind discrepancy.Kind) (amounts []string) {
	for _, found := range f.Discrepancies() {
		if found.Kind == kind {
			amounts = append(amounts, found.Amount.String())
		}
	}
	return amounts
}

func (f fixture) exec(sql string) {
	f.t.Helper()
	_, err := f.DB.Pool.Exec(f.t.Context(), sql)
	require.NoError(f.t, err)
}
