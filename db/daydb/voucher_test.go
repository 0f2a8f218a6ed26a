package daydb_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/daydb"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/evidence"
	"bursar/domain/fault"
)

func (r rig) vouchers(from, to calendar.Day) (book day.VoucherBook, listed []string) {
	r.tb.Helper()
	period := day.Period{From: from, To: to}
	book = read(r, func(tx *db.Tx) (day.VoucherBook, error) { return daydb.Vouchers(r.tb.Context(), tx, period) })
	assert.Empty(r.tb, book.Faults())
	assert.Equal(r.tb, r.trial(day.Period{From: max(from, to-100), To: to}), book.Trial())
	return book, db.Map(book.Vouchers, func(v day.Voucher) string {
		return fmt.Sprintf("%d %s %s %s", v.Number, v.To, v.Kind, v.Lines[0].Debit)
	})
}

func TestAVoucherIsNumberedOnceClosedAndAlikeInEveryPeriod(t *testing.T) {
	t.Parallel()
	r, newYear := newRig(t), parseDay("2026-01-01")
	r.on(newYear-1).cash("A", "100", 0)
	r.on(newYear).buy("A", "7")
	r.cash("A", "20", 0)
	r.cash("B", "30", 0)
	r.on(newYear+2).buy("A", "1")
	r.on(newYear+3).buy("A", "2")
	r.close(newYear)

	book, listed := r.vouchers(newYear, newYear+2)
	assert.Equal(t, []string{"1 2026-01-01 cash 50.00", "2 2026-01-01 purchase 7.00", "0 2026-01-03 purchase 1.00"}, listed)
	assert.ErrorContains(t, book.Refusal(day.VouchersYonyou), "2026-01-02 is not closed")

	r.close(newYear + 2)
	book, listed = r.vouchers(newYear+2, newYear+2)
	assert.Equal(t, []string{"3 2026-01-03 purchase 1.00"}, listed)
	assert.NoError(t, book.Refusal(day.VouchersYonyou))
	_, listed = r.vouchers(parseDay("2000-01-01"), newYear+3)
	assert.Equal(t, []string{
		"1 2025-12-31 cash 100.00", "1 2026-01-01 cash 50.00", "2 2026-01-01 purchase 7.00", "3 2026-01-03 purchase 1.00", "0 2026-01-04 purchase 2.00",
	}, listed)
	_, listed = r.vouchers(newYear-90, newYear-80)
	assert.Empty(t, listed)

	r.tamper(`update closed_days set sheet = replace(sheet, 'purchase', 'cash') where day = '2026-01-01'`)
	_, err := db.Read(t.Context(), r.DB, r.Clerk, func(tx *db.Tx) (day.VoucherBook, error) {
		return daydb.Vouchers(t.Context(), tx, day.Period{From: newYear + 2, To: newYear + 2})
	})
	assert.Equal(t, daydb.CodeBrokenSheet, fault.Code(err), "an earlier sheet decides the numbers")
}

func TestAMonthKeepsItsVouchersWhenTheSettingChanges(t *testing.T) {
	t.Parallel()
	r, february := newRig(t), parseDay("2026-02-01")
	monthly := func(on calendar.Day, monthly bool) {
		r.on(on).Do(r.Supervisor, func(tx *db.Tx) error {
			next := tx.Settings
			next.Vouchers.Monthly = monthly
			return admindb.SaveSettings(t.Context(), tx, next)
		})
	}
	r.on(february-3).cash("A", "1", 0)
	r.on(february-2).cash("A", "2", 0)
	r.close(february - 3)
	monthly(february-1, true)
	r.on(february).cash("A", "10", 0)
	r.on(february+1).cash("A", "20", 0)
	r.close(february)
	monthly(february+2, false)
	r.on(february + 28).close(february + 27)

	_, listed := r.vouchers(february-3, february+27)
	assert.Equal(t, []string{"1 2026-01-29 cash 1.00", "2 2026-01-30 cash 2.00", "1 2026-02-28 cash 30.00"}, listed)
	part, listed := r.vouchers(february+1, february+27)
	assert.Equal(t, []string{"0 2026-02-28 cash 20.00"}, listed)
	assert.ErrorContains(t, part.Refusal(day.VouchersKingdee), "2026-02-01 to 2026-02-28 are by month")
}

func TestVouchersAfterALossWaitForTheOldOnesToGoAndTakeNewNumbers(t *testing.T) {
	t.Parallel()
	r, first := newRig(t), parseDay("2026-03-01")
	lose := func(sign string) {
		r.Do(r.System, func(tx *db.Tx) error {
			_, err := admindb.HoldForLoss(t.Context(), tx, evidence.Loss{Sign: sign, Cause: evidence.Restored, KnownUntil: tx.Now.Add(-1000)})
			return err
		})
		r.Do(r.Supervisor, func(tx *db.Tx) error { return admindb.AcceptLoss(t.Context(), tx) })
	}
	r.on(first).cash("A", "1", 0)
	r.on(first + 1).close(first)
	r.cash("A", "2", 0)
	r.on(first+2).cash("A", "3", 0)
	r.on(first + 4)
	lose("one")
	r.close(first + 2)

	book, listed := r.vouchers(first, first+2)
	assert.Equal(t, []string{"1 2026-03-01 cash 1.00", "0 2026-03-02 cash 2.00", "0 2026-03-03 cash 3.00"}, listed)
	assert.ErrorContains(t, book.Refusal(day.VouchersYonyou), "covers 2026-03-02 or a later day")
	book, _ = r.vouchers(first, first)
	assert.NoError(t, book.Refusal(day.VouchersYonyou))

	r.Do(r.Clerk, func(tx *db.Tx) error { return daydb.ConfirmVouchersTakenOut(t.Context(), tx, first+1) })
	r.on(first+31).cash("A", "4", 0)
	r.on(first + 32).close(first + 31)
	book, listed = r.vouchers(first, first+31)
	assert.Equal(t, []string{"1 2026-03-01 cash 1.00", "5001 2026-03-02 cash 2.00", "5002 2026-03-03 cash 3.00", "1 2026-04-01 cash 4.00"}, listed)
	assert.NoError(t, book.Refusal(day.VouchersYonyou))
}
