package daydb_test

import (
	"crypto/rand"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/db/discrepancydb"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/day"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/settings"
)

func TestALateDepositLeavesJanuaryAsItWasClosed(t *testing.T) {
	t.Parallel()
	r, january := newRig(t), parseDay("2026-01-31")
	r.on(january).cash("A", "1000", 0)
	r.on(january + 1).close(january)
	signed := r.sheet(january)

	late := r.on(january+2).cash("A", "200", january)
	r.on(january + 3).close(january + 2)

	assert.Equal(t, "2026-02-02 2026-01-31", late.Day.String()+" "+late.ValueDay.String())
	assert.Equal(t, signed, r.sheet(january))
	assert.Equal(t, "1000.00", signed.Prisoners.Book.String())
	assert.Equal(t, "1200.00", r.sheet(january+2).Prisoners.Book.String())
	assert.Equal(t, []day.Late{{ValueDay: january, Kind: ledger.KindCash, Count: 1, Amount: 200 * money.Yuan}}, r.sheet(january+2).Late)
	assert.Empty(t, r.dayFaults())
}

func TestMissedDaysCloseInOrderAndStoreOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	r, first := newRig(t), parseDay("2026-03-01")
	r.on(first).cash("A", "100", 0)
	r.cash("B", "50", 0)
	r.on(first+5).buy("A", "30") // nobody has closed a day, and work goes on

	_, err := r.on(first + 100).request(first + 99)
	assert.Equal(t, "too_many_days", fault.Code(err))
	r.close(first + day.MaxDaysPerClose - 1)
	r.close(first + 99)

	assert.Equal(t, r.sheet(first+4).Hash, r.sheet(first+5).Previous)
	assert.Equal(t, "150.00 120.00", r.sheet(first+4).Prisoners.Book.String()+" "+r.sheet(first+99).Prisoners.Book.String())
	assert.Equal(t, 4, read(r, func(tx *db.Tx) (int, error) {
		return db.Value[int](t.Context(), tx, `select count(*) from closing_balances`)
	}))
	assert.Empty(t, r.sheet(first).Banks)
	assert.Equal(t, "150.00", r.sheet(first + 99).Banks[0].NetInTransit.String())
	assert.Empty(t, r.dayFaults())
}

func TestOnlyADayThatHasEndedCloses(t *testing.T) {
	t.Parallel()
	r, today := newRig(t), parseDay("2026-03-01")
	r.on(today).Set(func(s *settings.Settings) { s.CutOffMinute = 17 * 60 })
	r.cash("A", "100", 0)
	cutOff := today.Start(shanghai).Add(17 * time.Hour)

	_, err := r.at(cutOff.Add(-time.Second)).request(today)
	assert.Equal(t, "day_not_ended", fault.Code(err))
	assert.Equal(t, today+1, r.at(cutOff).buy("A", "1").Day)
	r.close(today)
	_, err = r.request(today)
	assert.Equal(t, "day_closed", fault.Code(err))

	assert.Equal(t, today+1, r.on(today).buy("A", "1").Day, "a clock that is set back does not reopen the day")
	assert.Equal(t, "100.00", r.sheet(today).Prisoners.Book.String())
	assert.Empty(t, r.dayFaults())
}

func TestTwoApproversCloseOnceWhilePurchasesGoOn(t *testing.T) {
	t.Parallel()
	r, first := newRig(t), parseDay("2026-03-01")
	r.on(first).cash("A", "100", 0)
	asked, err := r.on(first + 1).request(first)
	require.NoError(t, err)
	_, err = r.request(first)
	assert.Equal(t, "already_in_review", fault.Code(err))
	require.Error(t, r.approve(access.Staff(r.Clerk.Institution, r.Clerk.Name(), access.Supervisor), asked), "the maker cannot sign twice")

	var (
		group     sync.WaitGroup
		approvals [2]error
	)
	for i, login := range []string{"first", "second"} {
		group.Go(func() { approvals[i] = r.approve(access.Staff(r.Clerk.Institution, login, access.Supervisor), asked) })
	}
	for range 8 {
		group.Go(func() {
			assert.NoError(t, r.DB.Write(t.Context(), r.Clerk, func(tx *db.Tx) error {
				_, err := prisonerdb.MakePurchase(t.Context(), tx, prisonerdb.Purchase{Key: rand.Text(), Account: "A", Amount: money.Yuan})
				return err
			}))
		})
	}
	group.Wait()

	require.NotEqual(t, approvals[0] == nil, approvals[1] == nil, approvals)
	for _, err := range approvals {
		if refusal, refused := fault.As(err); err != nil {
			require.True(t, refused, err)
			assert.Equal(t, fault.KindConflict, refusal.Kind)
		}
	}
	assert.Equal(t, "100.00 92.00", r.sheet(first).Prisoners.Book.String()+" "+r.Account("A").Book.String())
	assert.Empty(t, r.dayFaults())
}

func TestApprovalRefusesFiguresThatTheReviewerWasNotShown(t *testing.T) {
	t.Parallel()
	r, first := newRig(t), parseDay("2026-03-01")
	r.on(first).cash("A", "100", 0)
	asked, err := r.on(first + 1).request(first)
	require.NoError(t, err)
	r.on(first).buy("A", "1") // by a server whose clock is slow

	assert.Equal(t, "day_changed", fault.Code(r.on(first+1).approve(r.Supervisor, asked)))
}

func TestOpenDiscrepanciesAreCarriedForwardByName(t *testing.T) {
	t.Parallel()
	r, first := newRig(t), parseDay("2026-03-01")
	r.on(first).cash("A", "100", 0)
	finding := discrepancy.Finding{
		Key:    discrepancy.Key{BankAccount: r.Bank.ID, Kind: discrepancy.ChannelConflict, Cause: "doubt:1"},
		Amount: -9 * money.Yuan, Summary: phrase.Literal("示例"),
	}
	r.on(first+1).Do(r.System, func(tx *db.Tx) error { return discrepancydb.Open(t.Context(), tx, finding) })
	r.on(first + 3).close(first + 2)
	r.Do(r.System, func(tx *db.Tx) error {
		return discrepancydb.Close(t.Context(), tx, phrase.Literal("示例"), finding.Key)
	})

	assert.Empty(t, r.sheet(first).Carried)
	sheet := r.sheet(first + 2)
	require.Len(t, sheet.Carried, 1)
	assert.Equal(t, sheet.Carried, r.sheet(first+1).Carried)
	assert.Equal(t, finding.Kind, sheet.Carried[0].Kind)
	assert.Equal(t, sheet.Maker, sheet.Carried[0].Owner)
	assert.Contains(t, db.Map(sheet.Warnings, phrase.Message.String), "Carried forward: 1 open discrepancy.")
}

func TestBooksThatDoNotAddUpCannotBeClosed(t *testing.T) {
	t.Parallel()
	for name, sql := range map[string]string{
		"an entry":  `update entries set bank = bank + 1`,
		"a balance": `update accounts set personal = personal + 1, book = book + 1 where number = 'A'`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, first := newRig(t), parseDay("2026-03-01")
			r.on(first).cash("A", "100", 0)
			r.tamper(sql)
			_, err := r.on(first + 1).request(first)
			assert.Equal(t, "books_do_not_add_up", fault.Code(err), err)
		})
	}
}

func TestVerifyFindsAChangeToAClosedDay(t *testing.T) {
	t.Parallel()
	for sql, want := range map[string]string{
		`update closed_days set sheet = replace(sheet, '100.00', '900.00') where day = '2026-03-02'`:              "2026-03-02 does not fit its signature",
		`delete from closed_days where day = '2026-03-02'`:                                                        "2026-03-03 does not follow",
		`delete from closed_days where day = '2026-03-01'`:                                                        "2026-03-02 does not follow",
		`update closing_balances set labour = 1 where day = '2026-03-03'`:                                         "closing balances of 2026-03-03",
		`update entries set day = '2026-03-02' where day = '2026-03-03'`:                                          "entries of 2026-03-02 no longer",
		`update institutions set closed_through = '2026-03-02'`:                                                   "open for posting again",
		`delete from closed_days where day = '2026-03-03'; update institutions set closed_through = '2026-03-02'`: "2026-03-03 was closed",
		`delete from closed_days; update institutions set closed_through = null`:                                  "2026-03-01 was closed",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			r, first := newRig(t), parseDay("2026-03-01")
			r.on(first).cash("A", "100", 0)
			r.on(first+2).buy("A", "30")
			r.on(first + 3).close(first + 2)
			_, err := r.DB.Pool.Exec(t.Context(), `delete from closed_days`)
			require.ErrorContains(t, err, "append-only")

			r.tamper(sql)
			assert.Contains(t, strings.Join(r.dayFaults(), "\n"), want)
		})
	}
}

func TestTrendsFollowPayoutsAndDiscrepanciesWithNoDayClosed(t *testing.T) {
	t.Parallel()
	r, first := newRig(t), parseDay("2026-03-01")
	account := r.on(first).cash("A", "2000", 0).Account
	r.on(first + 8).post(func(tx *db.Tx) ledger.Order {
		return ledger.Payout{ID: tx.CallerID("out"), Account: account, Amount: 70 * money.Yuan}
	})
	open := func(cause string, unbooked money.Amount) discrepancy.Key {
		key := discrepancy.Key{BankAccount: r.Bank.ID, Kind: discrepancy.UnexplainedDebit, Cause: cause}
		r.Do(r.System, func(tx *db.Tx) error {
			return discrepancydb.Open(t.Context(), tx, discrepancy.Finding{Key: key, Amount: -unbooked, Unbooked: unbooked})
		})
		return key
	}
	r.on(first)
	open("old", 900*money.Yuan)
	r.on(first + 8)
	closed := open("new", -900*money.Yuan)
	r.on(first+9).Do(r.System, func(tx *db.Tx) error { return discrepancydb.Close(t.Context(), tx, phrase.Literal("示例"), closed) })

	trends := read(r, func(tx *db.Tx) (day.Trends, error) { return daydb.Trends(t.Context(), tx) })
	lastThree := func(points []day.Point) []string {
		return db.Map(points[len(points)-3:], func(p day.Point) string { return p.Amount.String() })
	}
	assert.Equal(t, []string{"0.00", "70.00", "70.00"}, lastThree(trends.InTransit))
	assert.Equal(t, []string{"900.00", "1800.00", "900.00"}, lastThree(trends.Difference))
	assert.Equal(t, [4]int{0, 0, 1, 0}, trends.Ages)
}
