package reconciledb_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db/dbtest"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/reconcile"
	"bursar/domain/settings"
)

func TestPaidPayoutReconcilesWithAndWithoutItsLine(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.send(li, "100", wang, ledger.Success)
	w.book("-100.00", wang, "")
	run := w.run()
	require.True(t, run.Clean())
	require.Equal(t, yuan("-100"), run.Total(reconcile.NotDebited))
	w.clean()
}

func TestLineSettlesOnlyThePayoutThatItNames(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	first, second := w.send(li, "500", wang, ledger.Timeout), w.send(li, "500", wang, ledger.Timeout)
	w.book("-500.00", wang, "PO"+second.Short())
	run := w.statement()
	require.Equal(t, []ledger.State{ledger.Timeout, ledger.Success}, []ledger.State{w.state(first), w.state(second)})
	require.Equal(t, first, w.only(discrepancy.OutcomeUnknown).Transaction)
	require.Equal(t, "Settled 1 payout in transit by the statement.", run.Repairs[0].String())

	w.book("-500.00", wang, "")
	w.clean()
}

func TestPersonDecidesBetweenPayoutsThatNothingTellsApart(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	first, second := w.send(li, "500", wang, ledger.BankSubmitted), w.send(zhang, "500", zhao, ledger.BankSubmitted)
	w.book("-500.00", nobody, "转账")
	require.Equal(t, yuan("500"), w.statement().Difference)
	d := w.only(discrepancy.AmbiguousMatch)
	require.Equal(t, []string{first.String(), second.String()}, d.Candidates)

	asked, err := w.askMatch(records(match.KindPayout, second), 0)
	require.NoError(t, err)
	require.Equal(t, ledger.BankSubmitted, w.state(second), "nothing moves before review")
	require.NoError(t, w.approve(asked.ID))
	require.Equal(t, []ledger.State{ledger.BankSubmitted, ledger.Success}, []ledger.State{w.state(first), w.state(second)})
	require.True(t, w.run().Clean())
}

func TestMatchThatMovesNoMoneyNeedsNoReview(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.send(li, "500", wang, ledger.Success)
	second := w.send(li, "500", wang, ledger.Success)
	w.book("-500.00", wang, "")
	w.statement()
	w.only(discrepancy.AmbiguousMatch)
	asked, err := w.askMatch(records(match.KindPayout, second), 0)
	require.NoError(t, err)
	require.Zero(t, asked.ID)
	require.Zero(t, w.Transaction(second).Uncleared)
}

func TestLineThatWasKnownBeforeAPayoutNeverSettlesIt(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.book("-500.00", wang, "")
	w.statement()
	id := w.send(li, "500", wang, ledger.BankSubmitted)
	w.only(discrepancy.UnexplainedDebit)
	require.Equal(t, ledger.BankSubmitted, w.state(id))
}

func TestReturnIsCreditedOnceToTheBucketsThatPaid(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.send(zhang, "400", wang, ledger.Success)
	w.book("-400.00", wang, "")
	w.statement()
	w.book("400.00", wang, "退汇 "+zhang)
	w.clean()
	w.load(w.rows) // the same line in another export
	w.clean()
	require.Equal(t, ledger.Reversed, w.state(id))
	require.Equal(t, "300.00 200.00 0.00", w.buckets(zhang))

	w.book("400.00", wang, "退汇 "+zhang) // and the bank really credits it a second time
	w.statement()
	w.only(discrepancy.UnidentifiedCredit)
	require.Equal(t, "300.00 200.00 0.00", w.buckets(zhang))
	require.Equal(t, yuan("400"), w.House(ledger.Suspense).Book)
}

func TestReturnGoesToPersonalIfTheSettingSaysSo(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.Set(func(s *settings.Settings) { s.ReturnToPersonal = true })
	id := w.send(zhang, "400", wang, ledger.Success)
	w.book("-400.00", wang, "")
	w.book("400.00", nobody, id.Short())
	w.clean()
	require.Equal(t, "400.00 100.00 0.00", w.buckets(zhang))
}

func TestEqualDepositFromThePayeeIsNoReturn(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.send(zhang, "400", wang, ledger.Success)
	w.book("-400.00", wang, "")
	w.book("400.00", wang, zhang+" 生活费")
	w.clean()
	require.Equal(t, ledger.Success, w.state(id))
	require.Equal(t, "400.00 100.00 0.00", w.buckets(zhang))
}

func TestReturnOfAPayoutInTransitFailsItOnlyAfterItsDebit(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.send(zhang, "400", wang, ledger.Timeout)
	w.book("-400.00", wang, "")
	w.book("400.00", wang, "退汇")
	w.clean()
	require.Equal(t, ledger.Failed, w.state(id))
	require.Equal(t, "300.00 200.00 0.00", w.buckets(zhang))

	id = w.send(zhang, "100", zhao, ledger.BankSubmitted)
	w.book("100.00", zhao, "退汇 "+id.Short()+" "+zhang)
	w.statement()
	w.only(discrepancy.UnidentifiedCredit)
	require.Equal(t, ledger.BankSubmitted, w.state(id))
}

func TestReturnOfAReversedPayoutGoesToTheHouseThatBoreIt(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.send(zhang, "400", wang, ledger.Success)
	w.reverse(id, ledger.Shortfall)
	w.book("-400.00", wang, "")
	w.clean()
	w.book("400.00", wang, "退汇")
	w.clean()
	require.Zero(t, w.House(ledger.Shortfall).Book)
	require.Equal(t, "300.00 200.00 0.00", w.buckets(zhang))
}

func TestExpectedReceiptPostsWhenItsLineArrives(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.expect("900", ledger.ReceiptTerms{Payer: "示例银行", Reference: "TX-2041"})
	unsure := w.expect("700", ledger.ReceiptTerms{Payer: "示例银行"})
	run := w.run()
	require.True(t, run.Clean())
	require.Equal(t, yuan("1600"), run.Total(reconcile.StillExpected))

	w.book("900.00", wang, li) // a deposit that happens to be equal
	w.book("900.00", zhao, "贴现 TX-2041")
	w.book("700.00", zhao, "")
	w.statement()
	require.Equal(t, yuan("900"), w.House(ledger.BillProceeds).Book)
	w.only(discrepancy.UnidentifiedCredit)

	w.match(records(match.KindReceipt, unsure), 2)
	w.clean()
	require.Equal(t, yuan("1600"), w.House(ledger.BillProceeds).Book)
	require.Empty(t, w.run().In(reconcile.StillExpected))
}

func TestBankedCashIsNotCreditedAgain(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	take := func(number, amount string) {
		w.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindCash, Account: w.Account(number).ID, Amount: yuan(amount), Unbanked: true})
	}
	take(zhang, "80")
	take(li, "20")
	w.wait(24 * time.Hour)
	take(zhang, "35")
	require.Equal(t, yuan("135"), w.run().Total(reconcile.NotBanked))
	w.book("100.00", nobody, "现金缴款")
	w.book("35.00", nobody, "现金存入")
	w.clean()
	require.Equal(t, "415.00 200.00 0.00", w.buckets(zhang))
}

func TestLinesLaterThanTheBanksFigureAreInTransit(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.send(li, "100", wang, ledger.Success)
	day := w.today().String()
	w.wait(time.Minute)
	w.load([]string{day + ",N1,王五," + wang.Account + ",-100.00,,", day + ",N2,赵六,,60.00,," + zhang, day + ",N3,,,-5.00,,管理费"})
	run := w.run()
	require.True(t, run.Figure.Opening)
	require.Equal(t, yuan("60"), run.Total(reconcile.LaterCredits))
	require.Equal(t, yuan("-100"), run.Total(reconcile.LaterDebits))
	require.Zero(t, run.Difference, "the unexplained debit is in neither book yet")
	w.only(discrepancy.UnexplainedDebit)

	require.Equal(t, yuan("5"), w.reading("5455").Difference)
}
