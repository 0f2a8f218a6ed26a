package daydb_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/db/dbtest"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// The papers are tested here because each must read the same from open days as from closed ones.

func (r rig) statement(number string, period day.Period) day.Statement {
	r.tb.Helper()
	return read(r, func(tx *db.Tx) (day.Statement, error) {
		return daydb.AccountStatement(r.tb.Context(), tx, number, period)
	})
}

func (r rig) trial(period day.Period) ledger.TrialBalance {
	r.tb.Helper()
	return read(r, func(tx *db.Tx) (ledger.TrialBalance, error) { return daydb.TrialBalance(r.tb.Context(), tx, period) })
}

func TestAStatementOpensWithWhatWasCarriedIntoItsFirstDay(t *testing.T) {
	t.Parallel()
	r, newYear := newRig(t), parseDay("2026-01-01")
	r.on(newYear-1).cash("A", "100", 0)
	r.on(newYear).cash("A", "50", 0)
	r.on(newYear+1).buy("A", "7")

	for _, closeNext := range []calendar.Day{newYear - 1, newYear, 0} {
		statement := r.statement("A", day.Period{From: newYear, To: newYear})
		assert.Equal(t, "100.00 150.00", statement.Opening.Book.String()+" "+statement.Closing.Book.String())
		assert.Len(t, statement.Lines, 1)
		if closeNext != 0 {
			r.close(closeNext)
		}
	}
}

func TestPapersAgreeWithAModelBeforeAndAfterTheirDaysClose(t *testing.T) {
	t.Parallel()
	const days = 12
	r, first, random := newRig(t), parseDay("2026-01-25"), rand.New(rand.NewPCG(5, 7))
	var (
		book   money.Amount
		atEnd  = map[calendar.Day]money.Amount{}
		period []day.Period
	)
	for d := first; d < first+days; d++ {
		in, out := 50+random.IntN(50), 1+random.IntN(20)
		account := r.on(d).cash("A", strconv.Itoa(in), 0).Account
		r.buy("A", strconv.Itoa(out))
		r.post(func(tx *db.Tx) ledger.Order {
			return ledger.Payout{ID: tx.CallerID(d.String()), Account: account, Amount: money.Yuan}
		})
		book += money.Amount(in-out-1) * money.Yuan
		atEnd[d] = book
		period = append(period, day.Period{From: d - calendar.Day(random.IntN(8)), To: d})
	}

	papers := func() (printed []string) {
		for _, p := range period {
			statement, trial := r.statement("A", p), r.trial(p)
			row := read(r, func(tx *db.Tx) ([]day.WingSheet, error) { return daydb.WingSheets(t.Context(), tx, "", p) })[0].Rows[0]
			lines := read(r, func(tx *db.Tx) ([]ledger.JournalLine, error) { return daydb.JournalTotals(t.Context(), tx, p) })
			want := []money.Amount{atEnd[p.From-1], atEnd[p.To]}
			require.Equal(t, want, []money.Amount{statement.Opening.Book, statement.Closing.Book})
			require.Equal(t, want, []money.Amount{row.Closing.Book - row.In + row.Out, row.Opening.Book + row.In - row.Out})
			require.Equal(t, want, []money.Amount{-trial[1].Opening, -trial[1].Closing})
			require.Empty(t, trial.Faults())
			require.Equal(t, trial[1].Debit, ledger.NewTrialBalance(nil, lines, nil)[1].Debit)
			printed = append(printed, fmt.Sprint(statement.Opening, trial, lines))
		}
		return printed
	}
	open := papers()
	r.close(first + days/2)
	assert.Equal(t, open, papers())
}

func TestTheTrialBalanceFails(t *testing.T) {
	t.Parallel()
	for sql, want := range map[string]string{
		`delete from entries where book < 0`:                                              "The period’s debits and credits differ by 30.00.",
		`update accounts set personal = personal + 1, book = book + 1 where number = 'A'`: "The closing debits and credits differ by 0.01.",
		`update closing_balances set book = book - 5`:                                     "The opening debits and credits differ by 0.05.",
		`delete from entries where day = '2026-03-02'`:                                    "Canteen: the closing balance is 30.00 away from the opening balance plus the entries.",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			r, first := newRig(t), parseDay("2026-03-01")
			r.on(first).cash("A", "100", 0)
			r.on(first+1).buy("A", "30")
			r.close(first)
			r.tamper(sql)
			assert.Contains(t, fmt.Sprint(r.trial(day.Period{From: first + 1, To: first + 1}).Faults()), want)
		})
	}
}

func TestACertificateNetsWhatWasGivenBack(t *testing.T) {
	t.Parallel()
	r, first := newRig(t), parseDay("2026-01-31")
	account := r.on(first).cash("A", "500", 0).Account
	bought := r.buy("A", "100")
	r.on(first + 1).post(func(tx *db.Tx) ledger.Order {
		return ledger.Refund{ID: tx.CallerID("back"), Original: bought.ID, Amount: 10 * money.Yuan}
	})
	out := r.post(func(tx *db.Tx) ledger.Order {
		return ledger.Payout{ID: tx.CallerID("out"), Account: account, Amount: 70 * money.Yuan}
	})
	r.post(func(*db.Tx) ledger.Order { return out.Move(ledger.Failed, phrase.Literal("示例")) })

	certificate := read(r.on(first+40), func(tx *db.Tx) (day.Certificate, error) {
		return daydb.Certificate(t.Context(), tx, "A", day.Period{From: first - 400, To: first + 40})
	})
	assert.Equal(t, []day.CertificateMonth{
		{Start: parseDay("2026-01-01"), Deposits: 500 * money.Yuan, Purchases: 100 * money.Yuan, Closing: 400 * money.Yuan},
		{Start: parseDay("2026-02-01"), Purchases: -10 * money.Yuan, Closing: 410 * money.Yuan},
		{Start: parseDay("2026-03-01"), Closing: 410 * money.Yuan},
	}, certificate.Months)
	assert.Equal(t, "30.00", certificate.MonthlyPurchases().String())
}

func TestABalanceFromEarlierBooksIsNoIncome(t *testing.T) {
	t.Parallel()
	prisoner := dbtest.Prisoner("1", "100", "50")
	prisoner.Frozen = 20 * money.Yuan
	books := dbtest.NewBooks(t, prisoner)
	today := books.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindDeposit, Account: books.Account("1").ID, Amount: 7 * money.Yuan}).Day
	period := day.Period{From: today - 30, To: today}

	statement := dbtest.Get(books, func(tx *db.Tx) (day.Statement, error) { return daydb.AccountStatement(t.Context(), tx, "1", period) })
	require.Equal(t, ledger.Balances{Personal: 100 * money.Yuan, Labour: 50 * money.Yuan, Frozen: 20 * money.Yuan, Book: 170 * money.Yuan}, statement.Opening)
	require.Len(t, statement.Lines, 1)
	require.Equal(t, 177*money.Yuan, statement.Lines[0].Balance)

	row := dbtest.Get(books, func(tx *db.Tx) ([]day.WingSheet, error) { return daydb.WingSheets(t.Context(), tx, "", period) })[0].Rows[0]
	require.Equal(t, []money.Amount{170 * money.Yuan, 7 * money.Yuan, 177 * money.Yuan}, []money.Amount{row.Opening.Book, row.In, row.Closing.Book})
}
