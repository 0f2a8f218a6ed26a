package webtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

var built struct {
	once sync.Once
	path string
	err  error
}

// Binary builds the real program, once for each package of tests, and returns its path.
func Binary(t testing.TB) string {
	t.Helper()
	dir := root(t)
	built.once.Do(func() {
		// It stays in the repository's bin, where go build finds it current the next time. Packages take turns.
		built.path = filepath.Join(dir, "bin", "bursar-under-test")
		lock, err := os.Open(filepath.Join(dir, "main.go"))
		if built.err = err; err != nil {
			return
		}
		defer lock.Close()
		if built.err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); built.err != nil {
			return
		}
		build := exec.Command("go", "build", "-buildvcs=false", "-o", built.path, ".")
		build.Dir = dir
		if output, err := build.CombinedOutput(); err != nil {
			built.err = fmt.Errorf("go build: %w\n%s", err, output)
		}
	})
	require.NoError(t, built.err)
	return built.path
}

// Command prepares the real program, in the site's environment alone.
func (s *Site) Command(args ...string) *exec.Cmd {
	s.t.Helper()
	cmd := exec.Command(Binary(s.t), args...)
	cmd.Dir, cmd.Stderr = s.t.TempDir(), s.t.Output()
	for _, name := range []string{"PATH", "HOME", "BURSAR_POSTGRES_BIN"} {
		cmd.Env = append(cmd.Env, name+"="+os.Getenv(name))
	}
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// Process is a server in a process of its own, for tests that kill it.
type Process struct {
	URL string
	cmd *exec.Cmd
}

// ServeProcess runs "bursar serve" as the real program, and sets URL once it is ready.
func (s *Site) ServeProcess() *Process {
	s.t.Helper()
	process := &Process{cmd: s.Command("serve", "--json")}
	output, err := process.cmd.StdoutPipe()
	require.NoError(s.t, err)
	require.NoError(s.t, process.cmd.Start())
	s.t.Cleanup(func() { process.Stop() })
	s.awaitReport(output, nil)
	process.URL = s.URL
	return process
}

// Kill is kill -9. It returns once the process is gone.
func (p *Process) Kill() { p.end(syscall.SIGKILL) }

// Stop asks the process to end, and returns its exit status.
func (p *Process) Stop() int { return p.end(syscall.SIGTERM) }

func (p *Process) end(signal syscall.Signal) int {
	if p.cmd.ProcessState == nil {
		_ = p.cmd.Process.Signal(signal)
		_ = p.cmd.Wait()
	}
	return p.cmd.ProcessState.ExitCode()
}
