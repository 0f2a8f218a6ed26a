package front

import (
	"context"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"
)

// lobby holds the requests that have no place yet, since they have not arrived whole or nobody knows
// whose they are. A newcomer is never refused: those who stall could then keep everyone out.
type lobby struct {
	room int

	mu     sync.Mutex
	guests []*guest // the oldest first
}

// guest is a request in the lobby. It stands in for the request's body, to know when that is awaited.
type guest struct {
	io.ReadCloser
	lobby  *lobby
	line   *http.ResponseController
	cancel context.CancelCauseFunc

	reading, shownOut bool // under the lobby's lock
}

// farewellTimeout is how long a guest who is shown out has to take the answer.
const farewellTimeout = time.Second

// admit makes room, if need be, by showing out the oldest guest whose body is awaited, or else the oldest.
func (l *lobby) admit(g *guest) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.guests) >= l.room {
		i := max(slices.IndexFunc(l.guests, func(g *guest) bool { return g.reading }), 0)
		l.guests[i].showOut()
		l.guests = slices.Delete(l.guests, i, i+1)
	}
	l.guests = append(l.guests, g)
}

func (g *guest) showOut() {
	g.shownOut = true
	g.cancel(ErrOverloaded)
	_ = g.line.SetWriteDeadline(time.Now().Add(farewellTimeout))
	if g.reading {
		_ = g.line.SetReadDeadline(time.Now())
	}
}

// leave reports whether the guest goes of its own accord.
func (g *guest) leave() bool {
	l := g.lobby
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.Index(l.guests, g); i >= 0 {
		l.guests = slices.Delete(l.guests, i, i+1)
	}
	return !g.shownOut
}

func (g *guest) Read(p []byte) (int, error) {
	if !g.setReading(true) {
		return 0, ErrOverloaded
	}
	defer g.setReading(false)
	return g.ReadCloser.Read(p)
}

func (g *guest) setReading(reading bool) (welcome bool) {
	g.lobby.mu.Lock()
	defer g.lobby.mu.Unlock()
	g.reading = reading
	return !g.shownOut
}
