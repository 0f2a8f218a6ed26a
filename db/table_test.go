package db_test

import (
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/domain/calendar"
	"bursar/domain/ref"
)

func TestFewRowsAndManyAreStoredAlike(t *testing.T) {
	t.Parallel()
	type row struct {
		N    int64
		Text string
		Day  calendar.Day
		ID   ref.ID
		At   time.Time
	}
	table := db.Table[row]{Name: "sample", Columns: []db.Column[row]{
		db.IntOrNull("n", func(r *row) int64 { return r.N }),
		db.Text("text", func(r *row) string { return r.Text }),
		db.Day("day", func(r *row) calendar.Day { return r.Day }),
		db.ID("id", func(r *row) ref.ID { return r.ID }),
		db.Time("at", func(r *row) time.Time { return r.At }),
	}}
	pair := []row{{}, {-7, "张三\t\\N\n\"", calendar.Date(2024, 2, 29), ref.ID{1, 15: 2}, time.UnixMicro(1709164800000001)}}

	books := dbtest.NewBooks(t)
	for _, pairs := range []int{1, 500} {
		require.NoError(t, books.DB.Write(t.Context(), books.Clerk, func(tx *db.Tx) error {
			ctx := t.Context()
			_, err := tx.Exec(ctx, `create temporary table sample (no serial, n integer, text text, day date, id uuid, at timestamptz) on commit drop`)
			require.NoError(t, err)
			want := slices.Repeat(pair, pairs)
			require.NoError(t, table.Insert(ctx, tx, want))

			got, err := db.Collect(ctx, tx, func(found pgx.CollectableRow) (r row, err error) {
				var at *time.Time
				r.Day, r.ID = 1, ref.ID{1} // a NULL must clear them
				if err = found.Scan(&r.N, &r.Text, db.DayField(&r.Day), db.IDField(&r.ID), &at); at != nil {
					r.At = *at
				}
				return r, err
			}, `select coalesce(n, 0), text, day, id, at from sample order by no`)
			assert.Equal(t, want, got)
			return err
		}))
	}
}
