package prisonerdb_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/prisoner"
	"bursar/domain/review"
)

func openDayOf(books *dbtest.Books) calendar.Day {
	return dbtest.Get(books, func(tx *db.Tx) (calendar.Day, error) { return tx.Day, nil })
}

func leaversBy(tb testing.TB, books *dbtest.Books, by calendar.Day) []prisoner.Leaver {
	return dbtest.Get(books, func(tx *db.Tx) ([]prisoner.Leaver, error) {
		return prisonerdb.Leavers(tb.Context(), tx, prisonerdb.LeaverFilter{By: by}, db.Page{Limit: 5000})
	})
}

func TestTheListOfLeaversFollowsTheRegisterAndSaysWhatIsInTheWay(t *testing.T) {
	r := newSettlementRig(t)
	today := openDayOf(r.Books)
	expect := func(day calendar.Day) error {
		return r.DB.Write(t.Context(), r.Clerk, func(tx *db.Tx) error { return prisonerdb.ExpectRelease(t.Context(), tx, r.id, day) })
	}
	numbers := func(by calendar.Day) []string {
		return db.Map(leaversBy(t, r.Books, by), func(l prisoner.Leaver) string { return l.Account.Number })
	}
	_, err := importRoster(t, r.Books, fmt.Sprintf("编号,姓名,预计释放日期\n1,示例1,%s\n2,示例2,%s\n3,示例3,%s\n4,示例4,\n", today+30, today-2, today+31), "")
	require.NoError(t, err)
	assert.Equal(t, []string{"2", "1"}, numbers(today+30))
	assert.Equal(t, []string{"2", "1", "3"}, numbers(0))

	assert.Equal(t, "no_change", fault.Code(expect(today+30)))
	assert.Equal(t, "invalid_day", fault.Code(expect(today+30_000)))
	require.NoError(t, expect(0))
	assert.Equal(t, []string{"2"}, numbers(today+30))
	require.NoError(t, expect(today))

	deposit := r.deposit(50)
	reversal, err := db.Write(t.Context(), r.DB, r.Clerk, func(tx *db.Tx) (review.Review, error) {
		return ledgerdb.RequestReversal(t.Context(), tx, "k", ledgerdb.Reversal{Transaction: deposit.ID, Against: ledger.Suspense, Reason: "入错账户"})
	})
	require.NoError(t, err)
	leavers := leaversBy(t, r.Books, today)
	require.Len(t, leavers, 2)
	assert.Empty(t, leavers[0].Obstacles)
	require.Len(t, leavers[1].Obstacles, 1)
	assert.Equal(t, "/reviews/"+reversal.ID.String(), leavers[1].Obstacles[0].Link)
	require.NoError(t, r.approve(reversal.ID))

	asked, err := r.request(prisoner.SettlementTerms{Kind: prisoner.Release, Unclaimed: true})
	require.NoError(t, err)
	assert.Equal(t, asked.ID, leaversBy(t, r.Books, today)[1].Request)
	require.NoError(t, r.approve(asked.ID))
	assert.Equal(t, []string{"2"}, numbers(today))
	assert.Equal(t, "account_closed", fault.Code(expect(today+1)))

	r.Do(r.Clerk, func(tx *db.Tx) error { return prisonerdb.Readmit(t.Context(), tx, r.id, prisoner.Prisoner{}) })
	assert.Equal(t, []string{"2"}, numbers(today), "the last stay’s date is gone")
	assert.Equal(t, 180*money.Yuan, r.Account("1").Available(), "what was unclaimed is theirs again, and the reserve frozen")
}

func TestTheExpectedReleaseGoesWithATransfer(t *testing.T) {
	r := newSettlementRig(t)
	there, day := r.Another("P02", "1000000002"), openDayOf(r.Books)+400
	r.Do(r.Clerk, func(tx *db.Tx) error { return prisonerdb.ExpectRelease(t.Context(), tx, r.id, day) })
	r.settle(prisoner.SettlementTerms{Kind: prisoner.Transfer, Destination: there.Bank.Number})
	assert.Empty(t, leaversBy(t, r.Books, day))
	arrived := leaversBy(t, there, day)
	require.Len(t, arrived, 1)
	assert.Equal(t, day, arrived[0].ReleaseOn)
}

func TestAnAccountIsDormantUntilItsOwnerUsesIt(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t, dbtest.Prisoner("1", "100", "0"), dbtest.Prisoner("2", "70", "0"), dbtest.Prisoner("3", "0", "0"))
	began := openDayOf(books)
	dormant := func(days int) (found []string) {
		filter := prisonerdb.DormantFilter{Days: days}
		books.Do(books.Clerk, func(tx *db.Tx) error {
			rows, err := prisonerdb.DormantAccounts(t.Context(), tx, filter, db.Page{Limit: 10})
			require.NoError(t, err)
			found = db.Map(rows, func(d prisoner.Dormant) string { return fmt.Sprint(d.Account.Number, " ", int(d.Since-began)) })
			sum, err := prisonerdb.SumDormant(t.Context(), tx, filter)
			assert.Len(t, rows, sum.Count)
			return err
		})
		return found
	}
	assert.Empty(t, dormant(1))

	now := books.DB.Clock()
	books.DB.Clock = func() time.Time { return now.Add(48 * time.Hour) }
	books.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindDeposit, Account: books.Account("1").ID, Amount: money.Yuan})
	books.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindAllowance, Account: books.Account("2").ID, Amount: money.Yuan})
	assert.Equal(t, []string{"2 0"}, dormant(2))
	assert.Empty(t, dormant(3))

	books.DB.Clock = func() time.Time { return now.Add(72 * time.Hour) }
	assert.Equal(t, []string{"2 0", "1 2"}, dormant(1))
}

func BenchmarkLeaversAndDormantAccounts(b *testing.B) {
	const prisoners = 5000
	accounts := make([]ledgerdb.NewAccount, prisoners)
	for i := range accounts {
		accounts[i] = dbtest.Prisoner(fmt.Sprint(10_000+i), "100", "0")
	}
	books := dbtest.NewBooks(b, accounts...)
	day := openDayOf(books)
	for b.Loop() {
		day++
		var roster strings.Builder
		roster.WriteString("编号,姓名,预计释放日期\n")
		for _, account := range accounts {
			fmt.Fprintf(&roster, "%s,%s,%s\n", account.Number, account.Name, day)
		}
		_, err := importRoster(b, books, roster.String(), "")
		require.NoError(b, err)
		require.Len(b, leaversBy(b, books, day), prisoners)
		require.Zero(b, dbtest.Get(books, func(tx *db.Tx) (db.Sum, error) {
			return prisonerdb.SumDormant(b.Context(), tx, prisonerdb.DormantFilter{Days: 1})
		}))
	}
}
