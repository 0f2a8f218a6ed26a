package e2e_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db/evidencedb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/web/webtest"
)

const changeOldEntry = `update entries set value_day = value_day - 1 where seq = 2 and account_id = ` + evidenceZhang

// longHistory has had its first check, and takes several more for a round.
func longHistory(t *testing.T) evidenceRig {
	t.Helper()
	s := evidenceStart(t)
	s.sweep()
	require.Equal(t, 1, s.rounds())
	return s
}

// nextDay makes a daily check in slices of one row.
func (s evidenceRig) nextDay() {
	require.NoError(s.t, evidencedb.Sweep(s.t.Context(), s.DB, s.folder(), 1, func() bool { return true }))
}

func (s evidenceRig) rounds() int {
	return webtest.Value[int](s.Site, `select count(*) from audit_records where action in ('seals.verified', 'seals.failed')`)
}

func (s evidenceRig) endRound() (days int) {
	for before := s.rounds(); s.rounds() == before; days++ {
		require.Less(s.t, days, evidencedb.LongestRound)
		s.nextDay()
	}
	return days
}

func (s evidenceRig) zhangIsStopped() bool {
	return webtest.Value[bool](s.Site, `select stopped from accounts where id = `+evidenceZhang)
}

func TestAnOldChangeIsFoundWithinTheRound(t *testing.T) {
	s := longHistory(t)
	s.exec(changeOldEntry)
	s.nextDay()
	require.False(t, s.zhangIsStopped(), "one day's share does not reach it")
	s.endRound()
	require.Equal(t, "broken_seal", fault.Code(s.buy(webtest.Zhang)))
	require.NoError(t, s.buy(webtest.Wang))
	s.Serve()
	s.SignIn(access.Auditor).Get("/evidence").Expect("at most 90 daily checks", "Latest round through all of history", "Faults found", "The round took")
}

func TestAChangeBehindTheCursorIsFoundByTheNextRound(t *testing.T) {
	s := longHistory(t)
	for !bytes.Contains(s.position(), []byte(`"Stage":"transactions"`)) && s.rounds() == 1 {
		s.nextDay()
	}
	s.exec(changeOldEntry)
	for s.rounds() < 3 {
		s.endRound()
	}
	require.True(t, s.zhangIsStopped())
}

func TestARoundOfSoundBooksFindsNothingAndCannotBeDrawnOut(t *testing.T) {
	s := longHistory(t)
	require.NoError(t, s.buy(webtest.Zhang))
	s.checkpoint()
	s.fillTo(evidencedb.LongestRound)
	require.Equal(t, evidencedb.LongestRound, s.endRound())
	require.Zero(t, webtest.Value[int](s.Site, `select count(*) from audit_records where action like 'seals.%failed'`))
}

func (s evidenceRig) positionFile() string {
	return filepath.Join(s.Env["BURSAR_DATA"], evidencedb.PositionName)
}

func (s evidenceRig) position() []byte {
	stored, err := os.ReadFile(s.positionFile())
	require.NoError(s.t, err)
	return stored
}

func TestACursorThatWasMovedOrRemovedHasEverythingRead(t *testing.T) {
	for name, spoil := range map[string]func(evidenceRig) error{
		"removed": func(s evidenceRig) error { return os.Remove(s.positionFile()) },
		"moved": func(s evidenceRig) error {
			return os.WriteFile(s.positionFile(), bytes.Replace(s.position(), []byte(`"Stage":""`), []byte(`"Stage":"lines"`), 1), 0o600)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := longHistory(t)
			s.exec(changeOldEntry)
			require.NoError(t, spoil(s))
			require.Equal(t, 1, s.endRound())
			require.True(t, s.zhangIsStopped())
		})
	}
}

func TestAChangeToNewWorkIsFoundTheNextDay(t *testing.T) {
	const newest = ` where no = (select max(no) from transactions)`
	for name, sql := range map[string]string{
		"an entry":                 `update entries set value_day = value_day - 1 where seq = 4 and account_id = ` + evidenceZhang,
		"a transaction":            `update transactions set memo = 'x'` + newest,
		"a transaction made older": `update transactions set day = day - 400` + newest,
		"an audit record":          `delete from audit_records where subject = (select 'transaction:' || replace(id::text, '-', '') from transactions where no = (select max(no) - 1 from transactions))`,
	} {
		t.Run(name, func(t *testing.T) {
			s := longHistory(t)
			require.NoError(t, s.buy(webtest.Zhang))
			require.NoError(t, s.buy(webtest.Zhang))
			s.checkpoint()
			s.exec(sql)
			s.nextDay()
			require.Equal(t, 1, s.rounds())
			require.Equal(t, "seals.share_failed", webtest.Value[string](s.Site, `select action from audit_records where subject = 'seals' order by id desc limit 1`))
		})
	}
}
