package reconciledb_test

import (
	"cmp"
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/reconciledb"
	"bursar/db/statementdb"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/payout"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
	"bursar/domain/review"
	"bursar/domain/statement"
)

// line returns the line with the bank's nth row.
func (w *world) line(nth int) statement.Stored {
	w.tb.Helper()
	return dbtest.Get(w.Books, func(tx *db.Tx) (statement.Stored, error) {
		return db.Only(statementdb.LinesWhere(w.tb.Context(), tx, `l.serial = $2`, "S"+strconv.Itoa(10000+nth)))
	})
}

// askMatch has the clerk say what the lines of the bank's rows are.
func (w *world) askMatch(request match.Request, rows ...int) (review.Review, error) {
	request.Reason = "as the bank’s slip says"
	for _, nth := range rows {
		request.Lines = append(request.Lines, match.See(w.line(nth)))
	}
	return db.Write(w.tb.Context(), w.DB, w.Clerk, func(tx *db.Tx) (review.Review, error) {
		return reconciledb.Match(w.tb.Context(), tx, dbtest.NewID().String(), request)
	})
}

// match takes a request through review, and returns what the reviewer saw.
func (w *world) match(request match.Request, rows ...int) review.Review {
	w.tb.Helper()
	asked, err := w.askMatch(request, rows...)
	require.NoError(w.tb, err)
	require.NotZero(w.tb, asked.ID, "it needs a second person")
	require.NoError(w.tb, w.approve(asked.ID))
	return asked
}

// likeliest returns the key of a waiting line's first candidate.
func (w *world) likeliest(nth int) string {
	w.tb.Helper()
	line := w.line(nth)
	ranked := dbtest.Get(w.Books, func(tx *db.Tx) (map[int64][]match.Candidate, error) {
		return reconciledb.Suggest(w.tb.Context(), tx, []statement.Stored{line})
	})
	require.NotEmpty(w.tb, ranked[line.ID])
	return ranked[line.ID][0].Key
}

func records(kind match.Kind, ids ...ref.ID) match.Request {
	return match.Request{Records: db.Map(ids, func(id ref.ID) string { return string(kind) + ":" + id.String() })}
}

func to(shares ...match.Share) match.Request { return match.Request{Shares: shares} }

var undo = match.Request{Undo: true}

func (w *world) expect(amount string, terms ledger.ReceiptTerms) ref.ID {
	terms.ID, terms.Amount, terms.Account = dbtest.NewID(), yuan(amount), cmp.Or(terms.Account, w.House(ledger.BillProceeds).ID)
	w.Do(w.Clerk, func(tx *db.Tx) error {
		_, err := statementdb.ExpectReceipt(w.tb.Context(), tx, terms)
		return err
	})
	return terms.ID
}

func TestDiscountsAreMatchedManyToManyAndUndone(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	first, second := w.expect("1000", ledger.ReceiptTerms{Payer: "示例银行"}), w.expect("2000", ledger.ReceiptTerms{Payer: "示例银行"})
	w.book("2500.00", payout.Payee{Name: "示例银行"}, "贴现")
	w.book("496.66", payout.Payee{Name: "示例银行"}, "贴现")
	w.statement()
	request := records(match.KindReceipt, first, second)
	_, err := w.askMatch(request, 0, 1)
	require.Equal(t, "amounts_differ", fault.Code(err))

	request.Shares = []match.Share{{House: ledger.Fees}}
	houses := func() string {
		return fmt.Sprint(w.House(ledger.BillProceeds).Book, w.House(ledger.Fees).Book, w.House(ledger.Suspense).Book)
	}
	for range 2 {
		w.match(request, 0, 1)
		w.clean()
		require.Equal(t, "3000.00 -3.34 0.00", houses())

		w.match(undo, 1)
		require.Equal(t, "0.00 0.00 2996.66", houses())
		require.Len(t, w.run().In(reconcile.StillExpected), 2)
	}
}

func TestDepositIsMatchedAgainToAnotherPrisonerOrSplit(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.book("200.00", wang, zhang)
	w.clean()
	require.True(t, match.ParseWhy(w.line(0).Why).Has(match.WholeNumber))

	asked := w.match(to(match.Share{Prisoner: li, Labour: true}), 0)
	require.Contains(t, asked.Warnings[0].String(), "carries the number")
	require.Equal(t, []string{"300.00 200.00 0.00", "5000.00 200.00 0.00"}, []string{w.buckets(zhang), w.buckets(li)})

	w.match(to(match.Share{Prisoner: li, Amount: yuan("50")}, match.Share{Prisoner: zhang}), 0)
	require.Equal(t, []string{"450.00 200.00 0.00", "5050.00 0.00 0.00"}, []string{w.buckets(zhang), w.buckets(li)})
	w.clean()

	w.match(undo, 0)
	w.only(discrepancy.UnidentifiedCredit) // and its number does not book it again
	w.match(to(match.Share{Prisoner: zhang}), 0)
	w.match(undo, 0)
	w.match(to(match.Share{House: ledger.Payroll}), 0)
	w.clean()
	require.Equal(t, []string{"300.00 200.00 0.00", "5000.00 0.00 0.00"}, []string{w.buckets(zhang), w.buckets(li)})
}

func TestPayoutThatWasMatchedInErrorCanStillBeGivenBack(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	id := w.send(zhang, "50", wang, ledger.Timeout)
	w.book("-50.00", nobody, "账户管理费")
	w.statement()
	require.Equal(t, ledger.Timeout, w.state(id), "a fee of the same amount settles nothing")
	require.Equal(t, "house:fees", w.likeliest(0))

	w.match(records(match.KindPayout, id), 0)
	require.Equal(t, ledger.Success, w.state(id))
	w.match(to(match.Share{House: ledger.Fees}), 0)
	w.remedy(w.only(discrepancy.NotOnStatement), reconcile.Choice{Remedy: reconcile.NeverPaid})
	w.clean()
	require.Equal(t, "300.00 200.00 0.00", w.buckets(zhang))
}

func TestReturnThatWasNoneIsTakenBackAndTheRealOneRepays(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.send(zhang, "400", wang, ledger.Success)
	w.book("-400.00", wang, "")
	w.book("400.00", wang, "退汇")
	w.clean()
	w.match(to(match.Share{Prisoner: li}), 1)
	require.Equal(t, []string{"0.00 100.00 0.00", "5400.00 0.00 0.00"}, []string{w.buckets(zhang), w.buckets(li)})

	w.book("400.00", wang, "退汇")
	w.clean()
	require.Equal(t, yuan("500"), w.Account(zhang).Book)
}

func TestMatchIsRefusedOnceItsLineHasChanged(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.book("-70.00", nobody, "")
	w.statement()
	seen := match.See(w.line(0))
	asked, err := w.askMatch(to(match.Share{House: ledger.Fees}), 0)
	require.NoError(t, err)
	w.book("70.00", nobody, "冲正")
	w.clean()

	require.Error(t, w.approve(asked.ID))
	_, err = w.askMatch(match.Request{Lines: []match.Seen{seen}, Shares: []match.Share{{House: ledger.Fees}}})
	require.Equal(t, "stale", fault.Code(err))
	require.Zero(t, w.House(ledger.Fees).Entries)
}
