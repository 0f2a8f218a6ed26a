package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/web/webtest"
)

func (m recoveryMachine) holds(yuan money.Amount) {
	m.t.Helper()
	require.Equal(m.t, yuan*money.Yuan, webtest.Value[money.Amount](m.Site, `select personal from accounts where number = $1`, webtest.Wang))
}

func (m recoveryMachine) awaitStop(id ref.ID, why string) {
	m.t.Helper()
	m.Await("a stop: "+why, func() bool {
		p, err := db.Read(m.t.Context(), m.DB, access.System(1), func(tx *db.Tx) (payout.Payout, error) { return payoutdb.Get(m.t.Context(), tx, id) })
		require.NoError(m.t, err)
		return p.Suspect && strings.Contains(p.Trouble.String(), why)
	})
}

func (m recoveryMachine) awaitFarmsAnswers() {
	m.Await("Farm's answer on each", func() bool {
		unconfirmed, err := db.Read(m.t.Context(), m.DB, access.System(1), func(tx *db.Tx) ([]payout.Payout, error) { return payoutdb.UnconfirmedByFarm(m.t.Context(), tx) })
		require.NoError(m.t, err)
		return len(unconfirmed) == 0
	})
}

func (m recoveryMachine) cancel(id ref.ID) {
	m.Write(access.Clerk, func(tx *db.Tx) error { return payoutdb.Cancel(m.t.Context(), tx, id, "示例") })
}

func (m recoveryMachine) downloadIsCopy() (isCopy bool) {
	id := webtest.Value[ref.ID](m.Site, `select id from payout_files`)
	m.Write(access.Clerk, func(tx *db.Tx) error {
		file, err := payoutdb.DownloadFile(m.t.Context(), tx, id)
		isCopy = file.Copy
		return err
	})
	return isCopy
}

func farmMachine(t *testing.T) recoveryMachine {
	return recoveryMachine{webtest.NewFrom(t, webtest.SiteFile+"\nsettings: { review_over: \"1000.00\" }\n"), t}
}

func TestAFilePayoutEnteredByHandAndByItsProgramIsPaidOnce(t *testing.T) {
	t.Parallel()
	m := newMachine(t, dbtest.URL(t))
	after := m.copied().on(m.Dump()())
	after.watch()
	after.Serve()
	after.statement("50.00,"+payeeAccount+",转账", "90.00,"+payeeAccount+",转账")
	after.pay("by hand", 90)
	after.awaitStates("success* success*")
	after.accept()

	repeat := after.pay("by its program", 90)
	require.Error(t, after.export())
	after.awaitStop(repeat, "the books had lost")
	after.cancel(repeat)
	after.holds(7000 - 50 - 90)
}

// Nothing tells which of the two entries the one debit paid, so people choose, and neither can leave meanwhile.
func TestTheSecondEntryIsStoppedWhenTheStatementComesLast(t *testing.T) {
	t.Parallel()
	m := newMachine(t, dbtest.URL(t))
	after := m.copied().on(m.Dump()())
	after.watch()
	o := after.staffed()
	byHand, byProgram := o.pay("by hand", 90), o.pay("by its program", 90)
	o.statement("50.00,"+payeeAccount+",转账", "90.00,"+payeeAccount+",转账")
	o.awaitStop(byHand, "may have paid this already")
	o.awaitStop(byProgram, "may have paid this already")
	o.awaitStates("success* pending pending")

	o.await("Nothing explains 1 debit").Follow("Match the line").
		Submit("Continue", recoveryFields{"records": match.RecordKey(match.KindPayout, byHand), "reason": "示例"}).Submit("Send for review", nil)
	o.supervisor.Get("/reviews/"+webtest.Value[ref.ID](o.Site, `select id from reviews where kind = 'match'`).String()).Submit("Approve", nil)
	o.accept()
	require.ErrorIs(t, o.export(), payoutdb.ErrQueueChanged, "the other entry is not offered for export")
	o.awaitStop(byProgram, "the books had lost")
	o.cancel(byProgram)
	o.holds(7000 - 50 - 90)
}

func TestTwoEqualLostPayoutsThatBothLeftAreBothSettled(t *testing.T) {
	t.Parallel()
	m := newMachine(t, dbtest.URL(t))
	after := m.copied().on(m.Dump()())
	after.watch()
	after.Serve()
	after.statement("90.00,"+payeeAccount+",转账一", "90.00,"+payeeAccount+",转账二")
	after.pay("one", 90)
	after.pay("the other", 90)
	after.awaitStates("pending success* success*")
}

func TestAFarmPayoutEnteredByHandAndByItsProgramIsChargedOnce(t *testing.T) {
	t.Parallel()
	m := farmMachine(t)
	load, lastNight := m.Dump(), m.copied()
	m.pay("by its program", 30)
	stop := m.Serve()
	m.awaitStates("success")
	stop()

	after := lastNight.on(load())
	after.watch()
	after.Serve()
	after.statement("30.00," + payeeAccount + ",转账")
	after.pay("by hand", 30)
	after.awaitStates("success*")
	repeat := after.pay("by its program", 30)
	after.awaitFarmsAnswers()
	after.accept()
	after.awaitStop(repeat, "the books had lost")
	after.cancel(repeat)
	after.holds(7000 - 30)
	require.Len(t, m.Farm.Payments(), 1)
}

func TestALostCancellationIsMadeAgainBeforeAcceptanceSends(t *testing.T) {
	t.Parallel()
	m := farmMachine(t)
	id := m.pay("cancelled", 30)
	after := m.copied().on(m.Dump()())
	after.watch()
	after.Serve()
	after.awaitFarmsAnswers()
	after.cancel(id)
	after.holds(7000)
	require.Empty(t, m.Farm.Payments())
}

func TestAnExportThatItsProgramRepeatsAfterAcceptanceIsStopped(t *testing.T) {
	t.Parallel()
	m := newMachine(t, dbtest.URL(t))
	load := m.Dump()
	m.pay("lost", 90)
	require.NoError(t, m.export())

	after := m.on(load())
	after.Serve()
	after.awaitStates("timeout")
	after.accept()
	repeat := after.pay("lost", 90)
	require.Error(t, after.export())
	after.awaitStop(repeat, "was exported on")
}

func TestALostPayoutThatThePortalStillHoldsIsMarkedAsSent(t *testing.T) {
	t.Parallel()
	m := newMachine(t, dbtest.URL(t))
	o := m.copied().on(m.Dump()()).staffed()
	o.await("already have 1 payout")
	again := o.pay("again", 90)
	o.await("already have 2 payouts")
	o.clerk.Get("/recovery/sent?id="+again.String()).Submit("The portal has these payouts", nil).Expect("Marked as sent: 1 payout")
	o.accept()
	require.NoError(t, o.export())
	o.awaitStates("bank_submitted timeout")
	o.statement("90.00," + payeeAccount + ",转账")
	o.awaitStates("bank_submitted success*")
}

func TestAFileDownloadedInTheLostTimeHasNoSecondOriginal(t *testing.T) {
	t.Parallel()
	m := newMachine(t, dbtest.URL(t))
	id := m.pay("second", 70)
	require.NoError(t, m.export())
	load, lastNight := m.Dump(), m.copied()
	require.False(t, m.downloadIsCopy())

	remembering := m.on(load())
	remembering.watch()
	remembering.Write(access.Clerk, func(tx *db.Tx) error { return payoutdb.RecallExports(t.Context(), tx) })
	remembering.accept()
	require.True(t, remembering.downloadIsCopy())

	o := lastNight.on(load()).staffed()
	o.await("already have 2 payouts")
	o.clerk.Get("/recovery/sent?id="+id.String()).Submit("The portal has these payouts", nil).Expect("no unsent payout that may have been in a file")
	o.accept()
	require.True(t, o.downloadIsCopy())
}
