package reconciledb_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/reconciledb"
	"bursar/domain/format/bankfile"
	"bursar/domain/reconcile"
)

// The writers who hold the other connections may be queued behind a day's close, which waits for the import.
func TestAnImportNeedsNoSecondConnection(t *testing.T) {
	f := setup(t)
	var file reconcile.File
	f.Do(f.Clerk, func(tx *db.Tx) (err error) {
		file, err = reconciledb.UploadFile(t.Context(), tx, f.Bank.ID, "december.csv", csv(ordinary...), bankfile.Options{})
		return err
	})
	f.Do(f.Clerk, func(tx *db.Tx) error { return reconciledb.ConfirmFile(t.Context(), tx, file.ID, file.Reading(), false) })
	for range f.DB.Pool.Config().MaxConns - 1 {
		taken, err := f.DB.Pool.Acquire(t.Context())
		require.NoError(t, err)
		defer taken.Release()
	}

	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	require.NoError(t, reconciledb.ProcessFile(ctx, f.DB, f.System, file.ID))
	assert.Equal(t, "1200.00", f.balance(zhang))
}
