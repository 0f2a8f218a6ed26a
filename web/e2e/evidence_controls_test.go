package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/evidencedb"
	"bursar/db/payoutdb"
	"bursar/db/sitedb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/settings"
	"bursar/domain/site"
	"bursar/web/server"
	"bursar/web/webtest"
)

const removeSwitches = `alter table parallel_plans disable trigger append_only; delete from parallel_plans`

func (s evidenceRig) sweep() {
	require.NoError(s.t, evidencedb.Sweep(s.t.Context(), s.DB, s.folder(), evidencedb.SliceRows, func() bool { return true }))
}

func (s evidenceRig) switchTo(system site.System) {
	var asked ref.ID
	s.Write(access.Clerk, func(tx *db.Tx) error {
		made, err := sitedb.RequestSwitch(s.t.Context(), tx, string(system), site.SwitchRequest{Switch: site.Switch{To: system, Whole: true}, Reason: "trial"})
		asked = made.ID
		return err
	})
	s.Write(access.Supervisor, func(tx *db.Tx) error {
		_, err := server.Desk.Approve(s.t.Context(), tx, asked, "")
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
			s := evidenceStart(t)
			s.AddUser("spare", access.Clerk)
			s.Write(access.Admin, func(tx *db.Tx) error { return admindb.SaveSettings(t.Context(), tx, settings.Settings{ReviewOver: 1}) })
			s.switchTo(site.OldSystem)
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
	s := evidenceStart(t)
	refusal := func() (refusal error) {
		s.Write(access.Clerk, func(tx *db.Tx) error {
			_, refusal = payoutdb.Parallel(t.Context(), tx, "")
			return nil
		})
		return refusal
	}
	s.switchTo(site.OldSystem)
	s.exec(removeSwitches)
	require.ErrorIs(t, refusal(), payoutdb.ErrPlanBroken)

	s.switchTo(site.Bursar)
	require.NoError(t, refusal())
}

func (s evidenceRig) settings() (now settings.Settings) {
	s.Write(access.Admin, func(tx *db.Tx) error {
		now = tx.Settings
		return nil
	})
	return now
}

func TestSettingsThatCannotBeTrustedLockTheSiteDown(t *testing.T) {
	const newest = ` where version = (select max(version) from settings)`
	for name, sql := range map[string]string{
		"changed": `update settings set value = '{}'` + newest,
		"removed": `delete from settings` + newest,
	} {
		t.Run(name, func(t *testing.T) {
			s := evidenceStart(t)
			for _, limit := range []money.Amount{500 * money.Yuan, 20 * money.Yuan} {
				s.Write(access.Admin, func(tx *db.Tx) error {
					return admindb.SaveSettings(t.Context(), tx, settings.Settings{MonthlyLimit: &limit, ReviewOver: limit, WageReservePercent: 30})
				})
			}
			s.exec(`alter table settings disable trigger append_only; ` + sql)
			s.checkpoint()
			require.Equal(t, "read_only", fault.Code(s.buy(webtest.Zhang)))
			require.Contains(t, s.faults(), "of the settings")

			s.Write(access.Admin, func(tx *db.Tx) error {
				return admindb.SetPause(t.Context(), tx, settings.ReadOnly, false, "looked into")
			})
			s.checkpoint()
			after := s.settings()
			require.NoError(t, after.Pauses.CheckWritable())
			require.Error(t, after.Pauses.CheckSending("farm"))
			require.ErrorContains(t, s.buy(webtest.Zhang), "may spend 0.00", "one person ends a pause, and lifts nothing else")
			require.Zero(t, after.ReviewOver)
			require.Equal(t, access.Roles, after.AuthenticatorRoles)
			require.Equal(t, 30, after.WageReservePercent)
		})
	}
}
