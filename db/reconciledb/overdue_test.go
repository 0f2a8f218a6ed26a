package reconciledb_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/prisonerdb"
	"bursar/db/statementdb"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/prisoner"
	"bursar/domain/reconcile"
)

const week = 7 * 24 * time.Hour

func (w *world) takeCash(amount string) (taken prisoner.CashReceipt) {
	w.Do(w.Clerk, func(tx *db.Tx) (err error) {
		taken, err = prisonerdb.TakeCash(w.tb.Context(), tx, amount, prisonerdb.CashDeposit{Account: zhang, Amount: yuan(amount), Payer: "赵六"})
		return err
	})
	return taken
}

func TestCashThatNeverReachesTheBankIsBorneByAHouseAccount(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	taken := w.takeCash("500000")
	w.Do(w.Clerk, func(tx *db.Tx) error {
		return prisonerdb.BankCash(t.Context(), tx, taken.Batch, prisoner.Banking{Day: tx.Day, Counted: taken.Amount, Slip: "x"})
	})
	w.wait(3 * 24 * time.Hour)
	w.run()
	require.Empty(t, w.kinds())

	w.wait(3 * week) // past any holiday
	w.run()
	missing := w.only(discrepancy.CashOverdue)
	require.Contains(t, missing.Summary.String(), "slip x")
	_, err := w.ask(missing, reconcile.Choice{Remedy: reconcile.Accept})
	require.Equal(t, "no_such_remedy", fault.Code(err))

	w.remedy(missing, reconcile.Choice{Remedy: reconcile.BearLoss, House: ledger.Shortfall})
	w.clean()
	require.Equal(t, -taken.Amount, w.House(ledger.Shortfall).Book)
	require.Equal(t, yuan("500500"), w.Account(zhang).Book)
	require.Equal(t, prisoner.CashLost, dbtest.Get(w.Books, func(tx *db.Tx) (prisoner.CashSheet, error) { return prisonerdb.CashSheet(t.Context(), tx, taken.Batch) }).State())
}

func TestCashLeftInTheDrawerIsADiscrepancyUntilItsLineComes(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	taken := w.takeCash("80")
	w.wait(3 * week)
	w.run()
	require.Contains(t, w.only(discrepancy.CashOverdue).Summary.String(), "has not been banked")
	w.Do(w.Clerk, func(tx *db.Tx) error {
		return prisonerdb.BankCash(t.Context(), tx, taken.Batch, prisoner.Banking{Day: tx.Day, Counted: taken.Amount, Slip: "1"})
	})
	w.run()
	w.only(discrepancy.CashOverdue)
	w.book("80", nobody, "现金存入 "+taken.Batch.Short())
	w.clean()
}

func TestExpectedReceiptsAgeWithOrWithoutADueDay(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	account := w.Account(li).ID
	for _, terms := range []ledger.ReceiptTerms{
		{ID: dbtest.NewID(), Account: account, Amount: yuan("70"), Payer: wang.Name, PayerAccount: wang.Account, DueOn: w.today()},
		{ID: dbtest.NewID(), Account: account, Amount: yuan("90"), Payer: zhao.Name},
	} {
		w.Do(w.Clerk, func(tx *db.Tx) error {
			_, err := statementdb.ExpectReceipt(t.Context(), tx, terms)
			return err
		})
	}
	w.run()
	require.Empty(t, w.kinds())
	w.wait(4 * week)
	w.run()
	require.Equal(t, []discrepancy.Kind{discrepancy.ReceiptOverdue, discrepancy.ReceiptOverdue}, w.kinds())

	w.book("70", wang, "")
	w.statement()
	w.remedy(w.only(discrepancy.ReceiptOverdue), reconcile.Choice{Remedy: reconcile.GiveUp})
	w.clean()
	require.Empty(t, dbtest.Get(w.Books, func(tx *db.Tx) ([]ledger.Receipt, error) {
		return statementdb.ExpectedReceipts(t.Context(), tx, w.Bank.ID)
	}))
}
