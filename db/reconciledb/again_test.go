package reconciledb_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/payoutdb"
	"bursar/db/reconciledb"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/payout"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
)

// returned has Zhang pay 400.00, and the bank send back the amount.
func (w *world) returned(amount string) ref.ID {
	id := w.send(zhang, "400", wang, ledger.Success)
	w.book("-400.00", wang, "")
	w.book(amount, wang, "退汇")
	w.statement()
	return id
}

// refund pays Wang the credit of the bank's nth row out of suspense.
func (w *world) refund(nth int) {
	w.tb.Helper()
	ctx, line := w.tb.Context(), w.line(nth)
	var id, asked ref.ID
	w.Do(w.Clerk, func(tx *db.Tx) error {
		credit, err := db.Only(reconciledb.Credits(ctx, tx, line.ID))
		require.NoError(w.tb, err)
		exits := []reconciledb.SuspenseExit{{Line: line.ID, Amount: credit.Amount, Payee: wang}}
		requested, err := reconciledb.RequestClearing(ctx, tx, dbtest.NewID().String(), reconciledb.Clearing{Exits: exits, Reason: "not ours"})
		id, asked = credit.ExitID(tx.DerivedID), requested.ID
		return err
	})
	require.NoError(w.tb, w.approve(asked))
	w.Do(w.System, func(tx *db.Tx) error {
		p, err := payoutdb.Lock(ctx, tx, id)
		require.NoError(w.tb, err)
		require.NoError(w.tb, payoutdb.BeginAttempt(ctx, tx, &p))
		return payoutdb.RecordSend(ctx, tx, &p, payout.Channel{Settings: payout.DefaultSettings(payout.ByFarm)})
	})
	w.end(id, ledger.Success)
}

func TestReturnIsUndoneAndMatchedAgainToTheBucketsThatPaid(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.returned("400.00")
	for range 2 {
		w.match(undo, 1)
		require.Equal(t, "0.00 100.00 0.00", w.buckets(zhang))
		w.match(records(match.KindReturn, id), 1)
		require.Equal(t, "300.00 200.00 0.00", w.buckets(zhang))
	}
	w.clean()
}

func TestShortReturnThatIsMatchedAgainIsMadeGoodOnce(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	again := records(match.KindReturn, w.returned("390.00"))
	w.match(again, 1)
	w.remedy(w.only(discrepancy.ShortReturn), reconcile.Choice{Remedy: reconcile.MakeGood, House: ledger.Fees})
	w.match(again, 1)
	w.clean()
	require.Equal(t, "300.00 200.00 0.00", w.buckets(zhang))
}

func TestReturnInTwoLinesIsMatchedWhole(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.returned("390.00")
	w.book("10.00", wang, "退汇")
	w.statement()
	w.match(records(match.KindReturn, id), 1, 2)
	w.clean()
	require.Equal(t, "300.00 200.00 0.00", w.buckets(zhang))
}

func TestReturnOfASecondPaymentAlwaysRepaysWhoeverBoreIt(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.send(zhang, "400", wang, ledger.Success)
	w.book("-400.00", wang, "")
	w.book("-400.00", wang, "")
	w.statement()
	w.remedy(w.only(discrepancy.PaidTwice), reconcile.Choice{Remedy: reconcile.Charge, House: ledger.Shortfall})
	w.book("400.00", wang, "退汇")
	w.clean()

	w.match(records(match.KindReturn, id), 2)
	require.Equal(t, ledger.Success, w.state(id))
	require.Zero(t, w.House(ledger.Shortfall).Book)
	_, err := w.askMatch(to(match.Share{Prisoner: zhang}), 1)
	require.Equal(t, "taken_back", fault.Code(err))
}

func TestPaymentAfterFailureComesBackToTheBucketsThatBoreIt(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.send(zhang, "400", wang, ledger.Failed)
	w.book("-400.00", wang, "")
	w.statement()
	w.remedy(w.only(discrepancy.PaidAfterRefund), reconcile.Choice{Remedy: reconcile.Charge, Prisoner: zhang})
	w.book("400.00", wang, "退汇")
	w.clean()
	require.Equal(t, "300.00 200.00 0.00", w.buckets(zhang))
}

func TestPayoutThatCameBackIsNotGivenBackAsNeverPaid(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.returned("400.00")
	w.match(to(match.Share{House: ledger.Fees}), 0)
	w.wait(96 * time.Hour)
	w.book("1.00", zhao, li)
	w.statement()
	_, err := w.ask(w.only(discrepancy.NotOnStatement), reconcile.Choice{Remedy: reconcile.NeverPaid})
	require.Equal(t, "taken_back", fault.Code(err))

	w.match(to(match.Share{House: ledger.Fees}), 1)
	w.remedy(w.only(discrepancy.NotOnStatement), reconcile.Choice{Remedy: reconcile.NeverPaid})
	w.clean()
	require.Equal(t, "300.00 200.00 0.00", w.buckets(zhang))
}

func TestSecondRefundOfOnePayoutIsNoShortReturnOfAnother(t *testing.T) {
	t.Parallel()
	w := portal(t)
	_, ids := w.export("450", "800")
	w.end(ids[0], ledger.Failed)
	w.book("-1250.00", nobody, "批量代发")
	w.book("450.00", nobody, "批量代发失败退款")
	w.clean()
	w.book("450.00", wang, "退汇")
	w.statement()
	w.only(discrepancy.UnidentifiedCredit)
	require.Equal(t, ledger.Success, w.state(ids[1]))
}

func TestRefundThatCameBackShortIsInSuspenseOnceAndForWhatCameBack(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.book("200.00", wang, "生活费")
	w.statement()
	w.refund(0)
	w.book("-200.00", wang, "")
	w.book("190.00", wang, "退汇")
	w.statement()
	require.Equal(t, []discrepancy.Kind{discrepancy.UnidentifiedCredit, discrepancy.ShortReturn}, w.kinds())
	require.Equal(t, yuan("190"), w.Discrepancies()[0].Amount)
	require.Equal(t, []reconcile.Remedy{reconcile.Accept}, reconcile.Remedies(w.Discrepancies()[1].Finding))

	_, err := w.askMatch(undo, 2)
	require.Equal(t, "restored_credit", fault.Code(err))
	w.match(to(match.Share{House: ledger.Fees}), 0)
	w.match(to(match.Share{Prisoner: li}), 0)
	require.Equal(t, yuan("5190"), w.Account(li).Book)
	require.Zero(t, w.House(ledger.Suspense).Book)
}

func TestHouseAccountCanBearADebitOfADedicatedAccount(t *testing.T) {
	t.Parallel()
	w := dedicated(t)
	w.book("-12.00", nobody, "取款")
	w.clean()
	w.match(to(match.Share{House: ledger.Fees}), 0)
	w.clean()
	require.Equal(t, "100.00 50.00 30.00", w.buckets(zhang))
}
