// Package farmsim is a Farm with a bank behind it, for tests and the demo. It
// shares no wire type with the client, so it does not repeat the client's
// mistakes. Everything it knows is in memory.
package farmsim

import (
	"cmp"
	"context"
	"crypto/subtle"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"
)

// Options set a simulator up. The zero value works.
type Options struct {
	APIKey   string         // empty: any key is taken
	Currency string         // default CNY
	Zone     *time.Location // the bank's; default UTC+8
	Delay    time.Duration  // how long a task takes
	// CallbackURL is the tenant's default, and the only origin that a task may
	// name. Without one, a task may name any loopback address.
	CallbackURL string
	AutoPull    bool // announce a changed balance and pull its lines unasked
	// Details adds the memo and the other party's name to a pulled line. Farm promises neither.
	Details bool
	// Unlisted lets any device pay from any account, which then opens with
	// UnlistedBalance.
	Unlisted     bool
	FaultPercent int // the share of transfers that get a random fault
	Seed         uint64
	// Now is the bank's clock; default time.Now.
	Now func() time.Time
}

// Farm is the simulator. It serves the task API under /v1 and its controls under
// /control. Its methods are safe for concurrent use.
type Farm struct {
	options Options
	routes  *http.ServeMux
	closed  context.Context // the simulator's own lifetime
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu       sync.Mutex
	random   *rand.Rand
	accounts map[string]*account
	locked   map[string]time.Time // by device
	tasks    map[string]*task
	byKey    map[string]*task
	queues   map[string]*queue // by device
	rejected map[string]bool   // the keys whose next request is rejected too
	script   []Fault
	held     []func()
	calls    []Call
	down     bool
	serial   int
	stopped  time.Time
}

// Call is a request that reached the task API.
type Call struct {
	At     time.Time
	Method string
	Path   string
	Type   string // of a POST, like Key and Body
	Key    string
	Body   string
}

const maxCallsKept = 10_000

// New returns a simulator with no accounts. Close it when done.
func New(options Options) *Farm {
	options.Currency = cmp.Or(options.Currency, "CNY")
	options.Zone = cmp.Or(options.Zone, time.FixedZone("+08", 8*60*60))
	if options.Now == nil {
		options.Now = time.Now
	}
	f := &Farm{
		options:  options,
		routes:   http.NewServeMux(),
		random:   rand.New(rand.NewPCG(options.Seed, 0)), // faults must repeat for a seed
		accounts: map[string]*account{},
		locked:   map[string]time.Time{},
		tasks:    map[string]*task{},
		byKey:    map[string]*task{},
		queues:   map[string]*queue{},
		rejected: map[string]bool{},
	}
	f.closed, f.cancel = context.WithCancel(context.Background())
	f.routes.HandleFunc("POST /v1/tasks", f.api(f.postTask))
	f.routes.HandleFunc("POST /v1/transaction-pull/recovery", f.api(f.postRecovery))
	f.routes.HandleFunc("GET /v1/tasks", f.api(f.getByKey))
	f.routes.HandleFunc("GET /v1/tasks/{id}", f.api(f.getByID))
	f.mountControls()
	return f
}

func (f *Farm) ServeHTTP(w http.ResponseWriter, r *http.Request) { f.routes.ServeHTTP(w, r) }

// Close stops the simulator's workers and waits for them.
func (f *Farm) Close() {
	f.mu.Lock()
	f.cancel()
	f.mu.Unlock()
	f.running.Wait()
}

// Calls returns the latest requests to the task API, oldest first.
func (f *Farm) Calls() []Call {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.calls)
}

// StopClock has the bank's clock stand at an instant, and tasks take no time, so
// that a past can be played. The zero time starts it again.
func (f *Farm) StopClock(at time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stopped = at
}

func (f *Farm) now() time.Time {
	if f.stopped.IsZero() {
		return f.options.Now()
	}
	return f.stopped
}

// APIKey returns the key that is taken.
func (f *Farm) APIKey() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.options.APIKey
}

// SetDown makes every call to the task API answer 503, or ends that.
func (f *Farm) SetDown(down bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.down = down
}

// SetAPIKey changes the key that is taken.
func (f *Farm) SetAPIKey(key string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.options.APIKey = key
}

// SetAutoPull turns Options.AutoPull on or off.
func (f *Farm) SetAutoPull(on bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.options.AutoPull = on
}

// SetFaultPercent changes the share of transfers that get a random fault.
func (f *Farm) SetFaultPercent(percent int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.options.FaultPercent = percent
}

// SetCallbackURL changes the tenant's default callback.
func (f *Farm) SetCallbackURL(address string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.options.CallbackURL = address
}

// SetCurrency changes the currency in which the bank pays.
func (f *Farm) SetCurrency(code string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.options.Currency = code
}

// SetLocked locks or unlocks a device.
func (f *Farm) SetLocked(device string, locked bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if locked {
		f.locked[device] = time.Now()
	} else {
		delete(f.locked, device)
	}
}

// object is a JSON object on its way out.
type object = map[string]any

// reply is an answer, which a fault may spoil on its way.
type reply struct {
	status int
	body   object
	spoil  Fault
}

func refuse(status int, detail string) reply {
	return reply{status: status, body: object{"detail": detail}}
}

const maxRequestBytes = 1 << 20

// api runs a handler under the lock, and writes its reply outside it.
func (f *Farm) api(handle func(*http.Request, taskRequest) reply) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var raw json.RawMessage
		var request taskRequest
		readable := r.Method == http.MethodGet ||
			json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&raw) == nil && json.Unmarshal(raw, &request) == nil

		f.mu.Lock()
		f.calls = append(f.calls[max(0, len(f.calls)-maxCallsKept):],
			Call{time.Now(), r.Method, r.URL.RequestURI(), request.Type, request.Key, string(raw)})
		var answer reply
		switch key := f.options.APIKey; {
		case f.down:
			answer = refuse(http.StatusServiceUnavailable, "unavailable")
		case key != "" && subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+key)) != 1:
			answer = refuse(http.StatusUnauthorized, "invalid api key")
		case !readable:
			answer = refuse(http.StatusUnprocessableEntity, "body invalid")
		default:
			answer = handle(r, request)
		}
		body, err := json.Marshal(answer.body)
		f.mu.Unlock()
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		f.write(w, r, answer, body)
	}
}

// later runs work under the lock after the delay. The caller holds the lock.
func (f *Farm) later(delay time.Duration, work func()) {
	if !f.stopped.IsZero() {
		work()
		return
	}
	f.spawn(func() {
		select {
		case <-f.closed.Done():
		case <-time.After(delay):
			f.mu.Lock()
			defer f.mu.Unlock()
			work()
		}
	})
}

func (f *Farm) spawn(work func()) {
	if f.closed.Err() == nil {
		f.running.Go(work)
	}
}
