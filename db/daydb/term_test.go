package daydb_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/db/reconciledb"
	"bursar/domain/day"
	"bursar/domain/fault"
	"bursar/domain/format/bankfile"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/prisoner"
	"bursar/domain/review"
)

func (r rig) term(text string) day.Term {
	r.tb.Helper()
	term, ok := day.ParseTerm(text)
	require.True(r.tb, ok)
	return term
}

func (r rig) requestTerm(term, note string) (review.Review, error) {
	return db.Write(r.tb.Context(), r.DB, r.Clerk, func(tx *db.Tx) (review.Review, error) {
		return daydb.RequestTermClose(r.tb.Context(), tx, rand.Text(), r.term(term), note)
	})
}

func (r rig) closeTerms(terms ...string) {
	r.tb.Helper()
	for _, term := range terms {
		asked, err := r.requestTerm(term, "no statement yet")
		require.NoError(r.tb, err)
		require.NoError(r.tb, r.approve(r.Supervisor, asked))
	}
}

func (r rig) termSheet(term string) day.SignedTerm {
	r.tb.Helper()
	return read(r, func(tx *db.Tx) (day.SignedTerm, error) { return daydb.TermSheet(r.tb.Context(), tx, r.term(term)) })
}

func (r rig) move(number, wing string) {
	r.tb.Helper()
	id := r.Account(number).ID
	r.Do(r.Clerk, func(tx *db.Tx) error { return prisonerdb.MoveToWing(r.tb.Context(), tx, id, wing) })
}

// wings gives each wing's opening, brought, moved, in, out and closing.
func (r rig) wings(term string) []string {
	r.tb.Helper()
	return db.Map(r.termSheet(term).Wings, func(w day.WingSum) string {
		return strings.ReplaceAll(fmt.Sprint(w.Title(), w.Opening, w.Brought, w.Moved, w.In, w.Out, w.Closing.Book), ".00", "")
	})
}

// twoMonths has business in November and December of 2025, and is at 3 January with every day closed.
func twoMonths(t *testing.T) rig {
	t.Helper()
	r := newRig(t).on(parseDay("2025-11-20"))
	loaded := dbtest.Prisoner("C", "70", "30")
	loaded.Wing = "West"
	r.AddBank(ledger.BankAccount{Number: "1000000002", Kind: ledger.Pooled, Channel: "farm", OpeningDate: parseDay("2025-11-19")}, loaded)
	r.move("A", "East")
	r.cash("A", "500", 0)
	r.cash("B", "40", 0)
	r.on(parseDay("2025-11-30")).buy("A", "20")
	r.on(parseDay("2025-12-01")).move("A", "West")
	r.on(parseDay("2025-12-31")).buy("A", "5")
	r.move("B", "East")
	r.on(parseDay("2026-01-01")).move("A", "North")
	r.cash("A", "1", parseDay("2025-12-30"))
	r.on(parseDay("2026-01-03")).close(parseDay("2026-01-02"))
	return r
}

func TestMonthsAndTheirYearAddUpByTheWingsOfTheirTime(t *testing.T) {
	t.Parallel()
	r := twoMonths(t)
	r.closeTerms("2025-11", "2025-12", "2025")

	assert.Equal(t, []string{"In no wing 0 0 0 40 0 40", "East 0 0 0 500 20 480", "West 0 100 0 0 0 100"}, r.wings("2025-11"))
	assert.Equal(t, []string{"In no wing 40 0 -40 0 0 0", "East 480 0 -440 0 0 40", "West 100 0 480 0 5 575"}, r.wings("2025-12"))
	assert.Equal(t, []string{"In no wing 0 0 -40 40 0 0", "East 0 0 -440 500 20 40", "West 0 100 480 0 5 575"}, r.wings("2025"))
	for _, term := range []string{"2025-11", "2025-12", "2025"} {
		sheet := r.termSheet(term)
		trial := read(r, func(tx *db.Tx) (ledger.TrialBalance, error) {
			return daydb.TrialBalance(t.Context(), tx, sheet.Period())
		})
		assert.Equal(t, trial, sheet.Trial(), term)
		assert.Empty(t, sheet.Faults(), term)
		assert.Equal(t, []string{"clerk", "supervisor"}, []string{sheet.Maker.Name, sheet.Reviewer.Name})
	}
	assert.Equal(t, r.termSheet("2025-11").Hash, r.termSheet("2025-12").Previous)
	assert.Equal(t, r.sheet(parseDay("2025-12-31")).Hash, r.termSheet("2025-12").RestsOn)
	assert.Empty(t, r.dayFaults())

	listed := read(r, func(tx *db.Tx) ([]day.SignedTerm, error) {
		return daydb.TermSheets(t.Context(), tx, r.term("2026"), 10)
	})
	assert.Equal(t, []string{"2025", "2025-12", "2025-11"}, db.Map(listed, day.SignedTerm.String))
}

func TestAPrisonerWhoComesBackToAnotherWingStaysInTheOldOneUntilThen(t *testing.T) {
	t.Parallel()
	r := twoMonths(t)
	id := r.Account("C").ID
	r.post(func(*db.Tx) ledger.Order { return ledger.Amend{Account: id, Status: ledger.Closed} })
	r.Do(r.Clerk, func(tx *db.Tx) error {
		return prisonerdb.Readmit(t.Context(), tx, id, prisoner.Prisoner{Wing: "South", Grade: "ordinary"})
	})
	r.closeTerms("2025-11")
	assert.Equal(t, "South", r.Account("C").Wing)
	assert.Contains(t, r.wings("2025-11"), "West 0 100 0 0 0 100")
}

func TestAMonthClosesOnceInItsTurnAndByTwoPeople(t *testing.T) {
	t.Parallel()
	r := twoMonths(t)
	refusal := func(term, note string) string {
		_, err := r.requestTerm(term, note)
		return fault.Code(err)
	}
	for term, code := range map[string]string{"2025-10": "no_such_term", "2025-12": "term_not_ready", "2025": "term_not_ready", "2026-01": "term_not_ready"} {
		assert.Equal(t, code, refusal(term, "why not"), term)
	}
	assert.Equal(t, "note_needed", refusal("2025-11", ""))

	asked, err := r.requestTerm("2025-11", "no statement yet")
	require.NoError(t, err)
	assert.Equal(t, "already_in_review", refusal("2025-11", "again"))
	open := read(r, func(tx *db.Tx) ([]day.OpenTerm, error) { return daydb.OpenTerms(t.Context(), tx) })
	assert.Equal(t, asked.ID, open[0].Asked.ID)
	require.Error(t, r.approve(r.Clerk, asked))

	// Work goes on meanwhile, and changes nothing of the month.
	r.move("A", "South")
	r.buy("A", "3")
	_, err = r.DB.Pool.Exec(t.Context(), `update institutions set behind_since = now()`)
	require.NoError(t, err)
	require.ErrorContains(t, r.approve(r.Supervisor, asked), "Finish the recovery first")
	_, err = r.DB.Pool.Exec(t.Context(), `update institutions set behind_since = null`)
	require.NoError(t, err)
	require.NoError(t, r.approve(r.Supervisor, asked))
	assert.Equal(t, "term_closed", refusal("2025-11", "again"))

	r.closeTerms("2025-12")
	r.on(parseDay("2026-02-01"))
	_, err = r.requestTerm("2026-01", "why not")
	require.ErrorContains(t, err, "The days from 2026-01-03 to 2026-01-31 must be closed first.")
}

func TestTheChecklistCountsWhatIsLeftFromTheMonth(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for _, date := range []string{"2025-12-31", "2026-01-01"} {
		r.on(parseDay(date)).Do(r.Clerk, func(tx *db.Tx) error {
			_, err := prisonerdb.TakeCash(t.Context(), tx, date, prisonerdb.CashDeposit{Account: "A", Amount: 80 * money.Yuan, Payer: "示例"})
			return err
		})
	}
	outlook := read(r, func(tx *db.Tx) (day.TermOutlook, error) { return daydb.SurveyTerm(t.Context(), tx, r.term("2025-12")) })
	assert.Contains(t, fmt.Sprint(outlook.Warnings), "Not banked: 1 cash sheet of 80.00.")
}

func TestAMonthIsReconciledAsAtItsLastDay(t *testing.T) {
	t.Parallel()
	r := newRig(t).on(parseDay("2025-11-20"))
	const number = "1000000002"
	r.AddBank(ledger.BankAccount{Number: number, Kind: ledger.Pooled, Channel: "farm", OpeningDate: parseDay("2025-11-19")}, dbtest.Prisoner("3301000001", "100", "0"))
	load := func(lines string) {
		r.Do(r.Clerk, func(tx *db.Tx) error {
			file := "交易日期,对方户名,借方发生额,贷方发生额,余额,摘要\n" + lines
			bank, err := ledgerdb.BankAccountByNumber(t.Context(), tx, number)
			if err == nil {
				_, err = reconciledb.ImportFile(t.Context(), tx, bank.ID, "lines.csv", []byte(file), bankfile.Options{})
			}
			return err
		})
	}
	r.on(parseDay("2025-11-28"))
	load("2025-11-27,示例甲,,200.00,300.00,3301000001\n")
	r.cash("3301000001", "50", 0)
	// Each month has a deposit and an unexplained debit that the books first see in December.
	r.on(parseDay("2025-12-05")).cash("3301000001", "9", 0)
	load(`2025-11-29,示例乙,,30.00,330.00,3301000001
2025-11-30,示例丙,7.00,,323.00,其他
2025-12-02,示例丁,,400.00,723.00,3301000001
2025-12-03,示例戊,11.00,,712.00,其他
`)
	r.close(parseDay("2025-12-04"))
	r.closeTerms("2025-11")

	sheet := r.termSheet("2025-11")
	assert.Contains(t, sheet.Banks, day.Bank{
		Number: number, FigureDay: parseDay("2025-11-30"), GeneralLedger: 350 * money.Yuan, BankBalance: 323 * money.Yuan,
		NetInTransit: (50 - 30) * money.Yuan, Difference: 7 * money.Yuan, Gross: 7 * money.Yuan,
	})
	assert.Equal(t, 350*money.Yuan, sheet.Closing[ledger.BankHead]+sheet.Closing[ledger.CashHead])
	assert.Contains(t, fmt.Sprint(sheet.Warnings), "The gross difference from the bank is 7.00.")
	assert.Equal(t, []money.Amount{-7 * money.Yuan}, db.Map(sheet.Carried, func(c day.Carried) money.Amount { return c.Amount }))
}

func TestVerifyFindsAMonthThatWasChangedOutside(t *testing.T) {
	t.Parallel()
	for want, sql := range map[string]string{
		"The sheet of 2025-11 does not fit its signature":    `update closed_terms set sheet = replace(sheet, 'East', 'Eest') where last_day = '2025-11-30'`,
		"The sheet of 2025-12 does not follow":               `delete from closed_terms where last_day = '2025-11-30'`,
		"The sheet of 2025 was made from sheets that are no": `delete from closed_terms where last_day = '2025-12-31' and months = 1`,
		"The sheet of 2025-11 was made from sheets that":     `delete from closed_days where day = '2025-11-30'`,
		"The books of 2025 were closed, and their sheet is":  `delete from closed_terms where months = 12`,
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			r := twoMonths(t)
			r.closeTerms("2025-11", "2025-12", "2025")
			r.tamper(`alter table closed_terms disable trigger user; ` + sql)
			assert.Contains(t, fmt.Sprint(r.dayFaults()), want)
		})
	}
}

func TestASheetThatReplacesARemovedOneSaysSo(t *testing.T) {
	t.Parallel()
	r := twoMonths(t)
	r.closeTerms("2025-11")
	r.tamper(`alter table closed_terms disable trigger user; delete from closed_terms`)
	r.closeTerms("2025-11")
	assert.Contains(t, fmt.Sprint(r.termSheet("2025-11").Warnings), "their sheet is gone")
}

func TestAnEntryThatChangesAfterTheRequestStopsTheMonth(t *testing.T) {
	t.Parallel()
	r := twoMonths(t)
	asked, err := r.requestTerm("2025-11", "no statement yet")
	require.NoError(t, err)
	r.tamper(`delete from entries where day = '2025-11-30'`)
	require.ErrorContains(t, r.approve(r.Supervisor, asked), "The entries of East do not lead to its balance.")
}

func BenchmarkCloseAMonthOf5000Prisoners(b *testing.B) {
	r := newRig(b).on(parseDay("2025-12-01"))
	accounts := make([]ledgerdb.NewAccount, 5000)
	for i := range accounts {
		accounts[i] = dbtest.Prisoner(fmt.Sprint("P", i), "100", "0")
		accounts[i].Wing = fmt.Sprint("Wing ", i%20)
	}
	r.AddBank(ledger.BankAccount{Number: "1000000002", Kind: ledger.Pooled, Channel: "farm"}, accounts...)
	month := r.term("2025-12")
	for b.Loop() {
		b.StopTimer()
		r.on(month.Last() + 1).close(month.Last())
		b.StartTimer()
		r.closeTerms(month.String())
		month = month.Next()
	}
}
