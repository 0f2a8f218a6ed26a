package e2e_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

// snare stands between Bursar and Farm, and holds one call until its caller is gone.
type snare struct {
	farm   http.Handler
	catch  atomic.Pointer[catch]
	caught chan struct{}
}

type catch struct {
	method  string
	deliver bool // Farm gets the request, and only its answer is held
}

func (s *snare) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := s.catch.Load()
	if c == nil || c.method != r.Method || !s.catch.CompareAndSwap(c, nil) {
		s.farm.ServeHTTP(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	if r.Body = io.NopCloser(bytes.NewReader(body)); c.deliver {
		s.farm.ServeHTTP(httptest.NewRecorder(), r)
	}
	s.caught <- struct{}{}
	<-r.Context().Done()
}

func TestKillAtEveryStep(t *testing.T) {
	between := &snare{caught: make(chan struct{}, 1)}
	proxy := httptest.NewUnstartedServer(between)
	t.Cleanup(proxy.Close)
	r := payoutLoad(t, payoutSiteFile("base_url: http://"+proxy.Listener.Addr().String(), "request_timeout: 5m", "callbacks: false"))
	between.farm = r.Farm
	proxy.Start()
	server := r.ServeProcess()

	var ids []ref.ID
	pay := func() ref.ID {
		ids = append(ids, r.payFrom(webtest.Wang, money.Yuan+money.Amount(len(ids))))
		return ids[len(ids)-1]
	}
	for _, step := range []struct {
		catch
		faults []farmsim.Fault
	}{
		{catch: catch{http.MethodPost, false}},                        // the send is on record, and has not arrived
		{catch: catch{http.MethodPost, true}},                         // Farm has paid, and we have no task id
		{catch: catch{http.MethodGet, true}},                          // the word of success is on its way
		{catch{http.MethodGet, true}, faults(farmsim.ReviewMismatch)}, // so is the proof that allows a new key
	} {
		r.Farm.Script(step.faults...)
		between.catch.Store(&step.catch)
		pay()
		r.Await("the call", func() bool { return len(between.caught) > 0 })
		<-between.caught
	}
	server.Kill()
	pay() // approved, and not yet taken up

	// More kills, wherever they happen to fall.
	for range 2 {
		for range 4 {
			pay()
		}
		calls := len(r.Farm.Calls())
		server = r.ServeProcess()
		r.Await("some work", func() bool { return len(r.Farm.Calls()) > calls+2 })
		server.Kill()
	}
	restarted := time.Now()
	r.ServeProcess()
	for _, id := range ids {
		r.await(id, ledger.Success)
	}
	t.Logf("all %d payouts ended %s after the restart", len(ids), time.Since(restarted).Round(time.Second))
	r.idle()
	assert.Len(t, r.Farm.Payments(), len(ids))
	assert.Len(t, r.keys(), len(ids)+1)
	r.MustRun("verify")
}

// backUp copies the site's database, and returns a function that goes back to the copy.
func (r payoutRig) backUp() (restore func()) {
	admin, err := pgx.Connect(r.t.Context(), os.Getenv("BURSAR_TEST_DATABASE_URL"))
	require.NoError(r.t, err)
	address, err := url.Parse(r.Env["DATABASE_URL"])
	require.NoError(r.t, err)
	name, config := "backup_"+strings.ToLower(rand.Text()), r.DB.Pool.Config().ConnConfig
	r.t.Cleanup(func() {
		_, err := admin.Exec(context.Background(), "drop database if exists "+name+" with (force)")
		assert.NoError(r.t, err)
		assert.NoError(r.t, admin.Close(context.Background()))
	})
	r.DB.Pool.Reset()
	_, err = admin.Exec(r.t.Context(), "create database "+name+" owner "+config.User+" template "+config.Database)
	require.NoError(r.t, err)
	return func() {
		// As when a whole machine goes back to a snapshot, nothing shows the loss: the keys alone must do.
		require.NoError(r.t, os.RemoveAll(filepath.Join(r.Env["BURSAR_DATA"], "sent")))
		require.NoError(r.t, os.RemoveAll(filepath.Join(r.Env["BURSAR_DATA"], "checkpoints")))
		address.Path = name
		r.Env["DATABASE_URL"] = address.String()
		r.Connect()
		r.Write(access.Admin, func(tx *db.Tx) error { return admindb.NoteRestore(r.t.Context(), tx, true) })
	}
}

func TestARestoredDatabaseDoesNotPayAgain(t *testing.T) {
	r := payoutLoad(t, payoutSiteFile())
	order := func(key, number string, amount money.Amount) ref.ID {
		id, err := r.order(key, number, payoutdb.Request{Amount: amount})
		require.NoError(t, err)
		return id
	}
	unsent := order("in the backup", webtest.Li, amount)
	restore := r.backUp()

	stop := r.Serve()
	r.await(unsent, ledger.Success)
	r.Farm.Script(farmsim.ReviewMismatch)
	r.await(order("lost", webtest.Zhang, amount), ledger.Success)
	r.await(order("lost, and repeated wrongly", webtest.Wang, amount), ledger.Success)
	stop()

	restore()
	r.Serve()
	r.await(unsent, ledger.Success)
	assert.Len(t, r.await(order("lost", webtest.Zhang, amount), ledger.Success).Attempts, 2)
	r.requireMoney(ledger.Success)
	conflict := r.await(order("lost, and repeated wrongly", webtest.Wang, amount+1), ledger.Timeout)
	assert.Equal(t, []string{unknown}, r.doubts(conflict.ID))
	assert.Len(t, r.Farm.Payments(), 3)

	r.await(order("new", webtest.Wang, amount), ledger.Success)
	assert.Len(t, r.Farm.Payments(), 4, "a new payout gets no old key")
}
