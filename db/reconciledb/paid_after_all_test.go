package reconciledb_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/payoutdb"
	"bursar/db/reconciledb"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

type standing int

const (
	unpaid standing = iota
	debitUnbooked
	paidAfterAll
)

// requireThat checks all that could lead a clerk to pay the payout again.
func (w *world) requireThat(id ref.ID, want standing) {
	w.tb.Helper()
	ctx := w.tb.Context()
	w.Do(w.Clerk, func(tx *db.Tx) error {
		again, err := payoutdb.Get(ctx, tx, id)
		require.NoError(w.tb, err)
		again.ID = dbtest.NewID()

		notices, err := payoutdb.Notices(ctx, tx)
		require.NoError(w.tb, err)
		repeats, err := payoutdb.Repeats(ctx, tx, again)
		require.NoError(w.tb, err)
		histories, err := payoutdb.Histories(ctx, tx, again.Account)
		require.NoError(w.tb, err)
		_, listed := histories[again.Account].Repeated(payout.Terms{Payee: again.Payee, Amount: again.Amount}, 0, tx.Day)

		require.Equal(w.tb, want == unpaid, len(notices) == 1, "Today says that it did not arrive")
		require.Equal(w.tb, want != unpaid, len(repeats) == 1, "the form warns of a repeat")
		require.Equal(w.tb, want == paidAfterAll, listed, "a list's row waits")
		require.Equal(w.tb, want == paidAfterAll, again.PaidAfterAll)

		changes, err := payoutdb.Verify(ctx, tx)
		require.NoError(w.tb, err)
		require.Empty(w.tb, changes, "the audit trail agrees")
		return nil
	})
}

func TestAPayoutWhoseReturnWasUndoneCountsAsPaidUntilItTrulyComesBack(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.returned("400.00")
	for range 2 {
		w.requireThat(id, unpaid)
		w.match(undo, 1)
		w.requireThat(id, paidAfterAll)
		w.match(records(match.KindReturn, id), 1)
	}
	w.requireThat(id, unpaid)
}

func TestAFailedPayoutThatTheBankPaidCountsAsPaid(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.send(zhang, "400", wang, ledger.Failed)
	w.requireThat(id, unpaid)
	w.book("-400.00", wang, "")
	w.statement()
	w.requireThat(id, debitUnbooked)
	charge := func() {
		w.remedy(w.only(discrepancy.PaidAfterRefund), reconcile.Choice{Remedy: reconcile.Charge, Prisoner: zhang})
	}
	charge()
	w.requireThat(id, paidAfterAll)

	w.match(undo, 0)
	w.run()
	w.requireThat(id, debitUnbooked)
	charge()
	w.book("400.00", wang, "退汇")
	w.statement()
	w.requireThat(id, unpaid)
}

func TestAPayoutEnteredInPlaceOfOneThatWasPaidAfterAllIsStopped(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.returned("400.00")
	w.book("1000.00", payout.Payee{}, zhang) // so that no debt stops them
	w.statement()
	otherCard := wang
	otherCard.Account = "6222000000009999"
	again, anothers := w.send(zhang, "400", otherCard, ledger.Pending), w.send(li, "400", wang, ledger.Pending)
	require.False(t, w.stopped(again))

	w.match(undo, 1)
	require.True(t, w.stopped(again))
	require.False(t, w.stopped(anothers))

	w.wait((payout.BorneDays + 1) * 24 * time.Hour)
	require.True(t, w.stopped(again), "time does not lift it")
	require.False(t, w.stopped(w.send(zhang, "400", wang, ledger.Pending)), "a later month’s is another payment")

	w.match(records(match.KindReturn, id), 1)
	require.False(t, w.stopped(again))
}

func TestTheBanksWordStopsARepeatBeforeAnyLineShowsIt(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.send(zhang, "400", wang, ledger.Failed)
	again := w.send(zhang, "400", wang, ledger.Pending)
	require.False(t, w.stopped(again))

	w.Do(w.System, func(tx *db.Tx) error {
		p, err := payoutdb.Lock(t.Context(), tx, id)
		require.NoError(t, err)
		return payoutdb.RecordContradiction(t.Context(), tx, &p, true, phrase.Literal("paid"))
	})
	require.True(t, w.stopped(again))
}

func TestAChangeToWhetherAPayoutWasPaidAfterAllIsSeen(t *testing.T) {
	t.Parallel()
	for name, to := range map[string]string{"hidden": "null", "given a return": "id", "made up": "gen_random_uuid()"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := pooled(t)
			id := w.returned("400.00")
			if name != "made up" {
				w.match(undo, 1)
			}
			w.Do(w.System, func(tx *db.Tx) error {
				_, err := tx.Exec(t.Context(), `update payouts set return_id = `+to)
				return err
			})
			changes := dbtest.Get(w.Books, func(tx *db.Tx) ([]payoutdb.Change, error) { return payoutdb.Verify(t.Context(), tx) })
			require.Len(t, changes, 1)
			require.Equal(t, id, changes[0].ID)
		})
	}
}

func TestATrueReturnRepaysWhoeverPaidForTheReversalOfALateDebit(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	before := w.buckets(zhang)
	id := w.send(zhang, "400", wang, ledger.Failed)
	w.book("-400.00", wang, "")
	w.statement()
	w.remedy(w.only(discrepancy.PaidAfterRefund), reconcile.Choice{Remedy: reconcile.Charge, Prisoner: zhang})
	w.reverse(dbtest.Get(w.Books, func(tx *db.Tx) (ref.ID, error) {
		return db.Value[ref.ID](t.Context(), tx, `select transaction_id from payout_losses`)
	}), ledger.Shortfall)
	w.book("400.00", wang, "退汇")
	w.statement()
	for range 2 {
		require.Equal(t, before, w.buckets(zhang))
		require.Zero(t, w.House(ledger.Shortfall).Book)
		w.match(undo, 1)
		require.Equal(t, before, w.buckets(zhang))
		w.match(records(match.KindReturn, id), 1)
	}
}

func TestALateDebitThatFitsTwoFailedPayoutsIsTheirsWhoBearsIt(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	zhangs, lis := w.send(zhang, "55", wang, ledger.Failed), w.send(li, "55", wang, ledger.Failed)
	zhangAgain, liAgain := w.send(zhang, "55", wang, ledger.Pending), w.send(li, "55", wang, ledger.Pending)
	w.book("-55.00", payout.Payee{}, "")
	w.statement()
	require.True(t, w.stopped(zhangAgain))
	require.True(t, w.stopped(liAgain))

	w.remedy(w.only(discrepancy.AmbiguousMatch), reconcile.Choice{Remedy: reconcile.Charge, Prisoner: li})
	require.False(t, w.stopped(zhangAgain))
	require.True(t, w.stopped(liAgain))

	survey := dbtest.Get(w.Books, func(tx *db.Tx) (reconciledb.Survey, error) {
		return reconciledb.SurveyLines(t.Context(), tx, []int64{w.line(0).ID})
	})
	require.Equal(t, []string{match.RecordKey(match.KindRepeat, lis)}, survey.Repeats)

	asked := w.match(match.Request{Records: []string{match.RecordKey(match.KindRepeat, zhangs)}, Shares: []match.Share{{Prisoner: li}}}, 0)
	require.Contains(t, fmt.Sprint(asked.Warnings), "was not this prisoner’s")
}

func TestTheReturnOfOneOfTwoEqualPayoutsIsNotGivenByTheirOrder(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.send(zhang, "55", wang, ledger.Success)
	lis := w.send(li, "55", wang, ledger.Success)
	w.book("-55.00", wang, "")
	w.book("-55.00", wang, "")
	w.statement()
	before := w.buckets(zhang)

	w.book("50.00", payout.Payee{}, "退汇 S10000")
	w.statement()
	require.Equal(t, before, w.buckets(zhang), "the bank may have taken Li's first")

	w.match(records(match.KindReturn, lis), 2)
	require.Equal(t, ledger.Reversed, w.state(lis))
	require.Equal(t, before, w.buckets(zhang))
}

func TestAReturnWaitsThoughTheEqualDebitWasBookedToAnAccount(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.send(zhang, "55", wang, ledger.Success)
	w.book("-55.00", wang, "")
	w.book("-55.00", wang, "")
	w.statement()
	w.match(match.Request{Shares: []match.Share{{Prisoner: li}}}, 1)

	w.book("55.00", wang, "退汇 S10000")
	w.statement()
	require.Equal(t, statement.InSuspense, w.line(2).Status, "the first debit may have been Li's")
	require.Equal(t, ledger.Success, w.state(id))
}

func TestAReturnRepaysEveryAccountThatBoreAShareOfThePayment(t *testing.T) {
	t.Parallel()
	for _, ended := range []ledger.State{ledger.Success, ledger.Failed} {
		for returned, short := range map[string]string{"200.00": "0", "198.00": "2"} {
			t.Run(string(ended)+" "+returned, func(t *testing.T) {
				t.Parallel()
				w := pooled(t)
				id, extra := w.send(zhang, "200", wang, ended), 0
				if ended == ledger.Success {
					w.book("-200.00", wang, "")
					extra++
				}
				before := w.Account(zhang).Book
				w.book("-200.00", wang, "")
				w.statement()
				split := records(match.KindRepeat, id)
				split.Shares = []match.Share{{House: ledger.Shortfall}, {Prisoner: zhang, Amount: yuan("-120")}}
				w.match(split, extra)
				w.book(returned, wang, "退汇")
				w.statement()
				if w.line(extra + 1).Status.Waits() {
					w.match(records(match.KindReturn, id), extra+1)
				}
				for range 2 {
					require.Equal(t, ended, w.state(id))
					require.False(t, w.Transaction(id).PaidAfterAll)
					require.Equal(t, before, w.Account(zhang).Book)
					require.Equal(t, -yuan(short), w.House(ledger.Shortfall).Book)
					if short != "0" {
						require.Equal(t, w.House(ledger.Shortfall).ID, w.only(discrepancy.ShortReturn).Account)
					}
					w.match(undo, extra+1)
					require.Equal(t, before-yuan("120"), w.Account(zhang).Book)
					require.Equal(t, yuan("-80"), w.House(ledger.Shortfall).Book)
					require.Equal(t, ended == ledger.Failed, w.Transaction(id).PaidAfterAll)
					w.match(records(match.KindReturn, id), extra+1)
				}
			})
		}
	}
}

func TestAShortReturnWaitsUntilTheSecondPaymentIsBooked(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.send(zhang, "200", wang, ledger.Success)
	before := w.Account(zhang).Book
	w.book("-200.00", wang, id.Short())
	w.book("-200.00", wang, id.Short())
	w.statement()
	w.book("195.00", wang, "退汇 "+id.Short())
	w.statement()
	require.Equal(t, statement.InSuspense, w.line(2).Status)

	w.match(match.Request{Shares: []match.Share{{House: ledger.Shortfall}, {Prisoner: zhang, Amount: yuan("-120")}}}, 1)
	w.run()
	require.Equal(t, ledger.Success, w.state(id))
	require.Equal(t, before, w.Account(zhang).Book)
	require.Equal(t, yuan("-5"), w.House(ledger.Shortfall).Book)
	require.Equal(t, yuan("-5"), w.only(discrepancy.ShortReturn).Amount)
}

func TestADebitThatBetterFitsAPayoutInTransitStillStopsAFailedOnesReplacement(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.send(zhang, "55", wang, ledger.Failed)
	again := w.send(zhang, "55", wang, ledger.Pending)
	w.send(li, "55", zhao, ledger.Timeout)
	w.book("-55.00", payout.Payee{}, "")
	w.statement()
	require.True(t, w.stopped(again))
}

func TestTheRestOfASecondPaymentsReturnDoesNotReverseThePayout(t *testing.T) {
	t.Parallel()
	for name, together := range map[string]bool{"in one statement": true, "in two": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := pooled(t)
			id := w.send(zhang, "200", wang, ledger.Success)
			before := w.Account(zhang).Book
			w.book("-200.00", wang, id.Short())
			w.book("-200.00", wang, id.Short())
			w.statement()
			w.match(to(match.Share{House: ledger.Shortfall}), 1)
			w.book("150.00", wang, "退汇 "+id.Short())
			if !together {
				w.statement()
			}
			w.book("50.00", wang, "退汇 "+id.Short())
			w.statement()
			require.Equal(t, ledger.Success, w.state(id))
			require.Equal(t, statement.InSuspense, w.line(3).Status)

			w.match(to(match.Share{House: ledger.Shortfall}), 3)
			w.remedy(w.only(discrepancy.ShortReturn), reconcile.Choice{Remedy: reconcile.Accept})
			w.clean()
			require.Equal(t, before, w.Account(zhang).Book)
			require.Zero(t, w.House(ledger.Shortfall).Book)
		})
	}
}
