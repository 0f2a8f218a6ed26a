package e2e_test

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/monitordb"
	"bursar/domain/access"
	"bursar/domain/monitor"
	"bursar/web/webtest"
)

type backupRig struct {
	*webtest.Site
	t *testing.T
}

func (s backupRig) state() monitor.BackupState {
	state, err := db.Read(s.t.Context(), s.DB, access.System(0), func(tx *db.Tx) (monitor.BackupState, error) { return monitordb.BackupState(s.t.Context(), tx) })
	require.NoError(s.t, err)
	return state
}

// until runs a server until its backups stand so.
func (s backupRig) until(what string, reached func(monitor.BackupState) bool) monitor.BackupState {
	stop := s.Serve()
	defer stop()
	s.Await(what, func() bool { return reached(s.state()) })
	return s.state()
}

func (s backupRig) alerts() string {
	require.NoError(s.t, monitordb.Watch(s.t.Context(), s.DB, access.System(1)))
	return webtest.Value[string](s.Site, `select coalesce(string_agg(cause, ' ' order by cause), '') from alerts where kind like 'backup%' and cleared_at is null`)
}

func (s backupRig) age(column string) {
	_, err := s.DB.Pool.Exec(s.t.Context(), `update backups set `+column+` = `+column+` - interval '10 days'`)
	require.NoError(s.t, err)
}

func TestAServerBacksUpItsPrivateDatabaseAndProvesIt(t *testing.T) {
	t.Parallel()
	s := backupRig{webtest.Blank(t), t}
	s.MustRun("init", backupSiteFile)
	s.Connect()
	state := s.until("a backup", func(now monitor.BackupState) bool { return now.Made.File != "" })
	require.Equal(t, inData(s.Site, "backups"), filepath.Dir(state.Made.File))
	require.Equal(t, "keys place", s.alerts())

	folder := filepath.Join(t.TempDir(), "mounted")
	s.Env["BURSAR_BACKUP_DIR"], s.Env["BURSAR_BACKUP_KEEP"] = folder, "2"
	s.until("a folder that is not there", func(now monitor.BackupState) bool { return now.Made.Failed })
	require.Equal(t, "backup keys place", s.alerts())

	site := s.DB.Keys.Fingerprint()
	daysAgo := func(days int) string { return monitor.BackupName(site, time.Now().AddDate(0, 0, -days)) }
	kept := []string{daysAgo(1), "notes.txt", monitor.BackupName("another", time.Time{})}
	require.NoError(t, os.Mkdir(folder, 0o700))
	for _, name := range append([]string{daysAgo(2), "." + daysAgo(1) + ".draft123"}, kept...) {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), nil, 0o600))
	}
	s.age("since")
	state = s.until("a proof", func(now monitor.BackupState) bool { return now.Proved.File != "" })
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	require.ElementsMatch(t, append(kept, filepath.Base(state.Proved.File)), db.Map(left, os.DirEntry.Name))
	require.NoDirExists(t, inData(s.Site, "scratch"))
	require.Equal(t, "keys", s.alerts())

	keys, link, beside := inData(s.Site, "keys.json"), filepath.Join(t.TempDir(), "link"), filepath.Join(folder, "keys.json")
	require.NoError(t, os.Link(keys, link))
	require.NoError(t, os.WriteFile(beside, []byte(readFile(t, keys)), 0o600))
	requireRefused(t, s.Run("keys", "confirm", keys), "would be lost")
	requireRefused(t, s.Run("keys", "confirm", link), "would be lost")
	requireRefused(t, s.Run("keys", "confirm", beside), "beside the backups")
	requireRefused(t, s.Run("keys", "confirm", s.File("keys.json", string(oldEntry(t, "keys.json")))), "another site's")
	s.MustRun("keys", "confirm", copyOfKeys(t, s.Site))
	require.Empty(t, s.alerts())

	require.NoError(t, os.Truncate(state.Made.File, 1000))
	s.age("proved_at")
	s.until("a damaged file to be found", func(now monitor.BackupState) bool { return now.Proved.Failed })
	require.Equal(t, "proof", s.alerts())
	s.shows()
}

func (s backupRig) shows() {
	free, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	require.NoError(s.t, err)
	require.NoError(s.t, free.Close())
	s.Env["BURSAR_METRICS_LISTEN"] = free.Addr().String()
	s.Serve()
	s.SignIn(access.Admin).Get("/monitoring").Expect("Last backup", "Outside the data directory", "The latest attempt failed.").
		In("zh").Expect("最近一次恢复演练")
	s.URL = "http://" + free.Addr().String()
	require.Regexp(s.t, `bursar_backup_success_timestamp_seconds\{institution="T01",step="backup"\} \d\.\d+e\+09`, s.Visitor().Get("/metrics").Text())
}

func TestASiteWithItsOwnDatabaseGetsNoDailyBackups(t *testing.T) {
	t.Parallel()
	s := backupRig{webtest.New(t), t}
	s.Write(access.Admin, func(tx *db.Tx) error { return monitordb.ScheduleBackups(t.Context(), tx, true) }) // as when moved from a private one
	s.until("the alerts to be called off", func(now monitor.BackupState) bool { return !now.Scheduled() })
	require.Empty(t, s.alerts())
	require.NoDirExists(t, inData(s.Site, "backups"))

	s.Env["BURSAR_BACKUP_DIR"] = t.TempDir()
	requireRefused(t, s.Run("serve"), "is for the private PostgreSQL")
	s.Env["BURSAR_BACKUP_KEEP"] = "0"
	requireRefused(t, s.Run("serve"), "BURSAR_BACKUP_KEEP")
}
