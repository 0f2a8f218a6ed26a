package purchasedb_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db/booktest"
	"bursar/db/purchasedb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/settings"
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
