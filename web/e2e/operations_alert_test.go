package e2e_test

import (
	"crypto/rand"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/ledgerdb"
	"bursar/db/monitordb"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/monitor"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/settings"
	"bursar/web/webtest"
)

var system = access.System(1)

// payOut enters a payout, which then awaits review.
func payOut(t *testing.T, site *webtest.Site, number string) (id ref.ID) {
	site.Write(access.Clerk, func(tx *db.Tx) error {
		account, err := ledgerdb.Prisoner(t.Context(), tx, number)
		require.NoError(t, err)
		id = tx.CallerID(rand.Text())
		_, _, err = payoutdb.Create(t.Context(), tx, payoutdb.Request{
			ID: id, Account: account.ID, Amount: 1000, Payee: payout.Payee{Bank: "SCB", Account: "1234567890", Name: "示例家属"},
		})
		return err
	})
	return id
}

func movePayout(t *testing.T, books *db.DB, id ref.ID, to ledger.State) {
	require.NoError(t, books.Write(t.Context(), system, func(tx *db.Tx) error {
		found, err := ledgerdb.Transaction(t.Context(), tx, id)
		require.NoError(t, err)
		_, err = ledgerdb.PostOne(t.Context(), tx, found.Move(to, phrase.Message{}))
		return err
	}))
}

func deposit(t *testing.T, site *webtest.Site, number, payer string) {
	site.Write(access.Clerk, func(tx *db.Tx) error {
		account, err := ledgerdb.Prisoner(t.Context(), tx, number)
		require.NoError(t, err)
		_, err = ledgerdb.PostOne(t.Context(), tx, ledger.Credit{
			ID: tx.CallerID(rand.Text()), Kind: ledger.KindCash, Account: account.ID, Amount: 5017, Unbanked: true, Details: ledger.Details{Party: payer},
		})
		return err
	})
}

// watchAlerts looks as several servers would, all at once, and returns the kinds that are then open.
func watchAlerts(t *testing.T, books *db.DB) []monitor.Kind {
	var servers sync.WaitGroup
	for range 4 {
		servers.Go(func() { assert.NoError(t, monitordb.Watch(t.Context(), books, system)) })
	}
	servers.Wait()
	open, err := db.Read(t.Context(), books, system, func(tx *db.Tx) ([]monitor.Alert, error) {
		return monitordb.OpenAlerts(t.Context(), tx)
	})
	require.NoError(t, err)
	return db.Map(open, func(a monitor.Alert) monitor.Kind { return a.Kind })
}

func TestAnAlertIsRaisedOnceAndClearedWhenOver(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	id := payOut(t, site, webtest.Zhang)
	after := func(span time.Duration) *db.DB { return site.DB.At(time.Now().Add(span)) }
	require.Equal(t, []monitor.Kind{monitor.OverdueStatement}, watchAlerts(t, after(23*time.Hour)), "the books opened long ago")
	always := []monitor.Kind{monitor.OverdueStatement, monitor.DaysUnclosed}

	movePayout(t, after(2*time.Hour), id, ledger.BankSubmitted)
	movePayout(t, after(3*time.Hour), id, ledger.Timeout)
	require.NoError(t, site.DB.Write(t.Context(), system, func(tx *db.Tx) error {
		p, err := payoutdb.Get(t.Context(), tx, id)
		require.NoError(t, err)
		return payoutdb.CountCompensation(t.Context(), tx, &p, payout.Channel{})
	}))
	_, err := site.DB.Pool.Exec(t.Context(), `insert into farm_pauses values ('farm', 'DEVICE-1', '', false, false, now())`)
	require.NoError(t, err)
	require.ElementsMatch(t, append(always, monitor.LongInTransit, monitor.DeadLetter, monitor.PausedChannel, monitor.OldDiscrepancy),
		watchAlerts(t, after(6*monitor.Day)))

	movePayout(t, after(6*monitor.Day), id, ledger.Failed)
	require.ElementsMatch(t, append(always, monitor.PausedChannel, monitor.OldDiscrepancy), watchAlerts(t, after(6*monitor.Day)))
	require.Equal(t, []string{"alert.raised", "alert.cleared"}, webtest.Value[[]string](site, `
		select array_agg(action order by r.id) from audit_records r join alerts a on subject = 'alert:' || a.id where kind = 'long_in_transit'`))

	measured, err := db.Read(t.Context(), after(6*monitor.Day), system, func(tx *db.Tx) (monitor.Measures, error) {
		return monitordb.Measure(t.Context(), tx, monitor.Week)
	})
	require.NoError(t, err)
	week := measured.Last(monitor.Week)
	require.Equal(t, []monitor.Rate{{Part: 1, Whole: 1}, {Whole: 1}}, []monitor.Rate{week.Timeouts, week.Compensations})
	require.Equal(t, time.Hour, week.Stays[ledger.BankSubmitted][0].Round(time.Hour))
}

func TestAPauseOnPurposeIsAnAlertToo(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Write(access.Admin, func(tx *db.Tx) error {
		next := tx.Settings
		next.Pauses = settings.Pauses{{Scope: settings.ReadOnly}}
		return admindb.SaveSettings(t.Context(), tx, next)
	})
	require.Contains(t, watchAlerts(t, site.DB), monitor.PausedChannel)
}

func TestThresholdsChangeUnderReviewAndNoticesStayWithReadersOfTheBooks(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	admin, supervisor := site.SignIn(access.Admin), site.SignIn(access.Supervisor)
	for i, number := range []string{webtest.Zhang, webtest.Li, webtest.Wang} {
		deposit(t, site, number, "示例汇款人")
		deposit(t, site, webtest.Zhang, fmt.Sprint("示例", i))
		payOut(t, site, number)
	}
	form := admin.Get("/alerts/thresholds").Follow("Change the thresholds").Submit("Send for review", nil).Expect("already have these values").
		Submit("Send for review", webtest.Fields{"timeout_percent": "101"}).Expect("from 0 to 100")
	form.Submit("Send for review", webtest.Fields{"timeout_percent": "10", "payer_prisoners": "2", "prisoner_payers": "3", "payee_prisoners": "2"})
	require.NotContains(t, watchAlerts(t, site.DB), monitor.OnePayer)

	supervisor.Get("/reviews").Follow("Change of alert thresholds").Expect("2, in place of 4").Submit("Approve", nil)
	require.Subset(t, watchAlerts(t, site.DB), monitor.Notices)
	supervisor.Get("/").Follow("Open alerts").Expect("示例汇款人 paid 3 prisoners", "from 4 payers", "3 prisoners paid out to 1234567890")
	require.NotContains(t, admin.Get("/alerts").Expect("The bank’s last figure").Text(), "示例汇款人")

	browser := site.Browser(access.Supervisor)
	browser.Go("/monitoring").Expect("Age of money in transit").Accessible().Screenshot("monitoring")
	browser.Go("/alerts").Accessible().Click("中文").Expect("向 3 名服刑人员汇款").Screenshot("alerts-zh")

	require.NotContains(t, watchAlerts(t, site.DB.At(time.Now().Add(8*monitor.Day))), monitor.OnePayer)
	supervisor.Get("/alerts/cleared").Expect("示例汇款人 paid 3 prisoners")
}
