package db_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
)

func TestAFailureOfTheDatabaseSaysWhatWasBeingDone(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t)
	err := books.DB.Write(t.Context(), books.Clerk, func(tx *db.Tx) error {
		_, err := tx.Exec(t.Context(), `alter table bank_accounts rename to mislaid`)
		require.NoError(t, err)
		_, err = ledgerdb.BankAccounts(t.Context(), tx)
		return err
	})
	require.ErrorContains(t, err, "ledgerdb.BankAccounts: ")
	require.ErrorContains(t, err, "42P01")
}
