package e2e_test

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/web/webtest"
)

func TestABurstPastTheLimitIsTurnedAwayAndCanBeSentAgain(t *testing.T) {
	t.Parallel()
	const limit, burst = 4, 20
	site := webtest.New(t)
	site.Env["BURSAR_MAX_REQUESTS"] = strconv.Itoa(limit)
	site.Serve()
	till, clerk := addClient(t, site, "till", "--may", "purchases"), site.SignIn(access.Clerk)
	purchaseJSON := func(i int) apiAnswer {
		return till.send(till.request(http.MethodPost, purchases, "key-"+strconv.Itoa(i), `{"account": "`+webtest.Zhang+`", "amount": "1.00"}`))
	}
	posted := func() int {
		return webtest.Value[int](site, `select count(*) from transactions where kind = 'purchase'`)
	}

	// While the accounts are locked, no purchase that was let in can end.
	lock, err := site.DB.Pool.Begin(t.Context())
	require.NoError(t, err)
	defer func() { _ = lock.Rollback(t.Context()) }()
	_, err = lock.Exec(t.Context(), `select from accounts for update`)
	require.NoError(t, err)

	answers := make(chan apiAnswer, burst)
	for i := range burst {
		go func() { answers <- purchaseJSON(i) }()
	}
	for range burst - limit {
		require.Equal(t, "1", till.expect(<-answers, http.StatusServiceUnavailable, "busy").Header.Get("Retry-After"))
	}
	require.Equal(t, http.StatusOK, clerk.Get("/accounts/"+webtest.Zhang).Status, "the pages have a limit of their own")

	require.NoError(t, lock.Rollback(t.Context()))
	for range limit {
		require.Equal(t, http.StatusCreated, (<-answers).Status)
	}
	require.Equal(t, limit, posted())
	for i := range burst {
		require.Contains(t, []int{http.StatusOK, http.StatusCreated}, purchaseJSON(i).Status)
	}
	require.Equal(t, burst, posted())
}

func TestStalledRequestsLeaveSignedOnesTheirPlaces(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Env["BURSAR_MAX_REQUESTS"] = "4"
	site.Serve()
	till := addClient(t, site, "till", "--may", "purchases")
	header := till.request(http.MethodPost, purchases, "stalled", purchaseJSON("1.00")).Header
	for range 520 {
		webtest.Stall(t, site.URL, purchases, header)
	}
	require.Equal(t, http.StatusCreated, till.post(purchases, "whole", purchaseJSON("1.00")).Status)
}

func TestADatabaseThatFailsIsNoInternalError(t *testing.T) {
	till := apiStart(t)
	till.exec(`
		create function gone() returns trigger language plpgsql as 'begin perform pg_terminate_backend(pg_backend_pid()); return null; end';
		create function no_room() returns trigger language plpgsql as 'begin raise disk_full; end';
		create trigger gone before insert on transactions execute function gone();
		create trigger no_room before insert on api_nonces execute function no_room()`)
	till.expect(till.post(purchases, "key", purchaseJSON("1.00")), http.StatusServiceUnavailable, "unavailable")
	till.exec(`drop function no_room cascade`)
	till.expect(till.post(purchases, "key", purchaseJSON("1.00")), http.StatusServiceUnavailable, "outcome_unknown")
	till.exec(`drop function gone cascade`)
	require.Equal(t, http.StatusCreated, till.post(purchases, "key", purchaseJSON("1.00")).Status)
}
