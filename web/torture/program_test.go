package torture_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

const repository = "../.."

// edit replaces text that a source file has exactly once.
type edit struct{ file, old, new string }

func (e edit) apply(t *testing.T, sources map[string]string) {
	source, edited := sources[e.file]
	if !edited {
		content, err := os.ReadFile(filepath.Join(repository, e.file))
		require.NoError(t, err)
		source = string(content)
	}
	require.Equal(t, 1, strings.Count(source, e.old), "%s must have this once; bring the edit in web/torture up to date:\n%s", e.file, e.old)
	sources[e.file] = strings.Replace(source, e.old, e.new, 1)
}

// program is bursar, built with the clock of the run and with any planted bug. The source tree is not touched.
type program struct {
	path  string
	env   map[string]string
	clock *clock
	log   *os.File
}

func build(t *testing.T, env map[string]string, c *clock, bug plant) *program {
	sources := map[string]string{clockFile: c.source()}
	for _, e := range append([]edit{clockEdit}, bug.edits...) {
		e.apply(t, sources)
	}
	dir, replace := t.TempDir(), map[string]string{}
	for file, source := range sources {
		replace[file] = filepath.Join(dir, fmt.Sprint(len(replace), ".go"))
		require.NoError(t, os.WriteFile(replace[file], []byte(source), 0o600))
	}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{replace})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o600))

	p := &program{path: filepath.Join(dir, "bursar"), env: env, clock: c}
	compile := exec.Command("go", "build", "-buildvcs=false", "-overlay", filepath.Join(dir, "overlay.json"), "-o", p.path, ".")
	compile.Dir = repository
	output, err := compile.CombinedOutput()
	require.NoError(t, err, "%s", output)

	p.log, err = os.OpenFile(filepath.Join(cmp.Or(*logs, dir), cmp.Or(bug.name, "torture")+".log"), os.O_CREATE|os.O_TRUNC|os.O_WRONLY|os.O_APPEND, 0o600)
	require.NoError(t, err)
	t.Cleanup(func() { _ = p.log.Close() })
	return p
}

func (p *program) command(args ...string) *exec.Cmd {
	cmd := exec.Command(p.path, args...)
	cmd.Dir, cmd.Stderr, cmd.Env = filepath.Dir(p.path), p.log, []string{clockVariable + "=" + p.clock.file, "GOGC=400"}
	for _, name := range []string{"PATH", "HOME", "BURSAR_POSTGRES_BIN"} {
		cmd.Env = append(cmd.Env, name+"="+os.Getenv(name))
	}
	for name, value := range p.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

func (p *program) logged() []string {
	content, _ := os.ReadFile(p.log.Name())
	return strings.Split(strings.TrimSpace(string(content)), "\n")
}

func (p *program) tail() string {
	const lines, width = 12, 240
	var tail strings.Builder
	logged := p.logged()
	for _, line := range logged[max(0, len(logged)-lines):] {
		fmt.Fprintf(&tail, "%.*s\n", width, line)
	}
	return tail.String()
}

// server is one "bursar serve". It has a new port after each start, since another program may take the old one.
type server struct {
	mu  sync.Mutex
	cmd *exec.Cmd
	url string
}

// address is empty while the server is down.
func (s *server) address() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.url
}

// kill is kill -9.
func (s *server) kill() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cmd != nil {
		_ = s.cmd.Process.Kill()
		_ = s.cmd.Wait()
	}
	s.cmd, s.url = nil, ""
}

// start tries again as a service manager would, since a server may give up on a database that is recovering.
func (w *world) start(s *server) {
	w.patiently("a server to start", func() bool {
		cmd := w.program.command("serve", "--json")
		output, err := cmd.StdoutPipe()
		if err != nil || cmd.Start() != nil {
			return false
		}
		var ready struct{ URL string }
		if json.NewDecoder(output).Decode(&ready) != nil || ready.URL == "" {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
			return false
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.cmd, s.url = cmd, ready.URL
		return true
	})
}

// anyServer returns the address of a server that was up a moment ago.
func (w *world) anyServer() (string, bool) {
	first := w.network.roll(len(w.servers))
	address := cmp.Or(w.servers[first].address(), w.servers[1-first].address())
	return address, address != ""
}
