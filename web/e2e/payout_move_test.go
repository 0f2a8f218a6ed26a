package e2e_test

import (
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/ledger"
	"bursar/domain/ref"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

func TestAChannelMovesOnlyToAFarmThatKnowsItsPayouts(t *testing.T) {
	r := payoutLoad(t, payoutSiteFile())
	address := func() string {
		return webtest.Value[string](r.Site, `select settings::json->>'base_url' from channels`)
	}
	serve := func(handler http.Handler) string {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server.URL
	}
	move := func(to string) webtest.Result {
		return r.Run("init", r.File("site.yaml", payoutSiteFile("base_url: "+to)))
	}
	underWay := func(count int) {
		r.Await("Farm to take the payouts", func() bool {
			return webtest.Value[int](r.Site, `select count(*) from payout_attempts where task_id <> ''`) == count
		})
	}
	another := farmsim.New(farmsim.Options{})
	t.Cleanup(another.Close)
	before := address()
	r.Farm.Script(farmsim.Stuck, farmsim.Stuck)
	r.Serve()
	first := r.payFrom(webtest.Zhang, amount)
	underWay(1)
	name := webtest.Value[ref.ID](r.Site, `select id from payouts`).Short()

	for to, why := range map[string]string{
		serve(another): "does not know payout " + name,
		serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })): "could not be asked about payout " + name,
	} {
		refused := move(to)
		require.Equal(t, 2, refused.Status)
		require.Contains(t, refused.Err, why)
		require.Equal(t, before, address())
	}

	// A payout starts while the new address is being asked.
	asking, started := make(chan struct{}), make(chan struct{})
	var once sync.Once
	var keys sync.Map
	same := serve(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		once.Do(func() {
			close(asking)
			<-started
		})
		keys.Store(request.URL.Query().Get("idempotency_key"), true)
		r.Farm.ServeHTTP(w, request)
	}))
	moved := make(chan webtest.Result, 1)
	go func() { moved <- move(same) }()
	<-asking
	second := r.payFrom(webtest.Wang, amount)
	underWay(2)
	close(started)
	result := <-moved
	require.Zero(t, result.Status, result.Err)
	require.Equal(t, same, address())
	_, asked := keys.Load(webtest.Value[string](r.Site, `select key from payout_attempts order by sent_at desc limit 1`))
	require.True(t, asked)

	r.Await("both payments", func() bool {
		r.Farm.Release()
		return len(r.Farm.Payments()) == 2
	})
	r.await(first, ledger.Success)
	r.await(second, ledger.Success)
}
