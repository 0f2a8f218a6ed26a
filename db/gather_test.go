package db_test

import (
	"context"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/domain/fault"
)

func echo(asked []db.Asked[int]) []db.Answer[int] {
	return db.Map(asked, func(one db.Asked[int]) db.Answer[int] { return db.Answer[int]{Result: one.Request} })
}

func TestGathererRefusesPastItsQueueAndServesTheRestTogether(t *testing.T) {
	t.Parallel()
	const room, extra = 2048, 5
	var (
		books        = dbtest.NewBooks(t)
		begun, freed = make(chan struct{}), make(chan struct{})
		refusals     = make(chan error, 1+room+extra)
		sizes        []int
		callers      sync.WaitGroup
	)
	gatherer := db.NewGatherer(books.DB, func(_ context.Context, _ *db.Tx, asked []db.Asked[int]) ([]db.Answer[int], error) {
		if sizes = append(sizes, len(asked)); len(sizes) == 1 {
			close(begun)
			<-freed
		}
		return echo(asked), nil
	})
	call := func(i int) {
		callers.Go(func() {
			if got, err := gatherer.Do(t.Context(), books.Clerk, i); err != nil {
				refusals <- err
			} else {
				assert.Equal(t, i, got)
			}
		})
	}
	call(-1)
	<-begun
	for i := range room + extra {
		call(i)
	}
	for range extra {
		assert.Equal(t, "busy", fault.Code(<-refusals))
	}
	close(freed)
	callers.Wait()
	require.Empty(t, refusals)
	require.Equal(t, append([]int{1}, slices.Repeat([]int{256}, 8)...), sizes)
}

func TestGathererAnswersCallersThatComeAndGo(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t)
	gatherer := db.NewGatherer(books.DB, func(_ context.Context, _ *db.Tx, asked []db.Asked[int]) ([]db.Answer[int], error) {
		return echo(asked), nil
	})
	var callers sync.WaitGroup
	for caller := range 8 {
		callers.Go(func() {
			for i := range 10 * caller {
				got, err := gatherer.Do(t.Context(), books.Clerk, 100*caller+i)
				assert.NoError(t, err)
				assert.Equal(t, 100*caller+i, got)
			}
		})
	}
	callers.Wait()
}
