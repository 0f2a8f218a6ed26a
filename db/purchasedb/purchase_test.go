package purchasedb_test

import (
	"crypto/rand"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/booktest"
	"bursar/db/gradedb"
	"bursar/db/purchasedb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/canteen"
	"bursar/domain/grade"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/settings"
	"bursar/domain/spending"
)

func TestCallersWhoShareACommitKeepTheirOwnOutcomes(t *testing.T) {
	t.Parallel()
	books := booktest.New(t, booktest.Prisoner("rich", "1000", "0"), booktest.Prisoner("poor", "0", "0"))
	books.Set(func(s *settings.Settings) { s.MonthlyLimit = new(150 * money.Yuan) })
	till := purchasedb.NewTill(books.DB)

	codes := booktest.Together(t, 80, func(i int) error {
		caller := access.Client(books.Clerk.Institution, fmt.Sprint("till", i), nil)
		account := []string{"rich", "poor", "nobody", "\x00"}[i%4]
		bought, err := till.Do(t.Context(), caller, purchasedb.Purchase{Key: "the same for all", Account: account, Amount: 10 * money.Yuan})
		if err == nil {
			assert.Equal(t, caller.Ref, books.Transaction(bought.ID).Maker, "committed before the answer, in the caller's name")
		}
		return err
	})
	require.Equal(t, map[string]int{"": 15, "over_limit": 5, "insufficient_funds": 20, "unknown_account": 20, "invalid_text": 20}, codes)
	require.Equal(t, 150*money.Yuan, books.House(ledger.Canteen).Book)
}

func TestLimitsFollowGradeFestivalAndCategoryAndRefundsGiveThemBack(t *testing.T) {
	t.Parallel()
	books := booktest.New(t, booktest.Prisoner("1", "5000", "0"))
	books.DB = books.DB.At(time.Date(2027, 2, 10, 4, 0, 0, 0, time.UTC))
	month := calendar.MustParse("2027-02-01")
	books.Set(func(s *settings.Settings) {
		s.MonthlyLimit, s.GradeLimits = new(money.Yuan), map[grade.Grade]money.Amount{grade.All[0]: 400 * money.Yuan}
		s.FestivalExtra, s.FestivalMonths = 200*money.Yuan, []calendar.Day{month}
		s.ExemptCategories = []spending.Category{spending.Medical}
	})
	books.Do(books.Clerk, func(tx *db.Tx) error {
		return gradedb.Save(t.Context(), tx, gradedb.Grading{Account: books.Account("1").ID, Change: grade.Change{From: month, Grade: grade.All[0]}})
	})
	till := purchasedb.NewTill(books.DB)
	buy := func(category spending.Category) (ledger.Result, error) {
		return till.Do(t.Context(), books.Clerk, purchasedb.Purchase{Key: rand.Text(), Account: "1", Amount: 100 * money.Yuan, Category: category})
	}
	first, err := buy(spending.Food)
	require.NoError(t, err)
	require.Equal(t, map[string]int{"": 5 + 8, "over_limit": 3, "invalid_category": 8}, booktest.Together(t, 24, func(i int) error {
		_, err := buy([]spending.Category{spending.Food, spending.Medical, "toys"}[i%3])
		return err
	}))

	refund := func(by access.Actor) error {
		return books.DB.Write(t.Context(), by, func(tx *db.Tx) error {
			_, err := purchasedb.MakeRefund(t.Context(), tx, purchasedb.Refund{Key: rand.Text(), Purchase: first.ID, Amount: 30 * money.Yuan, OwnOnly: true})
			return err
		})
	}
	require.ErrorIs(t, refund(books.Supervisor), db.ErrNotFound)
	require.Equal(t, map[string]int{"": 3, "over_refund": 5}, booktest.Together(t, 8, func(int) error { return refund(books.Clerk) }))
	room := booktest.Get(books, func(tx *db.Tx) ([]canteen.Headroom, error) {
		return purchasedb.HeadroomOf(t.Context(), tx, books.Account("1"))
	})
	require.Equal(t, 90*money.Yuan, room[0].Left())
	require.Equal(t, 800*money.Yuan, books.House(ledger.Medical).Book)
	require.Equal(t, []spending.Takings{
		{Category: spending.Food, Count: 6, Sold: 600 * money.Yuan, GivenBack: 90 * money.Yuan},
	}, booktest.Get(books, func(tx *db.Tx) ([]spending.Takings, error) {
		return purchasedb.Takings(t.Context(), tx, canteen.Period{Canteen: first.To, From: month, Through: tx.Day})
	}))
}
