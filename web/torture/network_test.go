package torture_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// network drops, delays and repeats what passes through it: callers' requests, Bursar's calls, and Farm's callbacks.
type network struct {
	healed atomic.Bool
	spoilt atomic.Int64

	mu     sync.Mutex
	random *rand.Rand
}

func newNetwork() *network { return &network{random: rand.New(rand.NewPCG(*seed, callers+1))} }

func (n *network) roll(sides int) int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.random.IntN(sides)
}

type mishap int

const (
	requestLost mishap = iota
	answerLost
	delayed
	repeated
	unharmed
)

// next spoils one message in 25.
func (n *network) next() mishap {
	struck := mishap(n.roll(100))
	if struck >= unharmed || n.healed.Load() {
		return unharmed
	}
	n.spoilt.Add(1)
	return struck
}

func always(*http.Request) bool { return true }

// spoil stands before a handler. A delay can outlast the caller's patience, and the request arrives all the same.
func (n *network) spoil(next http.Handler, repeatable func(*http.Request) bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		struck := n.next()
		if err != nil || struck == requestLost {
			panic(http.ErrAbortHandler)
		}
		deliver := func(to http.ResponseWriter, ctx context.Context) {
			request := r.Clone(ctx)
			request.Body = io.NopCloser(bytes.NewReader(body))
			next.ServeHTTP(to, request)
		}
		switch {
		case struck == answerLost:
			deliver(httptest.NewRecorder(), r.Context())
			panic(http.ErrAbortHandler)
		case struck == delayed:
			time.Sleep(time.Duration(n.roll(2500)) * time.Millisecond)
		case struck == repeated && repeatable(r):
			deliver(httptest.NewRecorder(), r.Context())
		}
		deliver(w, r.Context())
	})
}

// forward is the load balancer through which callbacks reach a server.
func (w *world) forward(answer http.ResponseWriter, r *http.Request) {
	status := http.StatusBadGateway
	if address, up := w.anyServer(); up {
		client := http.Client{Timeout: 5 * time.Second}
		if response, err := client.Post(address+r.URL.RequestURI(), r.Header.Get("Content-Type"), r.Body); err == nil {
			status = response.StatusCode
			_ = response.Body.Close()
		}
	}
	if status/100 == 2 {
		w.tally.count("callbacks taken")
	}
	answer.WriteHeader(status)
}

type transport struct {
	*network
	real *http.Transport
}

// transport spoils callers' requests. They repeat their own, since each copy must be signed afresh.
func (n *network) transport(t *testing.T) http.RoundTripper {
	real := &http.Transport{MaxIdleConnsPerHost: 2 * callers}
	t.Cleanup(real.CloseIdleConnections)
	return transport{n, real}
}

var errLost = errors.New("lost on the way")

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	struck := t.next()
	switch struck {
	case requestLost:
		return nil, errLost
	case delayed, repeated:
		time.Sleep(time.Duration(t.roll(200)) * time.Millisecond)
	}
	response, err := t.real.RoundTrip(r)
	if err == nil && struck == answerLost {
		_ = response.Body.Close()
		return nil, errLost
	}
	return response, err
}
