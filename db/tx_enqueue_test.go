package db_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/jobargs"
)

func TestJobsThatAWorkerCouldFetchApartAreEachAnnounced(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	listener, err := books.DB.Pool.Acquire(ctx)
	require.NoError(t, err)
	defer listener.Release()
	_, err = listener.Exec(ctx, `listen "public.river_insert"`)
	require.NoError(t, err)
	for range 3 {
		books.Do(books.System, func(tx *db.Tx) error { return tx.Enqueue(ctx, jobargs.TakeCheckpoint{}) })
		_, err := listener.Conn().WaitForNotification(ctx)
		require.NoError(t, err)
		<-time.After(2 * db.JobCooldown)
	}
}
