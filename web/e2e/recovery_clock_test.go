package e2e_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/dbtest"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/web/webtest"
)

func TestOneStartWithTheClockAYearAheadChangesNothing(t *testing.T) {
	t.Parallel()
	m := newMachine(t, dbtest.URL(t))
	const trail = `select count(*) from audit_records`
	before := webtest.Value[int](m.Site, trail)

	m.DB.Clock = func() time.Time { return time.Now().AddDate(1, 0, 0) }
	require.Equal(t, db.ClockLeapt, fault.Code(admindb.WatchForLoss(t.Context(), m.DB, true)))
	require.Equal(t, db.ClockLeapt, fault.Code(m.export()))
	lapse := m.DB.Write(t.Context(), access.System(1), func(*db.Tx) error {
		t.Error("a sweep ran")
		return nil
	})
	require.Equal(t, db.ClockLeapt, fault.Code(lapse))
	require.Equal(t, before, webtest.Value[int](m.Site, trail))

	m.DB.Clock = time.Now
	require.NoError(t, m.export(), "a corrected clock needs no confirming")
}

func TestASiteThatWasOffForAHolidayNeedsOneConfirmation(t *testing.T) {
	t.Parallel()
	m := newMachine(t, dbtest.URL(t))
	m.Login(access.Clerk)
	m.Login(access.Supervisor)
	var today calendar.Day
	m.Write(access.Clerk, func(tx *db.Tx) error {
		today = calendar.Of(tx.Now, tx.Zone)
		return nil
	})
	holiday := func() {
		webtest.Value[bool](m.Site, `update installation set clock_seen = now() - interval '8 days' returning true`)
	}

	holiday()
	refused := m.Run("reconcile")
	require.Contains(t, refused.Err, "The date has leapt")
	require.Equal(t, 2, m.Run("clock", "confirm", (today-8).String()).Status)
	m.MustRun("clock", "confirm", today.String())
	m.MustRun("reconcile")

	holiday()
	m.Serve()
	m.SignIn(access.Clerk).Get("/cash/new").Expect("The date has leapt").
		Submit("Continue", webtest.Fields{"account": webtest.Wang, "amount": "5", "payer": "示例"}).Expect("so nothing was changed")
	form := m.SignIn(access.Supervisor).Get("/").Follow("Confirm the date")
	form.Submit("Confirm the date", webtest.Fields{"today": (today - 8).String()}).Expect("Have it corrected")
	form.Submit("Confirm the date", webtest.Fields{"today": today.String()}).Expect("The date is confirmed.")
	require.NoError(t, m.export())
	require.Equal(t, 1, webtest.Value[int](m.Site, `select count(*) from audit_records where action = 'clock.confirmed' and actor like '%supervisor'`))
}
