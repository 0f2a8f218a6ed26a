package db_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
)

func TestAFloodOfOneHalfLeavesTheOtherFree(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t)
	var (
		flooded, connections = books.DB.Half(), int(books.DB.Pool.Config().MaxConns)
		entered, release     = make(chan struct{}, 2*connections), make(chan struct{})
		flood                sync.WaitGroup
		done                 atomic.Int64
	)
	for range 2 * connections {
		flood.Go(func() {
			assert.NoError(t, flooded.Read(t.Context(), books.Clerk, func(*db.Tx) error {
				entered <- struct{}{}
				<-release
				done.Add(1)
				return nil
			}))
		})
	}
	for range connections / 2 {
		<-entered
	}
	nothing := func(*db.Tx) error { return nil }
	assert.NoError(t, books.DB.Half().Write(t.Context(), books.Clerk, nothing))
	assert.Empty(t, entered, "the rest of the flood waits")
	gone, hangUp := context.WithCancel(t.Context())
	hangUp()
	assert.ErrorIs(t, flooded.Read(gone, books.Clerk, nothing), context.Canceled)

	close(release)
	flood.Wait()
	require.EqualValues(t, 2*connections, done.Load())
}
