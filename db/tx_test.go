package db_test

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/dbtest"
	"bursar/db/evidencedb"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/settings"
)

func TestOnceRunsOneOfManyTwins(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t)
	var runs atomic.Int64
	once := func(request string, refusal error) (string, error) {
		return db.Write(t.Context(), books.DB, books.Clerk, func(tx *db.Tx) (string, error) {
			result, _, err := tx.Once(t.Context(), "key", []byte(request), func() (string, error) {
				runs.Add(1)
				return "done", refusal
			})
			return result, err
		})
	}
	_, err := once("refused", db.ErrNotFound)
	require.ErrorIs(t, err, db.ErrNotFound)

	var twins sync.WaitGroup
	for range 8 {
		twins.Go(func() {
			result, err := once("request", nil)
			assert.NoError(t, err)
			assert.Equal(t, "done", result)
		})
	}
	twins.Wait()
	require.EqualValues(t, 2, runs.Load(), "the refusal, and one twin")
	_, err = once("another", nil)
	require.ErrorIs(t, err, fault.ErrKeyReused)
}

func TestADeadlockIsRunAgain(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t)
	var bothHoldOne, writers sync.WaitGroup
	bothHoldOne.Add(2)
	for i := range 2 {
		meet := sync.OnceFunc(func() { bothHoldOne.Done(); bothHoldOne.Wait() })
		writers.Go(func() {
			assert.NoError(t, books.DB.Write(t.Context(), books.Clerk, func(tx *db.Tx) error {
				_, first := tx.Exec(t.Context(), `select pg_advisory_xact_lock($1)`, i)
				meet()
				_, second := tx.Exec(t.Context(), `select pg_advisory_xact_lock($1)`, 1-i)
				return errors.Join(first, second)
			}))
		})
	}
	writers.Wait()
}

func TestEndlessRacesReadAsBusy(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t)
	err := books.DB.Write(t.Context(), books.Clerk, func(*db.Tx) error { return db.ErrRaced })
	require.Equal(t, "busy", fault.Code(err))
}

func TestWhatIsUndoneLeavesNoAuditRecord(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t)
	books.Do(books.Clerk, func(tx *db.Tx) error {
		tx.Audit("test:1", "kept", phrase.Literal("kept"))
		require.Error(t, tx.Try(t.Context(), func(tx *db.Tx) error {
			tx.Audit("test:1", "undone", phrase.Literal("undone"))
			return db.ErrNotFound
		}))
		return nil
	})
	events := dbtest.Get(books, func(tx *db.Tx) ([]evidencedb.Event, error) { return evidencedb.Timeline(t.Context(), tx, "test:1") })
	require.Equal(t, []string{"kept"}, db.Map(events, func(e evidencedb.Event) string { return e.Action }))
}

func TestTheOpenDayFollowsTheCutOffAndTheLastClose(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t)
	books.Set(func(s *settings.Settings) { s.CutOffMinute = 17 * 60 })
	dayAt := func(hour, minute int) string {
		day, err := db.Read(t.Context(), books.DB.At(time.Date(2027, 1, 31, hour-8, minute, 0, 0, time.UTC)), books.Clerk,
			func(tx *db.Tx) (calendar.Day, error) { return tx.Day, nil })
		require.NoError(t, err)
		return day.String()
	}
	require.Equal(t, []string{"2027-01-31", "2027-02-01"}, []string{dayAt(16, 59), dayAt(17, 0)})

	require.NoError(t, books.DB.WriteAlone(t.Context(), books.Supervisor, func(tx *db.Tx) error {
		return admindb.CloseThrough(t.Context(), tx, calendar.MustParse("2027-01-31"))
	}))
	require.Equal(t, "2027-02-01", dayAt(9, 0))
}

func TestSettingsWrittenWithoutTheKeyAreIgnored(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t)
	books.Set(func(s *settings.Settings) { s.ReviewOver = 100 })
	reviewOver := func() money.Amount {
		return dbtest.Get(books, func(tx *db.Tx) (money.Amount, error) { return tx.Settings.ReviewOver, nil })
	}
	require.EqualValues(t, 100, reviewOver())

	_, err := books.DB.Pool.Exec(t.Context(), `
		insert into settings select institution_id, version + 1, '{"review_over":"9999.00"}', changed_at, changed_by, seal from settings`)
	require.NoError(t, err)
	require.Zero(t, reviewOver())
}
