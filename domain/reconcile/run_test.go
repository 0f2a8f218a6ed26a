package reconcile_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

func TestRunLeadsFromTheBanksBalanceToOurs(t *testing.T) {
	t.Parallel()
	// The bank has 1000. We have also taken 80 in cash, paid 500, and booked a later deposit of 200 and
	// a fee of 3, which makes 777. The bank has taken 90 and added 60 that we have not booked.
	books := reconcile.Books{GeneralLedger: 777 + 90 - 60, Figure: stated(1000, day-1)}
	books.AddUncleared(ledger.Transaction{Kind: ledger.KindCash, Uncleared: 80})
	books.AddUncleared(sent(ledger.Success).Transaction)
	books.AddLater(stored(1, statement.AsDeposit, 200), 0)
	books.AddLater(stored(2, statement.AsFee, -3), 0)
	books.AddLater(stored(3, statement.Unexplained, -40), 0)
	all := open(discrepancy.Finding{Unbooked: 90}, discrepancy.Finding{Unbooked: -60}, discrepancy.Finding{Line: 3}, discrepancy.Finding{Amount: 11})

	_, left := books.Against(all)
	assert.Zero(t, left)
	_, left = books.Against(all[:1])
	assert.EqualValues(t, -60, left)
	assert.Equal(t, []int64{1, 2}, books.LaterLines())

	expected := reconcile.Expected(ledger.Receipt{ReceiptTerms: ledger.ReceiptTerms{Amount: 900}})
	run := reconcile.NewRun(books, all, []reconcile.Item{expected}, time.UTC)
	assert.Equal(t, []money.Amount{-223, 30, 150}, []money.Amount{run.NetInTransit, run.Difference, run.Gross})
	for group, want := range map[reconcile.Group]money.Amount{
		reconcile.NotBanked: 80, reconcile.NotDebited: -500, reconcile.LaterCredits: 200, reconcile.LaterDebits: -3,
		reconcile.BankHasLess: 90, reconcile.BankHasMore: -60, reconcile.LaterUnbooked: -40, reconcile.StillExpected: 900,
	} {
		assert.Equal(t, want, run.Total(group), group)
		assert.NotEmpty(t, group.Label(), group)
	}
}

func TestItemsThatCancelOutAreNotClean(t *testing.T) {
	t.Parallel()
	run := reconcile.NewRun(reconcile.Books{}, open(discrepancy.Finding{Unbooked: 900}, discrepancy.Finding{Unbooked: -900}), nil, time.UTC)
	assert.False(t, run.Clean())
	assert.EqualValues(t, 1800, run.Gross)
	assert.False(t, run.SameAs(reconcile.Run{}))
	assert.True(t, run.SameAs(run))
	run.Repairs = []phrase.Message{phrase.Literal("a repair")}
	assert.False(t, run.SameAs(run), "a repair is always news")
}

func TestLongGroupKeepsItsSum(t *testing.T) {
	t.Parallel()
	var books reconcile.Books
	for range 2005 {
		books.AddUncleared(ledger.Transaction{Uncleared: 3})
	}
	run := reconcile.NewRun(books, nil, nil, time.UTC)
	assert.Len(t, run.Items, 2001)
	assert.EqualValues(t, 6015, run.Total(reconcile.NotBanked))
}

func TestSyncWaitsForTheUnbookedDebitThatReportsTheSameMoney(t *testing.T) {
	t.Parallel()
	books := reconcile.Books{GeneralLedger: 700, Figure: read(700)}
	books.AddUncleared(ledger.Transaction{Kind: ledger.KindSync, Uncleared: -300})
	assert.Zero(t, books.Difference(), "the reading has the sync in it")

	against, left := books.Against(open(discrepancy.Finding{Unbooked: 120}))
	assert.Zero(t, left)
	assert.EqualValues(t, 120, against.Difference())
}

func TestReadingIsFreshUntilMoneyMoves(t *testing.T) {
	t.Parallel()
	assert.False(t, reconcile.Books{Figure: stated(0, day)}.Fresh())
	books := reconcile.Books{Figure: read(700)}
	books.AddLater(stored(6, statement.AsSync, -300), -300)
	assert.True(t, books.Fresh(), "that line only bears out a sync")
	books.AddLater(stored(7, statement.AsSync, -300), -100)
	assert.False(t, books.Fresh())
}
