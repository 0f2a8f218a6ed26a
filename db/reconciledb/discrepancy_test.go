package reconciledb_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/payoutdb"
	"bursar/db/reconciledb"
	"bursar/domain/access"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
)

var toFees = reconcile.Choice{Remedy: reconcile.Charge, House: ledger.Fees}

func TestUnexplainedDebitTouchesNoPrisonerUntilItIsBooked(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.book("-5.00", nobody, "账户管理费 "+zhang)
	require.Equal(t, yuan("5"), w.statement().Difference)
	require.Equal(t, "300.00 200.00 0.00", w.buckets(zhang))
	d := w.only(discrepancy.UnexplainedDebit)

	_, err := w.ask(d, reconcile.Choice{Remedy: reconcile.Accept})
	require.Equal(t, "no_such_remedy", fault.Code(err), "money that the books lack cannot be waved through")
	w.remedy(d, toFees)
	w.clean()
	require.Equal(t, yuan("-5"), w.House(ledger.Fees).Book)
}

func TestItemsThatCancelOutAreBothShown(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.book("900.00", wang, "给弟弟")
	w.book("-900.00", nobody, "")
	w.statement()
	require.ElementsMatch(t, []discrepancy.Kind{discrepancy.UnidentifiedCredit, discrepancy.UnexplainedDebit}, w.kinds())
	tally, err := db.Read(t.Context(), w.DB, w.Clerk, func(tx *db.Tx) (discrepancy.Tally, error) {
		return discrepancydb.Count(t.Context(), tx, discrepancydb.Filter{})
	})
	require.NoError(t, err)
	require.Equal(t, discrepancy.Tally{Count: 2, Gross: yuan("1800"), Net: 0, Unbooked: yuan("900")}, tally)

	// A credit that the statements skip makes the difference itself net to nothing.
	w.book("900.00", wang, li)
	w.imported++
	w.book("1.00", wang, li)
	run := w.statement()
	require.Zero(t, run.Difference)
	require.Equal(t, yuan("1800"), run.Gross)
}

func TestPaidAfterTheMoneyWasGivenBackAndSpent(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.send(zhang, "300", wang, ledger.Timeout)
	w.end(id, ledger.Failed)
	w.spend(zhang, "450")
	w.book("-300.00", wang, "")
	w.statement()
	w.Do(w.System, func(tx *db.Tx) error { // Farm says so too, and that is the same discrepancy
		p, err := payoutdb.Lock(t.Context(), tx, id)
		require.NoError(t, err)
		return payoutdb.RecordContradiction(t.Context(), tx, &p, true, phrase.Literal("paid"))
	})
	d := w.only(discrepancy.PaidAfterRefund)
	require.Contains(t, d.Summary.String(), "250.00 short")
	require.Equal(t, ledger.Failed, w.state(id))
	require.Equal(t, "0.00 50.00 0.00", w.buckets(zhang))

	w.remedy(d, reconcile.Choice{Remedy: reconcile.Charge, Prisoner: zhang})
	w.clean()
	require.Equal(t, "0.00 0.00 0.00", w.buckets(zhang))
	require.Equal(t, yuan("-250"), w.House(ledger.Shortfall).Book)

	w.book("300.00", wang, "退汇") // the bank recalls it after all
	w.clean()
	require.Equal(t, yuan("50"), w.Account(zhang).Book)
	require.Zero(t, w.House(ledger.Shortfall).Book)
}

func TestSecondPaymentIsWhatItsReturnUndoes(t *testing.T) {
	t.Parallel()
	for name, booked := range map[string]bool{"still open": false, "already borne by a house account": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := pooled(t)
			id := w.send(zhang, "100", wang, ledger.Success)
			w.book("-100.00", wang, "")
			w.book("-100.00", wang, "")
			w.statement()
			d := w.only(discrepancy.PaidTwice)
			require.Equal(t, id, d.Transaction)
			if booked {
				w.remedy(d, reconcile.Choice{Remedy: reconcile.Charge, House: ledger.Shortfall})
				w.clean()
			}
			w.book("100.00", wang, "退汇")
			w.clean()
			require.Equal(t, ledger.Success, w.state(id))
			require.Equal(t, "200.00 200.00 0.00", w.buckets(zhang))
			require.Zero(t, w.House(ledger.Shortfall).Book)
		})
	}
}

func TestWrongAmountIsMatchedWithItsDifference(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.send(li, "500", wang, ledger.Success)
	w.book("-505.00", wang, "")
	w.statement()
	d := w.only(discrepancy.WrongAmount)
	require.Equal(t, yuan("-5"), d.Amount)

	request := records(match.KindPayout, id)
	_, err := w.askMatch(request, 0)
	require.Equal(t, "amounts_differ", fault.Code(err))
	request.Shares = []match.Share{{House: ledger.Fees}}
	w.match(request, 0)
	w.clean()
	require.Equal(t, yuan("-5"), w.House(ledger.Fees).Book)
}

func TestShortReturnIsCreditedAndMadeGood(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.send(li, "500", wang, ledger.Success)
	w.book("-500.00", wang, "")
	w.book("490.00", wang, "退汇")
	require.Zero(t, w.statement().Difference)
	d := w.only(discrepancy.ShortReturn)
	require.Equal(t, yuan("4990"), w.Account(li).Book)
	w.remedy(d, reconcile.Choice{Remedy: reconcile.MakeGood, House: ledger.Fees})
	w.clean()
	require.Equal(t, yuan("5000"), w.Account(li).Book)
}

func TestPaidButNotOnTheStatement(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.send(zhang, "400", wang, ledger.Success)
	w.book("1.00", zhao, li)
	require.True(t, w.statement().Clean(), "the bank has had no time yet")
	w.wait(72 * time.Hour)
	w.book("1.00", zhao, li)
	w.statement()
	w.remedy(w.only(discrepancy.NotOnStatement), reconcile.Choice{Remedy: reconcile.NeverPaid})
	w.clean()
	require.Equal(t, "300.00 200.00 0.00", w.buckets(zhang))

	w.book("-400.00", wang, "")
	w.statement()
	w.only(discrepancy.PaidAfterRefund)
}

func TestReversedPayoutThatWasNeverPaidRepaysTheHouse(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.reverse(w.send(zhang, "400", wang, ledger.Success), ledger.Shortfall)
	w.wait(72 * time.Hour)
	w.book("1.00", zhao, li)
	w.statement()
	w.remedy(w.only(discrepancy.NotOnStatement), reconcile.Choice{Remedy: reconcile.NeverPaid})
	w.clean()
	require.Equal(t, "300.00 200.00 0.00", w.buckets(zhang))
	require.Zero(t, w.House(ledger.Shortfall).Book)
}

func TestGapClosesWhenTheMissedDepositIsPosted(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.book("10.00", wang, li)
	w.statement()
	w.book("200.00", zhao, zhang)
	w.imported++
	w.wait(48 * time.Hour)
	w.book("30.00", wang, li)
	require.Equal(t, yuan("-200"), w.statement().Difference)
	w.only(discrepancy.StatementGap)
	w.load(w.rows)
	require.Equal(t, "Posted 1 credit that earlier statements had missed.", w.run().Repairs[0].String())
	w.clean()
	require.Equal(t, yuan("700"), w.Account(zhang).Book)
}

func TestWhatIsLeftOfTheDifferenceIsADiscrepancy(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.reading("5480")
	first := w.only(discrepancy.Unaccounted)
	require.Equal(t, "300.00 200.00 0.00", w.buckets(zhang), "a pool is never synced")
	asked, err := w.ask(first, reconcile.Choice{Remedy: reconcile.WriteOff, House: ledger.Shortfall})
	require.NoError(t, err)

	w.reading("5470")
	require.Error(t, w.approve(asked.ID), "the amount is no longer what the reviewer was shown")
	_, err = w.ask(first, reconcile.Choice{Remedy: reconcile.WriteOff, House: ledger.Shortfall})
	require.Equal(t, "stale", fault.Code(err))
	require.Zero(t, w.House(ledger.Shortfall).Book)

	w.remedy(w.only(discrepancy.Unaccounted), reconcile.Choice{Remedy: reconcile.WriteOff, House: ledger.Shortfall})
	require.True(t, w.run().Clean())
	require.Equal(t, yuan("-30"), w.House(ledger.Shortfall).Book)
}

func TestBooksThatDisagreeAreFoundUntilMended(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.MustPost(ledger.Transfer{ID: [16]byte{1}, Kind: ledger.KindPurchase, From: w.Account(li).ID, To: w.House(ledger.Canteen).ID, Amount: 1}).ID
	w.exec(`create table lost as select * from transactions where id = '` + id.String() + `'`)
	w.exec(`delete from transactions where id = $1`, id)
	w.run()
	w.wait(72 * time.Hour)
	w.only(discrepancy.BooksInconsistent)
	w.only(discrepancy.BooksInconsistent)
	w.exec(`insert into transactions overriding system value select * from lost`)
	w.clean()
}

func TestBrokenSealStopsItsAccountAndNoOther(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.Tampered = true
	w.exec(`update accounts set personal = personal - 1, labour = labour + 1 where number = $1`, zhang)
	w.run()
	require.Equal(t, w.Account(zhang).ID, w.only(discrepancy.BrokenSeal).Account)
	w.book("10.00", wang, li)
	w.statement()
	require.Equal(t, yuan("5010"), w.Account(li).Book)
}

func TestRemedyForWhatHasJustClosedMovesNothing(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.book("-70.00", nobody, "")
	w.statement()
	d := w.only(discrepancy.UnexplainedDebit)
	asked, err := w.ask(d, toFees)
	require.NoError(t, err)

	w.book("70.00", nobody, "冲正")
	w.clean()
	require.Error(t, w.approve(asked.ID))
	_, err = w.ask(d, toFees)
	require.Equal(t, "discrepancy_closed", fault.Code(err))
	require.Zero(t, w.House(ledger.Fees).Entries)
}

func TestOfTwoPeopleOnOneItemTheSecondIsTold(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.book("-70.00", nobody, "")
	w.statement()
	choice := toFees
	choice.Discrepancy, choice.Version, choice.Reason = w.Discrepancies()[0].ID, 1, "a fee"

	var (
		codes [2]string
		both  sync.WaitGroup
	)
	for i, actor := range []access.Actor{w.Clerk, w.Supervisor} {
		both.Go(func() {
			codes[i] = fault.Code(w.DB.Write(t.Context(), actor, func(tx *db.Tx) error {
				_, err := reconciledb.Remedy(t.Context(), tx, "key", choice)
				return err
			}))
		})
	}
	both.Wait()
	require.ElementsMatch(t, []string{"", "taken"}, codes)
}
