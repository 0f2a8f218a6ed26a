package reconciledb_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/reconcile"
)

// The bank here keeps its own balance, and every line reaches us in the end. So the
// named discrepancies must make up the difference with nothing left over.
func TestSeededDifferenceEqualsTheUnbookedDiscrepancies(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w, random := pooled(t), rand.New(rand.NewPCG(seed, 5))
			for range 50 {
				w.happen(random)
				if random.IntN(4) > 0 {
					continue
				}
				require.Equal(t, w.balance, w.statement().Figure.Balance)
				require.NotContains(t, w.kinds(), discrepancy.Unaccounted)
				if random.IntN(3) == 0 {
					w.bookOneHeld()
				}
			}
			for w.statement(); w.bookOneHeld(); {
				w.run()
			}
			run := w.run()
			require.Zero(t, run.Gross)
			require.Equal(t, w.balance+run.NetInTransit, run.GeneralLedger)
		})
	}
}

// happen lets one thing happen, with few amounts and payees so that they collide.
func (w *world) happen(random *rand.Rand) {
	amount := []string{"10.00", "20.00", "21.00"}[random.IntN(3)]
	payee := []payout.Payee{wang, zhao}[random.IntN(2)]
	shown := []payout.Payee{payee, payee, nobody}[random.IntN(3)]
	switch random.IntN(10) {
	case 0:
		w.book(amount, shown, []string{zhang, "", "退汇"}[random.IntN(3)])
	case 1:
		w.book("-"+amount, shown, "")
	case 2:
		w.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindCash, Account: w.Account(zhang).ID, Amount: yuan(amount), Unbanked: true})
		w.book(amount, nobody, "现金")
	case 3:
		w.wait(30 * time.Hour)
	default:
		id := w.send(li, amount, payee, []ledger.State{ledger.Success, ledger.Success, ledger.Timeout, ledger.Failed, ledger.BankSubmitted}[random.IntN(5)])
		memo := []string{"", id.Short()}[random.IntN(2)]
		for range []int{1, 1, 1, 0, 2}[random.IntN(5)] {
			w.book("-"+amount, shown, memo)
		}
		if random.IntN(4) == 0 {
			w.book([]string{amount, "9.00"}[random.IntN(2)], shown, "退汇 "+memo)
		}
	}
}

// bookOneHeld has staff decide on a held line, and reports whether there was one.
func (w *world) bookOneHeld() bool {
	for _, d := range w.Discrepancies() {
		switch {
		case strings.HasPrefix(d.Cause, "held:"): // a possible duplicate, and this bank repeats nothing
			w.Do(w.Clerk, func(tx *db.Tx) error {
				return reconciledb.DecideHeld(w.tb.Context(), tx, []int64{d.Line}, false, "its own serial")
			})
		case !reconcile.HoldsLine(d.Finding):
			continue
		default:
			w.remedy(d, toFees)
		}
		return true
	}
	return false
}

func TestRunSeesOneInstantWhilePostingsGoOn(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	ctx, stop := context.WithCancel(t.Context())
	account := w.Account(li).ID
	var posting sync.WaitGroup
	posting.Go(func() {
		for ctx.Err() == nil {
			_, err := w.Post(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindCash, Account: account, Amount: 1, Unbanked: true})
			assert.NoError(t, err)
		}
	})
	defer posting.Wait()
	defer stop()
	for range 20 {
		run, err := reconciledb.Run(ctx, w.DB, w.Clerk, w.Bank.ID)
		require.NoError(t, err)
		require.True(t, run.Clean())
	}
}

func TestScheduleCatchesUpAndCountsRunsThatSayNothingNew(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	overdue := func() []ledger.BankAccountID {
		return dbtest.Get(w.Books, func(tx *db.Tx) ([]ledger.BankAccountID, error) { return reconciledb.Overdue(t.Context(), tx) })
	}
	require.Len(t, overdue(), 1)
	first := w.run()
	require.Empty(t, overdue())
	require.Equal(t, first.ID, w.run().ID)

	w.book("10.00", wang, li)
	w.load(w.rows)
	require.Len(t, overdue(), 1, "an import makes a run due, even if its job is lost")
	w.run()
	w.wait(9 * 24 * time.Hour)
	require.Len(t, overdue(), 1)
	w.run()

	kept := dbtest.Get(w.Books, func(tx *db.Tx) ([]reconcile.Run, error) {
		return reconciledb.ListRuns(t.Context(), tx, reconciledb.RunFilter{}, 0, 10)
	})
	require.Equal(t, []int{0, 0, 1}, db.Map(kept, func(run reconcile.Run) int { return run.Repeats }))
}

// BenchmarkRun reconciles a day's activity on top of a history of deposits and purchases.
func BenchmarkRun(b *testing.B) {
	for _, size := range []struct{ history, today int }{{0, 1000}, {100_000, 1000}, {0, 10_000}} {
		b.Run(fmt.Sprintf("history=%d/today=%d", size.history, size.today), func(b *testing.B) {
			w := pooled(b)
			w.Tampered = true // the final verification reads all history, and is not what is measured
			from, to := w.Account(li).ID, w.House(ledger.Canteen).ID
			day := func(transactions int) {
				w.wait(24 * time.Hour)
				w.run() // the schedule's first of the day
				var orders []ledger.Order
				for range transactions / 2 {
					w.book("1.00", wang, li)
					orders = append(orders, ledger.Transfer{ID: dbtest.NewID(), Kind: ledger.KindPurchase, From: from, To: to, Amount: money.Yuan})
				}
				w.statement()
				w.Do(w.Clerk, func(tx *db.Tx) error {
					_, err := ledgerdb.Post(b.Context(), tx, orders...)
					return err
				})
			}
			for range size.history / 5000 {
				day(5000)
			}
			day(size.today)
			w.exec(`analyze`)
			for b.Loop() {
				run, err := reconciledb.Run(b.Context(), w.DB, w.Clerk, w.Bank.ID)
				require.NoError(b, err)
				require.True(b, run.Clean())
			}
		})
	}
}
