package web

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

const statusEvery = 200 * time.Millisecond

// status is the last line of a terminal while a long command works: what it is doing, and for how long. Any other
// output erases it first.
type status struct {
	terminal io.Writer

	mu      sync.Mutex
	doing   func() string // nil while idle
	drawn   bool
	started time.Time
}

// watchTerminal gives the command a status line if its errors go to a terminal, and returns what ends that.
func (a *app) watchTerminal() (stop func()) {
	if file, ok := a.Err.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) || a.Getenv("TERM") == "dumb" {
		return func() {}
	}
	s := &status{terminal: a.Err, started: time.Now()}
	a.status, a.Out, a.Err = s, erasing{s, a.Out}, erasing{s, a.Err}
	done := make(chan struct{})
	go func() {
		for tick := time.Tick(statusEvery); ; {
			select {
			case <-done:
				return
			case <-tick:
				s.draw()
			}
		}
	}()
	return func() { close(done); s.show(nil) }
}

// working says what the command does from now until its next stage or its result.
func (a *app) working(format string, args ...any) {
	a.workingWith(func() string { return "" }, format, args...)
}

// workingWith is working for a stage that can tell a terminal how far it has come.
func (a *app) workingWith(soFar func() string, format string, args ...any) {
	stage := fmt.Sprintf(format, args...) + " ..."
	if a.status == nil {
		a.progress("%s", stage)
		return
	}
	a.status.show(func() string { return stage + soFar() })
}

// show does nothing without a terminal.
func (s *status) show(doing func() string) {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.doing = doing
	s.erase()
}

func (s *status) draw() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.doing != nil {
		// Wrapping is off meanwhile, so that a long line stays one line.
		fmt.Fprintf(s.terminal, "\r\x1b[K\x1b[?7l[%s] %s\x1b[?7h", time.Since(s.started).Truncate(time.Second), s.doing())
		s.drawn = true
	}
}

func (s *status) erase() {
	if s.drawn {
		fmt.Fprint(s.terminal, "\r\x1b[K")
		s.drawn = false
	}
}

type erasing struct {
	status *status
	to     io.Writer
}

func (e erasing) Write(text []byte) (int, error) {
	e.status.mu.Lock()
	defer e.status.mu.Unlock()
	e.status.erase()
	return e.to.Write(text)
}
