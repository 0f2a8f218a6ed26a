package evidencetest_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/db/evidencedb"
	"bursar/db/movingdb"
	"bursar/db/paralleldb"
	"bursar/db/reviewdesk"
	"bursar/db/settingsdb"
	"bursar/domain/access"
	"bursar/domain/moving"
	"bursar/domain/ref"
	"bursar/domain/settings"
	"bursar/web/webtest"
)

const removeSwitches = `alter table parallel_plans disable trigger append_only; delete from parallel_plans`

func (s scene) sweep() { require.NoError(s.t, evidencedb.Sweep(s.t.Context(), s.DB, s.folder())) }

func (s scene) switchTo(system moving.System) {
	var asked ref.ID
	s.Write(access.Clerk, func(tx *db.Tx) error {
		made, err := movingdb.RequestSwitch(s.t.Context(), tx, string(system), movingdb.SwitchRequest{Switch: moving.Switch{To: system, Whole: true}, Reason: "trial"})
		asked = made.ID
		return err
	})
	s.Write(access.Supervisor, func(tx *db.Tx) error {
		_, err := reviewdesk.Desk.Approve(s.t.Context(), tx, asked, "")
		return err
	})
}

func TestChangedControlsAreNamedAndOpenADiscrepancy(t *testing.T) {
	for want, sql := range map[string]string{
		"The seal on the login spare":  `update staff set role = 'supervisor' where login = 'spare'`,
		"The seal on review":           `update reviews set decider = 'staff:other'`,
		"of the settings was changed":  `alter table settings disable trigger append_only; update settings set value = '{}'`,
		"the parallel run was changed": removeSwitches,
	} {
		t.Run(want, func(t *testing.T) {
			s := setup(t)
			s.AddUser("spare", access.Clerk)
			s.Write(access.Admin, func(tx *db.Tx) error { return settingsdb.Save(t.Context(), tx, settings.Settings{ReviewOver: 1}) })
			s.switchTo(moving.OldSystem)
			opened := func() int {
				s.checkpoint()
				s.sweep()
				return webtest.Value[int](s.Site, `select count(*) from discrepancies where kind = 'broken_seal'`)
			}
			require.Zero(t, opened())
			require.Empty(t, s.faults()+s.publicFaults())

			s.exec(sql)
			require.Contains(t, s.faults(), want)
			opened()
			require.Equal(t, 1, opened())
		})
	}
}

func TestARemovedSwitchDoesNotEndTheParallelRun(t *testing.T) {
	s := setup(t)
	refusal := func() (refusal error) {
		s.Write(access.Clerk, func(tx *db.Tx) error {
			_, refusal = paralleldb.Parallel(t.Context(), tx, "")
			return nil
		})
		return refusal
	}
	s.switchTo(moving.OldSystem)
	s.exec(removeSwitches)
	require.ErrorIs(t, refusal(), paralleldb.ErrBroken)

	s.switchTo(moving.Bursar)
	require.NoError(t, refusal())
}

func TestADayClosesOnlyOnceARemovedEntryIsPutBack(t *testing.T) {
	s := setup(t)
	checklist := func() error {
		institution := webtest.Value[access.InstitutionID](s.Site, `select min(id) from institutions`)
		outlook, err := db.Read(t.Context(), s.DB.At(time.Now().Add(24*time.Hour)), access.System(institution),
			func(tx *db.Tx) (daydb.Outlook, error) { return daydb.Survey(t.Context(), tx, tx.Day-1) })
		require.NoError(t, err)
		return outlook.Checklist.Refusal()
	}
	s.exec(`delete from entries where seq = 2 and account_id = ` + zhang)
	s.sweep()
	stop := s.Serve()
	s.restart()
	stop()
	require.NoError(t, s.buy(webtest.Zhang))
	require.Error(t, checklist())

	s.exec(`insert into entries select * from old_entries where seq = 2 and account_id = ` + zhang)
	s.sweep()
	s.Serve()
	s.restart()
	s.checkpoint()
	require.NoError(t, checklist())
	require.Empty(t, s.faults()+s.publicFaults())
}
