package pgserver

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

const holdVariable = "PGSERVER_TEST_HOLD"

// TestMain lets the test binary act as another command, which uses the server until its input ends.
func TestMain(m *testing.M) {
	dir := os.Getenv(holdVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	server, err := Open(context.Background(), dir, Options{Disposable: true})
	if err == nil {
		fmt.Println(server.URL())
		_, _ = io.Copy(io.Discard, os.Stdin)
		err = server.Close()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func join(t *testing.T, dir string) *Server {
	t.Helper()
	server, err := Open(t.Context(), dir, Options{Disposable: true})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Close()) })
	return server
}

func query(t *testing.T, url, sql string) string {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	results, err := conn.PgConn().Exec(t.Context(), sql).ReadAll()
	require.NoError(t, err)
	return string(results[len(results)-1].Rows[0][0])
}

func requireStopped(t *testing.T, server *Server) {
	t.Helper()
	require.NoFileExists(t, server.cluster.pidFile())
	require.NoDirExists(t, server.cluster.socketDir)
}

// otherCommand starts a process that uses the server of dir, and returns once it does.
func otherCommand(t *testing.T, cmd *exec.Cmd, dir string) (url string, input io.Closer) {
	t.Helper()
	cmd.Env = append(os.Environ(), holdVariable+"="+dir)
	cmd.Stderr = os.Stderr
	input, err := cmd.StdinPipe()
	require.NoError(t, err)
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	line, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	return strings.TrimSpace(line), input
}

const startTime = `SELECT pg_postmaster_start_time()`

func TestKeepsDataSafelyUnderAnAwkwardPath(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	require.NoError(t, os.Chmod(parent, 0o700))
	dir := filepath.Join(parent, strings.Repeat("long ", 30), "账簿, 'quoted'")
	require.False(t, Exists(dir))
	require.NoError(t, os.MkdirAll(filepath.Join(dir, newDataDir, "left by a killed initdb"), 0o700))

	server, err := Open(t.Context(), dir, Options{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Close()) })
	for setting, want := range map[string]string{
		"fsync": "on", "synchronous_commit": "on", "data_checksums": "on", "jit": "off", "listen_addresses": "",
	} {
		require.Equal(t, want, query(t, server.URL(), "SHOW "+setting), setting)
	}
	socketDir, err := os.Stat(server.cluster.socketDir)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o700), socketDir.Mode().Perm())
	query(t, server.URL(), `CREATE TABLE kept AS SELECT '张三' AS name; SELECT 1`)
	require.NoError(t, server.Close())
	requireStopped(t, server)

	require.True(t, Exists(dir))
	require.Equal(t, "张三", query(t, join(t, dir).URL(), `SELECT name FROM kept`))
}

func TestTheLastUserStopsTheServer(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	servers := make([]*Server, 4)
	var group errgroup.Group
	for i := range servers {
		group.Go(func() (err error) {
			servers[i], err = Open(t.Context(), dir, Options{Disposable: true})
			return err
		})
	}
	require.NoError(t, group.Wait())
	started := query(t, servers[0].URL(), startTime)
	for _, server := range servers {
		require.Equal(t, started, query(t, server.URL(), startTime))
		require.NoError(t, server.Close())
	}
	requireStopped(t, servers[0])
}

func TestOutlivesTheKilledCommandThatStartedIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	url, _ := otherCommand(t, cmd, dir)
	started := query(t, url, startTime)

	require.NoError(t, join(t, dir).Close())
	require.Equal(t, started, query(t, url, startTime), "stopped under another command")

	require.NoError(t, syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL))
	require.Error(t, cmd.Wait())
	server := join(t, dir)
	require.Equal(t, started, query(t, server.URL(), startTime))
	require.NoError(t, server.Close())
	requireStopped(t, server)
}

func TestRecoversFromItsOwnCrash(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first := join(t, dir)
	query(t, first.URL(), `SET synchronous_commit = on; CREATE TABLE kept AS SELECT 7 AS n; SELECT 1`)
	pid, ours := first.cluster.postmaster()
	require.True(t, ours)
	require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))

	join(t, dir)
	require.Equal(t, "7", query(t, first.URL(), `SELECT n FROM kept`))
}

func TestACopyIsItsOwnServer(t *testing.T) {
	t.Parallel()
	dir, copied := t.TempDir(), filepath.Join(t.TempDir(), "copy")
	require.NoError(t, join(t, dir).Close())
	require.NoError(t, os.CopyFS(copied, os.DirFS(dir)))
	original := join(t, dir)
	pidFile, err := os.ReadFile(original.cluster.pidFile())
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(copied, dataDir, "postmaster.pid"), pidFile, 0o600))
	started := query(t, original.URL(), startTime)

	second := join(t, copied)
	require.NotEqual(t, started, query(t, second.URL(), startTime))
	require.NoError(t, second.Close())
	require.Equal(t, started, query(t, original.URL(), startTime))
}

func TestRootSharesTheServerOfAnOrdinaryUser(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("the other tests already run as an ordinary user")
	}
	someone, err := unprivileged()
	require.NoError(t, err)
	home, err := os.MkdirTemp("/tmp", "bursar-test-") // the parents of t.TempDir may be closed to others
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(home)) })
	require.NoError(t, os.Chown(home, int(someone.Uid), int(someone.Gid)))
	program := filepath.Join(home, "command")
	require.NoError(t, exec.CommandContext(t.Context(), "cp", os.Args[0], program).Run())

	dir := filepath.Join(home, "postgres")
	cmd := exec.CommandContext(t.Context(), program)
	cmd.Dir, cmd.SysProcAttr = home, &syscall.SysProcAttr{Credential: someone}
	url, input := otherCommand(t, cmd, dir)
	server := join(t, dir)
	require.Equal(t, url, server.URL())
	require.NoError(t, server.Close())
	require.NoError(t, input.Close())
	require.NoError(t, cmd.Wait())
	requireStopped(t, server)
}

func TestLeavesWhatItCannotReadAlone(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]string{"PG_VERSION": "needs PostgreSQL 99", "stray": "damaged"} {
		dir := t.TempDir()
		path := filepath.Join(dir, dataDir, file)
		require.NoError(t, os.Mkdir(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte("99\n"), 0o600))
		_, err := Open(t.Context(), dir, Options{})
		require.ErrorContains(t, err, want)
		require.FileExists(t, path)
	}
}

func TestQuotesTheLogOfAFailedStart(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, join(t, dir).Close())
	require.NoError(t, os.WriteFile(filepath.Join(dir, dataDir, "postgresql.conf"), []byte("nonsense = 1\n"), 0o600))
	_, err := Open(t.Context(), dir, Options{})
	require.ErrorContains(t, err, `"nonsense"`)
}

func TestSaysHowToInstall(t *testing.T) {
	t.Setenv(BinVariable, t.TempDir())
	_, err := Open(t.Context(), t.TempDir(), Options{})
	require.ErrorContains(t, err, "apt-get install postgresql")
}

func TestErasesOnlyWhatNobodyUses(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	otherCommand(t, cmd, dir)
	require.ErrorIs(t, Erase(t.Context(), dir), ErrInUse)
	require.True(t, Exists(dir))

	require.NoError(t, cmd.Process.Kill())
	require.Error(t, cmd.Wait())
	require.NoError(t, Erase(t.Context(), dir))
	require.False(t, Exists(dir))
	require.Equal(t, "1", query(t, join(t, dir).URL(), `SELECT 1`))
}
