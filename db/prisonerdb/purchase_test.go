package prisonerdb_test

import (
	"crypto/rand"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/prisoner"
	"bursar/domain/settings"
)

func TestCallersWhoShareACommitKeepTheirOwnOutcomes(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t, dbtest.Prisoner("rich", "1000", "0"), dbtest.Prisoner("poor", "0", "0"))
	books.Set(func(s *settings.Settings) { s.MonthlyLimit = new(150 * money.Yuan) })
	till := prisonerdb.NewTill(books.DB)

	codes := dbtest.Together(t, 80, func(i int) error {
		caller := access.ClientActor(books.Clerk.Institution, fmt.Sprint("till", i), nil)
		account := []string{"rich", "poor", "nobody", "\x00"}[i%4]
		bought, err := till.Do(t.Context(), caller, prisonerdb.Purchase{Key: "the same for all", Account: account, Amount: 10 * money.Yuan})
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
	books := dbtest.NewBooks(t, dbtest.Prisoner("1", "5000", "0"))
	books.DB = books.DB.At(time.Date(2027, 2, 10, 4, 0, 0, 0, time.UTC))
	month := calendar.MustParse("2027-02-01")
	books.Set(func(s *settings.Settings) {
		s.MonthlyLimit, s.GradeLimits = new(money.Yuan), map[settings.Grade]money.Amount{settings.Grades[0]: 400 * money.Yuan}
		s.FestivalExtra, s.FestivalMonths = 200*money.Yuan, []calendar.Day{month}
		s.ExemptCategories = []settings.Category{settings.Medical}
	})
	books.Do(books.Clerk, func(tx *db.Tx) error {
		return ledgerdb.SaveGrades(t.Context(), tx, ledgerdb.Grading{Account: books.Account("1").ID, GradeChange: settings.GradeChange{From: month, Grade: settings.Grades[0]}})
	})
	till := prisonerdb.NewTill(books.DB)
	buy := func(category settings.Category) (ledger.Result, error) {
		return till.Do(t.Context(), books.Clerk, prisonerdb.Purchase{Key: rand.Text(), Account: "1", Amount: 100 * money.Yuan, Category: category})
	}
	first, err := buy(settings.Food)
	require.NoError(t, err)
	require.Equal(t, map[string]int{"": 5 + 8, "over_limit": 3, "invalid_category": 8}, dbtest.Together(t, 24, func(i int) error {
		_, err := buy([]settings.Category{settings.Food, settings.Medical, "toys"}[i%3])
		return err
	}))

	refund := func(by access.Actor) error {
		return books.DB.Write(t.Context(), by, func(tx *db.Tx) error {
			_, err := prisonerdb.MakeRefund(t.Context(), tx, prisonerdb.Refund{Key: rand.Text(), Purchase: first.ID, Amount: 30 * money.Yuan, OwnOnly: true})
			return err
		})
	}
	require.ErrorIs(t, refund(books.Supervisor), db.ErrNotFound)
	require.Equal(t, map[string]int{"": 3, "over_refund": 5}, dbtest.Together(t, 8, func(int) error { return refund(books.Clerk) }))
	room := dbtest.Get(books, func(tx *db.Tx) ([]prisoner.Headroom, error) {
		return prisonerdb.HeadroomOf(t.Context(), tx, books.Account("1"))
	})
	require.Equal(t, 90*money.Yuan, room[0].Left())
	require.Equal(t, 800*money.Yuan, books.House(ledger.Medical).Book)
	require.Equal(t, []settings.Takings{
		{Category: settings.Food, Count: 6, Sold: 600 * money.Yuan, GivenBack: 90 * money.Yuan},
	}, dbtest.Get(books, func(tx *db.Tx) ([]settings.Takings, error) {
		return prisonerdb.Takings(t.Context(), tx, prisoner.SupplierPeriod{Canteen: first.To, From: month, Through: tx.Day})
	}))
}
