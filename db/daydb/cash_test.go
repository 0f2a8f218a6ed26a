package daydb_test

import (
	"crypto/rand"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
)

func (r rig) receipt(yuan money.Amount) (taken prisoner.CashReceipt) {
	r.tb.Helper()
	r.Do(r.Clerk, func(tx *db.Tx) (err error) {
		taken, err = prisonerdb.TakeCash(r.tb.Context(), tx, rand.Text(), prisonerdb.CashDeposit{Account: "A", Amount: yuan * money.Yuan, Payer: "赵六"})
		return err
	})
	return taken
}

func (r rig) bankSheet(of prisoner.CashReceipt, yuan money.Amount) {
	r.tb.Helper()
	r.Do(r.Clerk, func(tx *db.Tx) error {
		return prisonerdb.BankCash(r.tb.Context(), tx, of.Batch, prisoner.Banking{Day: tx.Day, Counted: yuan * money.Yuan, Slip: "S1"})
	})
}

func TestCashIsOnHandUntilItIsBankedShownHandedBackOrLost(t *testing.T) {
	t.Parallel()
	r, first := newRig(t), parseDay("2026-03-02")
	banked, void := r.on(first).receipt(100), r.receipt(7)
	r.receipt(20)
	r.post(func(tx *db.Tx) ledger.Order { return ledger.Reverse{ID: tx.CallerID("void"), Original: void.ID} })

	r.on(first+1).bankSheet(banked, 120)
	r.MustPost(ledger.Clear{Transaction: banked.ID, Amount: banked.Amount})
	shown, lost := r.receipt(30), r.receipt(4)

	r.on(first + 2).MustPost(ledger.Clear{Transaction: shown.ID, Amount: shown.Amount})
	r.Do(r.Clerk, func(tx *db.Tx) error {
		bearer, err := ledgerdb.House(t.Context(), tx, lost.BankAccount, ledger.Shortfall)
		require.NoError(t, err)
		loss := ledger.Debit{ID: tx.CallerID("loss"), Kind: ledger.KindAdjustment, Account: bearer, Amount: lost.Amount}
		_, err = ledgerdb.Post(t.Context(), tx, ledger.Clear{Transaction: lost.ID, Amount: lost.Amount, LostIn: loss.ID}, loss)
		return err
	})
	r.on(first + 3).MustPost(ledger.Unclear{Transaction: shown.ID, Amount: shown.Amount, Why: phrase.Literal("示例")})
	r.on(first + 4)

	want := [][]string{
		{"cash cash 127.00 0.00", "cash prisoner 0.00 127.00", "reversal cash 0.00 7.00", "reversal prisoner 7.00 0.00", "cash 120.00", "prisoner -120.00"},
		{"banking bank 120.00 0.00", "banking cash 0.00 120.00", "cash cash 34.00 0.00", "cash prisoner 0.00 34.00", "cash 34.00", "bank 120.00", "prisoner -154.00"},
		{
			"adjustment cash 0.00 4.00", "adjustment shortfall 4.00 0.00", "banking bank 30.00 0.00", "banking cash 0.00 30.00",
			"cash 0.00", "bank 150.00", "prisoner -154.00", "shortfall 4.00",
		},
		{"banking bank 0.00 30.00", "banking cash 30.00 0.00", "cash 30.00", "bank 120.00", "prisoner -154.00", "shortfall 4.00"},
	}
	for _, through := range []calendar.Day{0, first + 1, first + 3} {
		if through != 0 {
			r.close(through)
			assert.Equal(t, r.trial(day.Period{From: through, To: through}), r.sheet(through).Trial())
		}
		for i := range want {
			date := first + calendar.Day(i)
			period := day.Period{From: date, To: date}
			got := db.Map(read(r, func(tx *db.Tx) ([]ledger.JournalLine, error) { return daydb.JournalTotals(t.Context(), tx, period) }),
				func(l ledger.JournalLine) string {
					return fmt.Sprintf("%s %s %s %s", l.Kind, l.Head, l.Debit, l.Credit)
				})
			trial := r.trial(period)
			for _, row := range trial {
				got = append(got, fmt.Sprintf("%s %s", row.Head, row.Closing))
			}
			assert.Equal(t, want[i], got, "%s, closed through %s", date, through)
			assert.Empty(t, trial.Faults())
		}
	}
	assert.Empty(t, r.dayFaults())

	verify := func(tx *db.Tx) ([]phrase.Message, error) { return ledgerdb.VerifyCashMoves(t.Context(), tx) }
	assert.Empty(t, read(r, verify))
	r.tamper(`alter table cash_moves disable trigger user; delete from cash_moves where amount = -700`)
	assert.Len(t, read(r, verify), 1)
	assert.NotEmpty(t, r.dayFaults())
}

func TestAnEditOfTheCashBookIsFoundBeforeItsDayIsSigned(t *testing.T) {
	t.Parallel()
	for name, edit := range map[string]string{
		"day":         `set day = day + 40 where amount < 0`,
		"kind":        `set kind = 'adjustment' where amount < 0`,
		"transaction": `set transaction_id = receipt_id where amount < 0`,
		"both sides":  `set amount = amount * 2`,
		"no seal":     `set kind = 'opening', seal = null where amount < 0`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, first := newRig(t), parseDay("2026-03-02")
			taken := r.on(first).receipt(100)
			r.on(first+1).bankSheet(taken, 100)
			verify := func(tx *db.Tx) ([]phrase.Message, error) { return ledgerdb.VerifyCashMoves(t.Context(), tx) }
			require.Empty(t, read(r, verify))
			r.tamper(`alter table cash_moves disable trigger user; update cash_moves ` + edit)
			assert.NotEmpty(t, read(r, verify))
		})
	}
}

func TestCashVoidedAndLostAfterAMonthsEndLeavesThatMonthsVouchers(t *testing.T) {
	t.Parallel()
	r, last := newRig(t), parseDay("2026-03-31")
	void, lost := r.on(last).receipt(50), r.receipt(50)
	r.on(last + 1).close(last)
	r.post(func(tx *db.Tx) ledger.Order { return ledger.Reverse{ID: tx.CallerID("void"), Original: void.ID} })
	r.Do(r.Clerk, func(tx *db.Tx) error {
		bearer, err := ledgerdb.House(t.Context(), tx, lost.BankAccount, ledger.Shortfall)
		require.NoError(t, err)
		loss := ledger.Debit{ID: tx.CallerID("loss"), Kind: ledger.KindAdjustment, Account: bearer, Amount: lost.Amount}
		_, err = ledgerdb.Post(t.Context(), tx, ledger.Clear{Transaction: lost.ID, Amount: lost.Amount, LostIn: loss.ID}, loss)
		return err
	})
	r.on(last + 2).close(last + 1)

	march, listed := r.vouchers(last, last)
	assert.Equal(t, []string{"1 2026-03-31 cash 100.00"}, listed)
	assert.Equal(t, ledger.HeadBalances{ledger.CashHead: 100 * money.Yuan, ledger.Head(ledger.Prisoner): -100 * money.Yuan}, march.Closing)
	april, listed := r.vouchers(last+1, last+1)
	assert.Equal(t, []string{"1 2026-04-01 adjustment 50.00", "2 2026-04-01 reversal 50.00"}, listed)
	assert.Equal(t, ledger.HeadBalances{ledger.Head(ledger.Shortfall): 50 * money.Yuan, ledger.Head(ledger.Prisoner): -50 * money.Yuan}, april.Closing)
}

func TestAMonthWarnsOnlyOfCashThatIsStillInTheDrawer(t *testing.T) {
	t.Parallel()
	r, last := newRig(t), parseDay("2026-03-31")
	shown := r.on(last).receipt(30)
	r.receipt(70)
	r.MustPost(ledger.Clear{Transaction: shown.ID, Amount: shown.Amount})
	r.on(last + 1).close(last)
	outlook := read(r, func(tx *db.Tx) (day.TermOutlook, error) { return daydb.SurveyTerm(t.Context(), tx, day.Month.Of(last)) })
	assert.Contains(t, db.Map(outlook.Warnings, phrase.Message.String), "Not banked: 1 cash sheet of 70.00.")
}

func TestABankedReceiptThatIsTakenOutOfTheCashBookIsFound(t *testing.T) {
	t.Parallel()
	r, first := newRig(t), parseDay("2026-03-02")
	taken := r.on(first).receipt(100)
	r.on(first+1).bankSheet(taken, 100)
	r.tamper(`alter table cash_moves disable trigger user; delete from cash_moves`)
	assert.Len(t, read(r, func(tx *db.Tx) ([]phrase.Message, error) { return ledgerdb.VerifyCashMoves(t.Context(), tx) }), 1)
}
