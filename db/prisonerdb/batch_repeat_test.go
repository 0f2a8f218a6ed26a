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

func (o office) fund() {
	o.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindReceipt, Account: o.House(ledger.Payroll).ID, Amount: amount("1000")})
}

func (o office) post(b prisoner.Batch) prisoner.Batch {
	o.t.Helper()
	require.NoError(o.t, o.approve(o.submit(b)))
	b = o.work(b.ID)
	require.Equal(o.t, prisoner.BatchPosted, b.State, b.Failure.String())
	return b
}

func (o office) confirm(b prisoner.Batch, rows ...int) (prisoner.Batch, error) {
	return db.Write(o.t.Context(), o.DB, o.Clerk, func(tx *db.Tx) (prisoner.Batch, error) {
		return prisonerdb.ConfirmRepeats(o.t.Context(), tx, prisonerdb.SeenBatch{ID: b.ID, Version: b.Version}, rows, "补发")
	})
}

func TestACorrectedFilePaysOnlyWhatWasNotPaid(t *testing.T) {
	o := batchSetup(t)
	o.fund()
	wages := prisoner.BatchTerms{Kind: prisoner.Wages}
	first := o.post(o.upload(wages, "1,,10,\n2,,20,\n", 2, "30"))
	const corrected = "1,,10,\n2,,25,\n3,,30,\n"
	again := o.post(o.upload(wages, corrected, 3, "65"))
	require.Equal(t, prisoner.LineSum{Count: 2, Total: amount("35")}, again.LeftOut)
	for number, book := range map[string]string{"1": "110", "2": "120", "3": "35"} {
		require.Equal(t, amount(book), o.Account(number).Book)
	}

	wages.Period = first.PostedOn.MonthStart().AddMonths(-1)
	require.Zero(t, o.upload(wages, corrected, 3, "65").Good, "the first stated no month, and is only days old")
	require.Equal(t, 3, o.upload(prisoner.BatchTerms{Kind: prisoner.Allowances}, corrected, 3, "65").Good.Count)

	paid := dbtest.Get(o.Books, func(tx *db.Tx) (ref.ID, error) {
		return db.Value[ref.ID](t.Context(), tx, `select id from transactions where batch_id = $1 and amount = 2000`, first.ID)
	})
	o.MustPost(ledger.Reverse{ID: dbtest.NewID(), Original: paid})
	require.Equal(t, prisoner.LineSum{Count: 1, Total: amount("25")}, o.upload(wages, corrected, 3, "65").Good, "a reversed row is not paid")
}

func TestAReviewerAcceptsThatVeryDuplicate(t *testing.T) {
	o := batchSetup(t)
	o.fund()
	month := calendar.Of(time.Now(), time.UTC).MonthStart()
	upload := func(period calendar.Day) prisoner.Batch {
		return o.upload(prisoner.BatchTerms{Kind: prisoner.Wages, Period: period}, "1,,10,\n2,,20,\n", 2, "30")
	}
	first, rival := upload(month), upload(month)
	firstAsked, err := o.submit(first)
	require.NoError(t, err)
	_, err = o.submit(rival)
	require.Equal(t, "already_paid", fault.Code(err), "the first is in review")
	require.Equal(t, 2, upload(month.AddMonths(-1)).Good.Count)

	second := upload(month)
	_, err = o.confirm(second)
	require.Equal(t, "no_rows", fault.Code(err), "wages are confirmed one by one")
	second, err = o.confirm(second, 2)
	require.NoError(t, err)
	third, err := o.confirm(upload(month), 2)
	require.NoError(t, err)

	asked, err := o.submit(second)
	require.Contains(t, fmt.Sprint(asked.Warnings), "although another batch has them for this period: 1 row, 10.00")
	require.NoError(t, o.approve(asked, err))
	require.NoError(t, o.approve(firstAsked, nil))
	o.work(second.ID)
	o.work(first.ID)
	require.Equal(t, amount("120"), o.Account("1").Book)
	require.Equal(t, amount("120"), o.Account("2").Book)
	require.Equal(t, []string{o.Supervisor.Ref}, dbtest.Get(o.Books, func(tx *db.Tx) ([]string, error) {
		return db.Values[string](t.Context(), tx, `select actor from audit_records where action = 'batch.repeat_accepted'`)
	}))
	_, err = o.submit(third)
	require.Equal(t, "already_paid", fault.Code(err), "it was confirmed against the first alone")
}

func TestRepeatsAreCheckedAgainAtPosting(t *testing.T) {
	o := batchSetup(t)
	o.fund()
	approved := func(period calendar.Day) prisoner.Batch {
		b := o.upload(prisoner.BatchTerms{Kind: prisoner.Wages, Period: period}, "1,,10,\n", 1, "10")
		require.NoError(t, o.approve(o.submit(b)))
		return b
	}
	now := time.Now()
	first := approved(calendar.Of(now, time.UTC).MonthStart().AddMonths(3))
	o.work(first.ID)
	o.DB.Clock = func() time.Time { return now.AddDate(0, 1, 0) }
	second := approved(0)
	o.DB.Clock = func() time.Time { return first.Period.Start(time.UTC).AddDate(0, 0, 5) }
	require.Equal(t, prisoner.BatchDraft, o.work(second.ID).State, "it would now fall in the month that the first paid")
	require.Equal(t, amount("110"), o.Account("1").Book)
}

func TestChargesRepeatOnlyIfTheAmountOrTheFileDoes(t *testing.T) {
	o := batchSetup(t)
	charges := prisoner.BatchTerms{Kind: prisoner.Charges}
	o.post(o.upload(charges, "1,,10,\n2,,20,\n3,,1,\n", 3, "31"))
	require.Equal(t, prisoner.LineSum{Count: 1, Total: amount("1")}, o.upload(charges, "1,,11,\n2,,20,phone\n3,,1,\n", 3, "32").LeftOut)
	corrected := o.upload(charges, "1,,10,\n2,,22,\n3,,1,\n", 3, "33")
	require.Zero(t, corrected.Good)
	corrected, err := o.confirm(corrected)
	require.NoError(t, err)
	require.Equal(t, 3, o.post(corrected).Good.Count)
}

func TestACorrectedFileIsKnownThoughOnlyOneOfThemStatesItsMonth(t *testing.T) {
	o := batchSetup(t)
	o.fund()
	month := calendar.Of(time.Now(), time.UTC).MonthStart().AddMonths(1)
	on := func(day calendar.Day) { o.DB.Clock = func() time.Time { return day.Start(time.UTC) } }
	stated, unstated := prisoner.BatchTerms{Kind: prisoner.Wages, Period: month.AddMonths(-1)}, prisoner.BatchTerms{Kind: prisoner.Wages}
	on(month + 4)
	o.post(o.upload(stated, "1,,10,\n", 1, "10"))
	o.post(o.upload(unstated, "2,,20,\n", 1, "20"))
	on(month + 19)
	for _, terms := range []prisoner.BatchTerms{stated, unstated} {
		require.Equal(t, prisoner.LineSum{Count: 1, Total: amount("30")}, o.upload(terms, "1,,10,\n2,,20,\n3,,30,\n", 3, "60").Good)
	}
	on(month.AddMonths(1) + 4)
	require.Equal(t, 2, o.upload(unstated, "1,,10,\n2,,20,\n", 2, "30").Good.Count)
}

func TestAcceptingARepeatIsNoWorkOnTheBatch(t *testing.T) {
	o := batchSetup(t)
	charges := prisoner.BatchTerms{Kind: prisoner.Charges}
	o.post(o.upload(charges, "1,,10,\n", 1, "10"))
	b, err := o.confirm(o.upload(charges, "1,,10,\n3,,5,\n", 2, "15"))
	require.NoError(t, err)
	require.NoError(t, o.approve(o.submit(b)))
	require.NoError(t, o.buy("3", "1"))
	b = o.work(b.ID)
	require.Equal(t, prisoner.BatchDraft, b.State)

	b, err = db.Write(t.Context(), o.DB, o.Clerk, func(tx *db.Tx) (prisoner.Batch, error) {
		return prisonerdb.LeaveOutLines(t.Context(), tx, prisonerdb.SeenBatch{ID: b.ID, Version: b.Version}, nil, "余额不足")
	})
	require.NoError(t, err)
	o.post(b)
	require.Equal(t, amount("80"), o.Account("1").Book)
}
