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
	"bursar/db/statementdb"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/payout"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

// pullBare has Farm show a line that the bank has just booked, without its name or memo.
func (w *world) pullBare(amount string, party payout.Payee, memo string) {
	w.tb.Helper()
	w.book(amount, party, memo)
	line := payout.Line{Fingerprint: "fp-" + w.now.String(), BookedAt: w.now.In(zone), Amount: yuan(amount), Account: party.Account}
	w.Do(w.System, func(tx *db.Tx) error {
		_, err := reconciledb.ImportPull(w.tb.Context(), tx, w.Bank.ID, []payout.Line{line})
		return err
	})
}

func (w *world) rule(kind ledger.Kind, words string) {
	w.Do(w.Supervisor, func(tx *db.Tx) error {
		return reconciledb.AddLineRule(w.tb.Context(), tx, match.Rule{Kind: kind, Words: words, UpTo: yuan("5000")})
	})
}

func TestPulledDepositIsCreditedOnceTheFileShowsItsNumber(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.pullBare("200.00", wang, zhang)
	require.Equal(t, yuan("200"), w.House(ledger.Suspense).Book)
	w.clean()
	require.Equal(t, "500.00 200.00 0.00", w.buckets(zhang))
}

func TestPulledReturnOnADedicatedAccountWaitsForTheFile(t *testing.T) {
	t.Parallel()
	w := dedicated(t)
	id := w.send(zhang, "120", wang, ledger.Success)
	w.pullBare("-120.00", wang, "")
	w.pullBare("120.00", wang, "退汇")
	w.clean()
	require.Equal(t, ledger.Reversed, w.state(id))
	require.Equal(t, "100.00 50.00 30.00", w.buckets(zhang))
}

func TestLaterSightingDoubtsABookedLineAndHasTheCorrectionReady(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.Do(w.Clerk, func(tx *db.Tx) error {
		return reconciledb.AddPayer(t.Context(), tx, match.Payer{Account: w.Account(zhang).ID, Name: wang.Name, Number: wang.Account})
	})
	w.pullBare("60.00", wang, zhang)
	w.pullBare("70.00", wang, li)
	require.Equal(t, yuan("630"), w.Account(zhang).Book)
	w.statement()
	require.Equal(t, w.line(1).ID, w.only(discrepancy.DoubtfulBooking).Line)
	require.Equal(t, "prisoner:"+li, w.likeliest(1))

	w.match(to(match.Share{Prisoner: li}), 1)
	w.clean()
	require.Equal(t, yuan("560"), w.Account(zhang).Book)
}

func TestWaitingLinesAreBookedOnceTheirRuleOrReceiptExists(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.book("3.41", nobody, "结息")
	w.book("8000.00", zhao, "11月劳动报酬")
	w.statement()
	w.wait(20 * 24 * time.Hour)
	w.rule(ledger.KindInterest, "结息")
	w.expect("8000", ledger.ReceiptTerms{Account: w.House(ledger.Payroll).ID, Payer: zhao.Name})
	require.True(t, dbtest.Get(w.Books, func(tx *db.Tx) (bool, error) { return reconciledb.IsDue(t.Context(), tx, w.Bank.ID, w.now) }))
	w.clean()
	require.Equal(t, "3.41 8000.00 0.00", fmt.Sprint(w.House(ledger.Fees).Book, w.House(ledger.Payroll).Book, w.House(ledger.Suspense).Book))
}

func TestRuleOrReceiptNamesTheLabourBucket(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.rule(ledger.KindWage, "劳动报酬")
	w.expect("30", ledger.ReceiptTerms{Account: w.Account(zhang).ID, Labour: yuan("30"), Payer: zhao.Name})
	w.book("90.00", wang, zhang+" 劳动报酬")
	w.book("30.00", zhao, zhang)
	w.clean()
	require.Equal(t, "300.00 320.00 0.00", w.buckets(zhang))
}

func TestUnpaidPayoutCanBeRuledFailedBesideAnEqualDebit(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.send(li, "333", wang, ledger.Timeout)
	w.Do(w.System, func(tx *db.Tx) error {
		p, err := payoutdb.Lock(t.Context(), tx, id)
		require.NoError(t, err)
		attempt := p.Current()
		attempt.Standing = payout.Unclear
		return payoutdb.SaveAttempt(t.Context(), tx, &p, attempt)
	})
	check := func() error {
		return w.DB.Read(t.Context(), w.Clerk, func(tx *db.Tx) error {
			p, err := payoutdb.Get(t.Context(), tx, id)
			require.NoError(t, err)
			return payoutdb.CheckFail(t.Context(), tx, p)
		})
	}
	w.book("-333.00", zhao, "")
	w.book("-333.00", nobody, "年费")
	w.wait(48 * time.Hour)
	w.book("1.00", zhao, li)
	w.statement()
	require.Equal(t, "debit_seen", fault.Code(check()))
	w.rule(ledger.KindFee, "年费")
	w.run()
	require.NoError(t, check())
}

func TestUnexplainedDebitsAfterTheBanksFigureAreListed(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.load([]string{w.today().String() + ",N1,,,-5.00,,"})
	run := w.run()
	require.Zero(t, run.Difference)
	require.Equal(t, yuan("-5"), run.Total(reconcile.LaterUnbooked))
}

func TestEarlierBookingsThatTheEvidenceDoesNotBearOutAreListedOnce(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.send(li, "50", wang, ledger.Timeout)
	w.book("-50.00", nobody, "账户管理费")
	w.book("20.00", wang, zhang)
	w.book("30.00", zhao, "生活费")
	w.statement()
	w.match(records(match.KindPayout, id), 0)
	w.match(to(match.Share{Prisoner: li}), 2)
	// As an earlier release left them: booked, with no reasons.
	for nth := range 2 {
		line := w.line(nth)
		w.Do(w.System, func(tx *db.Tx) error {
			return statementdb.Record(t.Context(), tx, statement.Explanation{Line: line, As: line.Status})
		})
	}
	w.exec(`insert into earlier_lines select id, institution_id, bank_account_id from statement_lines`)
	w.clean()

	list := func() []reconciledb.Earlier {
		return dbtest.Get(w.Books, func(tx *db.Tx) ([]reconciledb.Earlier, error) { return reconciledb.ListEarlier(t.Context(), tx, 0, 10) })
	}
	require.Len(t, list(), 1)
	require.Equal(t, "The line looks like a fee or interest.", list()[0].Doubt.Why.String())
	require.Equal(t, ledger.Success, w.state(id))
	w.Do(w.Clerk, func(tx *db.Tx) error {
		return reconciledb.ConfirmEarlier(t.Context(), tx, []int64{w.line(0).ID}, "asked the bank")
	})
	w.run()
	require.Empty(t, list())
}
