package server

import (
	"container/list"
	"net"
	"net/http"
	"sync"
)

// maxQuiet is the most connections that may be open with no request in hand.
const maxQuiet = 4096

// quietConnections are those that are idle, or whose headers have not arrived. Past the limit the
// oldest is closed, so that they use up neither memory nor file descriptors, and a newcomer gets in.
type quietConnections struct {
	most int

	mu    sync.Mutex
	order list.List // of net.Conn, the oldest first
	open  map[net.Conn]*list.Element
}

func newQuietConnections(most int) *quietConnections {
	return &quietConnections{most: most, open: map[net.Conn]*list.Element{}}
}

func (q *quietConnections) track(conn net.Conn, state http.ConnState) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if place, quiet := q.open[conn]; quiet {
		q.order.Remove(place)
		delete(q.open, conn)
	}
	if state == http.StateNew || state == http.StateIdle {
		q.open[conn] = q.order.PushBack(conn)
		q.trim(q.most)
	}
}

// close is for a shutdown. Browsers open connections ahead of need, and http.Server.Shutdown would
// wait five seconds for each to speak.
func (q *quietConnections) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.trim(0)
}

func (q *quietConnections) trim(most int) {
	for len(q.open) > most {
		oldest, _ := q.order.Remove(q.order.Front()).(net.Conn)
		delete(q.open, oldest)
		go oldest.Close() // TLS may wait to say goodbye
	}
}
