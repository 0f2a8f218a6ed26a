package webtest

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/web"
)

// Result is what a command did.
type Result struct {
	Status   int
	Out, Err string
}

// Run runs a command in this process.
func (s *Site) Run(args ...string) Result { return s.RunWithInput("", args...) }

// RunWithInput is Run with text on standard input.
func (s *Site) RunWithInput(input string, args ...string) Result {
	var out, log strings.Builder
	status := web.Run(s.t.Context(), args, web.Console{In: strings.NewReader(input), Out: &out, Err: &log, Getenv: s.getenv()})
	return Result{Status: status, Out: out.String(), Err: log.String()}
}

// MustRun runs a command that has to succeed, and returns its output.
func (s *Site) MustRun(args ...string) string {
	s.t.Helper()
	result := s.Run(args...)
	require.Zero(s.t, result.Status, "bursar %s\n%s%s", strings.Join(args, " "), result.Out, result.Err)
	return result.Out
}

func (s *Site) getenv() func(string) string {
	env := maps.Clone(s.Env)
	return func(name string) string { return env[name] }
}

// Serve runs "bursar serve" in this process, sets URL once it is ready, and returns what stops it early.
func (s *Site) Serve() (stop func()) {
	s.t.Helper()
	return s.Background(nil, "serve")
}

// Background is Serve for any command that reports a url and keeps running. Its report is also read into report.
func (s *Site) Background(report any, args ...string) (stop func()) {
	s.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	output, out := io.Pipe()
	console := web.Console{In: strings.NewReader(""), Out: out, Err: serverLog{s.t}, Getenv: s.getenv()}
	status := make(chan int, 1)
	go func() {
		status <- web.Run(ctx, append(args, "--json"), console)
		_ = out.Close()
	}()
	stop = sync.OnceFunc(func() {
		cancel()
		require.Zero(s.t, <-status, "exit status of bursar %s", args[0])
	})
	s.t.Cleanup(stop)
	s.awaitReport(output, report)
	return stop
}

func (s *Site) awaitReport(output io.Reader, report any) {
	s.t.Helper()
	var raw json.RawMessage
	require.NoError(s.t, json.NewDecoder(output).Decode(&raw))
	go func() { _, _ = io.Copy(io.Discard, output) }()
	var ready struct{ URL string }
	require.NoError(s.t, json.Unmarshal(raw, &ready))
	require.NotEmpty(s.t, ready.URL, "%s", raw)
	s.URL = ready.URL
	if report != nil {
		require.NoError(s.t, json.Unmarshal(raw, report))
	}
}

// serverLog fails the test when background work meets SQL that is wrong, which nothing else would show.
type serverLog struct{ t testing.TB }

var wrongSQL = regexp.MustCompile(`SQLSTATE 42(601|703|883|P01)`)

func (l serverLog) Write(line []byte) (int, error) {
	if wrongSQL.Match(line) {
		l.t.Fail()
	}
	return l.t.Output().Write(line)
}
