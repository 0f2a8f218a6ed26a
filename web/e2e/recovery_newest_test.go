package e2e_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/pgserver"
	"bursar/db/sentlog"
	"bursar/domain/access"
	"bursar/domain/evidence"
	"bursar/domain/money"
	"bursar/web/webtest"
)

const fileSite = `
institutions: [{ code: T01, name: 示例监狱 }]
channels: [{ code: portal, kind: file }]
bank_accounts:
  - { number: "9000000001", bank: 示例银行, channel: portal, opening_date: 2020-01-31, opening_balance: "7000.00" }
accounts:
  - { number: "3301000003", name: 王五, bank_account: "9000000001", personal: "7000.00" }
settings: { review_over: "1000.00" }
`

// recoveryMachine is a site that pays by file, and has one payout ready.
type recoveryMachine struct {
	*webtest.Site
	t *testing.T
}

func newMachine(t *testing.T, databaseURL string) recoveryMachine {
	m := recoveryMachine{webtest.Blank(t), t}
	m.Env["DATABASE_URL"] = databaseURL
	m.MustRun("init", m.File("site.yaml", fileSite))
	m.Connect()
	m.pay("first", 50)
	return m
}

func (m recoveryMachine) export() error {
	ctx := m.t.Context()
	return m.DB.Write(ctx, access.Staff(1, "clerk", access.Clerk), func(tx *db.Tx) error {
		bank, err := ledgerdb.BankAccountByNumber(ctx, tx, webtest.BankAccount)
		require.NoError(m.t, err)
		_, id, err := payoutdb.ExportQueue(ctx, tx, bank)
		require.NoError(m.t, err)
		_, err = payoutdb.ExportFile(ctx, tx, bank.ID, id)
		return err
	})
}

func (m recoveryMachine) watch() {
	require.NoError(m.t, admindb.WatchForLoss(m.t.Context(), m.DB, true))
}

func (m recoveryMachine) gap() (gap evidence.Gap) {
	m.Write(access.Clerk, func(tx *db.Tx) (err error) {
		gap, err = admindb.LostPeriod(m.t.Context(), tx)
		return err
	})
	return gap
}

// on returns the machine as it is when pointed at another database.
func (m recoveryMachine) on(databaseURL string) recoveryMachine {
	other := recoveryMachine{webtest.Blank(m.t), m.t}
	other.Env["BURSAR_DATA"], other.Env["DATABASE_URL"] = m.Env["BURSAR_DATA"], databaseURL
	other.Connect()
	return other
}

// copied returns a copy of the data directory, not yet opened.
func (m recoveryMachine) copied() recoveryMachine {
	other := recoveryMachine{webtest.Blank(m.t), m.t}
	printed, err := exec.CommandContext(m.t.Context(), "cp", "-a", m.Env["BURSAR_DATA"], other.Env["BURSAR_DATA"]).CombinedOutput()
	require.NoError(m.t, err, "%s", printed)
	return other
}

func TestLastNightsDumpBesideLastNightsDirectoryIsHeld(t *testing.T) {
	t.Parallel()
	m := newMachine(t, dbtest.URL(t))
	stop := m.Serve()
	clerk := m.SignIn(access.Clerk)
	stop()
	load, lastNight := m.Dump(), m.copied()
	lost := time.Now()
	require.NoError(t, m.export())

	after := lastNight.on(load())
	require.ErrorIs(t, after.export(), db.ErrBehind, "even before anything has looked")
	require.Positive(t, webtest.Value[int](after.Site, `select count(*) from sessions`))
	after.Serve()
	m.URL = after.URL
	require.Equal(t, "/login", clerk.Get("/accounts").URL.Path)
	require.ErrorIs(t, after.export(), db.ErrBehind)
	gap := after.gap()
	require.Equal(t, []evidence.LossCause{evidence.Copied}, gap.Causes)
	require.WithinRange(t, lost, gap.From, gap.To)
}

func TestACopiedMachineIsHeldAndAMovedOneIsNot(t *testing.T) {
	t.Parallel()
	m := recoveryMachine{webtest.Blank(t), t}
	m.MustRun("init", m.File("site.yaml", fileSite))
	marker, err := os.Stat(filepath.Join(m.Env["BURSAR_DATA"], "postgres", "data", "PG_VERSION"))
	require.NoError(t, err)
	m.Await("a later second than that of the original's files", func() bool { return time.Since(marker.ModTime()) > time.Second })

	other := m.copied()
	other.Connect()
	other.watch()
	require.Equal(t, []evidence.LossCause{evidence.Copied}, other.gap().Causes)

	moved := filepath.Join(t.TempDir(), "moved")
	require.NoError(t, os.Rename(m.Env["BURSAR_DATA"], moved))
	m.Env["BURSAR_DATA"] = moved
	m.Connect()
	m.watch()
	require.Empty(t, m.gap().Causes)
}

func TestADatabaseRolledBackInPlaceIsCaughtByTheRecordOfSends(t *testing.T) {
	t.Parallel()
	m := newMachine(t, dbtest.URL(t))
	m.watch()
	load := m.Dump()
	require.NoError(t, m.export())

	// A snapshot of the database's machine would have the original's identity.
	after := m.on(load())
	after.Write(access.Admin, func(tx *db.Tx) error { return admindb.NoteRestore(t.Context(), tx, true) })
	require.ErrorIs(t, after.export(), db.ErrBehind)
	after.watch()
	gap := after.gap()
	require.Equal(t, []evidence.LossCause{evidence.ForgotSends}, gap.Causes)
	after.Write(access.Clerk, func(tx *db.Tx) error {
		lost, err := admindb.LostSends(t.Context(), tx, gap.From)
		require.Len(t, lost, 1)
		require.Equal(t, sentlog.IntoFile, lost[0].Kind)
		require.Equal(t, 50*money.Yuan, lost[0].Amount)
		return errors.Join(err, admindb.AcceptLoss(t.Context(), tx))
	})
	after.watch()
	require.Empty(t, after.gap().Causes, "a loss is accepted once")
}

// standby is a real streaming replica of a cluster of the test's own.
type standby struct {
	t            *testing.T
	primary, url string
}

func cluster(t *testing.T, dir string) string {
	server, err := pgserver.Open(t.Context(), dir, pgserver.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Close()) })
	return server.URL()
}

func follow(t *testing.T, primary string) standby {
	dir := filepath.Join(t.TempDir(), "standby")
	copying, err := pgserver.Client(t.Context(), "pg_basebackup", primary, "--pgdata", filepath.Join(dir, "data"), "--write-recovery-conf", "--checkpoint=fast", "--no-sync")
	require.NoError(t, err)
	printed, err := copying.CombinedOutput()
	require.NoError(t, err, "%s", printed)
	return standby{t, primary, cluster(t, dir)}
}

func (s standby) ask(url, sql string, args ...any) (answer string) {
	conn, err := pgx.Connect(s.t.Context(), url)
	require.NoError(s.t, err)
	defer conn.Close(s.t.Context())
	if err := conn.QueryRow(s.t.Context(), sql, args...).Scan(&answer); !errors.Is(err, pgx.ErrNoRows) {
		require.NoError(s.t, err)
	}
	return answer
}

func (s standby) await(sql string, args ...any) {
	webtest.Blank(s.t).Await(sql, func() bool { return s.ask(s.url, sql, args...) == "true" })
}

func (s standby) catchUp() {
	s.await(`select (pg_last_wal_replay_lsn() >= $1::pg_lsn)::text`, s.ask(s.primary, `select pg_current_wal_flush_lsn()::text`))
}

func (s standby) lag() {
	s.catchUp()
	s.ask(s.url, `alter system set primary_conninfo = ''`)
	s.ask(s.url, `select pg_reload_conf()::text`)
	s.await(`select (not exists (select from pg_stat_wal_receiver))::text`)
}

func (s standby) promote() string {
	s.await(`select pg_promote()::text`)
	return s.url
}

func TestAPromotedStandbyCarriesOnOnlyIfEveryServerVouchesForIt(t *testing.T) {
	t.Parallel()
	primary := cluster(t, filepath.Join(t.TempDir(), "primary"))
	m := newMachine(t, primary)
	second := m.copied().on(primary)
	m.watch()
	second.watch()
	whole, lagging := follow(t, primary), follow(t, primary)
	whole.lag()
	lagging.lag()
	unused := m.copied()

	first := m.on(whole.promote())
	first.watch()
	unused.on(whole.url).watch()
	require.ErrorIs(t, first.export(), db.ErrBehind, "the other server has not spoken, and a copy speaks for none")
	second.on(whole.url).watch()
	require.Empty(t, first.gap().Causes)
	require.NoError(t, first.export())

	// For the other standby, that export is work that it never saw.
	knowing, unknowing := m.on(lagging.promote()), second.on(lagging.url)
	require.ErrorIs(t, knowing.export(), db.ErrBehind)
	unknowing.watch()
	require.ErrorIs(t, unknowing.export(), db.ErrBehind)
	require.NoError(t, admindb.WatchForLoss(t.Context(), unknowing.DB.At(time.Now().Add(time.Minute)), true))
	require.Equal(t, []evidence.LossCause{evidence.Promoted}, unknowing.gap().Causes, "it does not wait for ever")
	knowing.watch()
	require.ElementsMatch(t, []evidence.LossCause{evidence.Promoted, evidence.ForgotSends}, knowing.gap().Causes)
}
