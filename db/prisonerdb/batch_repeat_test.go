package prisonerdb_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/prisonerdb"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

func (r batchRig) fund() {
	r.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindReceipt, Account: r.House(ledger.Payroll).ID, Amount: amount("1000")})
}

func (r batchRig) post(b prisoner.Batch) prisoner.Batch {
	r.t.Helper()
	require.NoError(r.t, r.approve(r.submit(b)))
	b = r.work(b.ID)
	require.Equal(r.t, prisoner.BatchPosted, b.State, b.Failure.String())
	return b
}

func (r batchRig) confirm(b prisoner.Batch, rows ...int) (prisoner.Batch, error) {
	return db.Write(r.t.Context(), r.DB, r.Clerk, func(tx *db.Tx) (prisoner.Batch, error) {
		return prisonerdb.ConfirmRepeats(r.t.Context(), tx, prisonerdb.SeenBatch{ID: b.ID, Version: b.Version}, rows, "补发")
	})
}

func TestACorrectedFilePaysOnlyWhatWasNotPaid(t *testing.T) {
	r := newBatchRig(t)
	r.fund()
	wages := prisoner.BatchTerms{Kind: prisoner.Wages}
	first := r.post(r.upload(wages, "1,,10,\n2,,20,\n", 2, "30"))
	const corrected = "1,,10,\n2,,25,\n3,,30,\n"
	again := r.post(r.upload(wages, corrected, 3, "65"))
	require.Equal(t, prisoner.LineSum{Count: 2, Total: amount("35")}, again.LeftOut)
	for number, book := range map[string]string{"1": "110", "2": "120", "3": "35"} {
		require.Equal(t, amount(book), r.Account(number).Book)
	}

	wages.Period = first.PostedOn.MonthStart().AddMonths(-1)
	require.Zero(t, r.upload(wages, corrected, 3, "65").Good, "the first stated no month, and is only days old")
	require.Equal(t, 3, r.upload(prisoner.BatchTerms{Kind: prisoner.Allowances}, corrected, 3, "65").Good.Count)

	paid := dbtest.Get(r.Books, func(tx *db.Tx) (ref.ID, error) {
		return db.Value[ref.ID](t.Context(), tx, `select id from transactions where batch_id = $1 and amount = 2000`, first.ID)
	})
	r.MustPost(ledger.Reverse{ID: dbtest.NewID(), Original: paid})
	require.Equal(t, prisoner.LineSum{Count: 1, Total: amount("25")}, r.upload(wages, corrected, 3, "65").Good, "a reversed row is not paid")
}

func TestAReviewerAcceptsThatVeryDuplicate(t *testing.T) {
	r := newBatchRig(t)
	r.fund()
	month := calendar.Of(time.Now(), time.UTC).MonthStart()
	upload := func(period calendar.Day) prisoner.Batch {
		return r.upload(prisoner.BatchTerms{Kind: prisoner.Wages, Period: period}, "1,,10,\n2,,20,\n", 2, "30")
	}
	first, rival := upload(month), upload(month)
	firstAsked, err := r.submit(first)
	require.NoError(t, err)
	_, err = r.submit(rival)
	require.Equal(t, "already_paid", fault.Code(err), "the first is in review")
	require.Equal(t, 2, upload(month.AddMonths(-1)).Good.Count)

	second := upload(month)
	_, err = r.confirm(second)
	require.Equal(t, "no_rows", fault.Code(err), "wages are confirmed one by one")
	second, err = r.confirm(second, 2)
	require.NoError(t, err)
	third, err := r.confirm(upload(month), 2)
	require.NoError(t, err)

	asked, err := r.submit(second)
	require.Contains(t, fmt.Sprint(asked.Warnings), "although another batch has them for this period: 1 row, 10.00")
	require.NoError(t, r.approve(asked, err))
	require.NoError(t, r.approve(firstAsked, nil))
	r.work(second.ID)
	r.work(first.ID)
	require.Equal(t, amount("120"), r.Account("1").Book)
	require.Equal(t, amount("120"), r.Account("2").Book)
	require.Equal(t, []string{r.Supervisor.Ref}, dbtest.Get(r.Books, func(tx *db.Tx) ([]string, error) {
		return db.Values[string](t.Context(), tx, `select actor from audit_records where action = 'batch.repeat_accepted'`)
	}))
	_, err = r.submit(third)
	require.Equal(t, "already_paid", fault.Code(err), "it was confirmed against the first alone")
}

func TestRepeatsAreCheckedAgainAtPosting(t *testing.T) {
	r := newBatchRig(t)
	r.fund()
	approved := func(period calendar.Day) prisoner.Batch {
		b := r.upload(prisoner.BatchTerms{Kind: prisoner.Wages, Period: period}, "1,,10,\n", 1, "10")
		require.NoError(t, r.approve(r.submit(b)))
		return b
	}
	now := time.Now()
	first := approved(calendar.Of(now, time.UTC).MonthStart().AddMonths(3))
	r.work(first.ID)
	r.DB.Clock = func() time.Time { return now.AddDate(0, 1, 0) }
	second := approved(0)
	r.DB.Clock = func() time.Time { return first.Period.Start(time.UTC).AddDate(0, 0, 5) }
	require.Equal(t, prisoner.BatchDraft, r.work(second.ID).State, "it would now fall in the month that the first paid")
	require.Equal(t, amount("110"), r.Account("1").Book)
}

func TestTheRepeatedChargesOfACorrectedFileAreConfirmedAtOnce(t *testing.T) {
	r := newBatchRig(t)
	charges := prisoner.BatchTerms{Kind: prisoner.Charges}
	r.post(r.upload(charges, "1,,10,\n2,,20,\n3,,1,\n", 3, "31"))
	corrected := r.upload(charges, "1,,10,\n2,,22,\n3,,1,\n", 3, "33")
	require.Zero(t, corrected.Good)
	corrected, err := r.confirm(corrected)
	require.NoError(t, err)
	require.Equal(t, 3, r.post(corrected).Good.Count)
}

func TestACorrectedFileIsKnownThoughOnlyOneOfThemStatesItsMonth(t *testing.T) {
	r := newBatchRig(t)
	r.fund()
	month := calendar.Of(time.Now(), time.UTC).MonthStart().AddMonths(1)
	on := func(day calendar.Day) { r.DB.Clock = func() time.Time { return day.Start(time.UTC) } }
	stated, unstated := prisoner.BatchTerms{Kind: prisoner.Wages, Period: month.AddMonths(-1)}, prisoner.BatchTerms{Kind: prisoner.Wages}
	on(month + 4)
	r.post(r.upload(stated, "1,,10,\n", 1, "10"))
	r.post(r.upload(unstated, "2,,20,\n", 1, "20"))
	on(month + 19)
	for _, terms := range []prisoner.BatchTerms{stated, unstated} {
		require.Equal(t, prisoner.LineSum{Count: 1, Total: amount("30")}, r.upload(terms, "1,,10,\n2,,20,\n3,,30,\n", 3, "60").Good)
	}
	on(month.AddMonths(1) + 4)
	require.Equal(t, 2, r.upload(unstated, "1,,10,\n2,,20,\n", 2, "30").Good.Count)
}

func TestAcceptingARepeatIsNoWorkOnTheBatch(t *testing.T) {
	r := newBatchRig(t)
	charges := prisoner.BatchTerms{Kind: prisoner.Charges}
	r.post(r.upload(charges, "1,,10,\n", 1, "10"))
	b, err := r.confirm(r.upload(charges, "1,,10,\n3,,5,\n", 2, "15"))
	require.NoError(t, err)
	require.NoError(t, r.approve(r.submit(b)))
	require.NoError(t, r.buy("3", "1"))
	b = r.work(b.ID)
	require.Equal(t, prisoner.BatchDraft, b.State)

	b, err = db.Write(t.Context(), r.DB, r.Clerk, func(tx *db.Tx) (prisoner.Batch, error) {
		return prisonerdb.LeaveOutLines(t.Context(), tx, prisonerdb.SeenBatch{ID: b.ID, Version: b.Version}, nil, "余额不足")
	})
	require.NoError(t, err)
	r.post(b)
	require.Equal(t, amount("80"), r.Account("1").Book)
}
