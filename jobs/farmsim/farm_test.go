package farmsim_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/money"
	"bursar/jobs/farmsim"
)

func setup(t *testing.T, options farmsim.Options) *farmsim.Farm {
	options.APIKey = "key"
	sim := farmsim.New(options)
	t.Cleanup(sim.Close)
	sim.Open(farmsim.Account{Number: "1000000001", Bank: "SCB", Device: "D1", Balance: 3000 * money.Yuan})
	return sim
}

func call(sim *farmsim.Farm, method, path, body string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer key")
	sim.ServeHTTP(answer, request)
	return answer
}

func transfer(sim *farmsim.Farm, device, key, amount string) *httptest.ResponseRecorder {
	return call(sim, http.MethodPost, "/v1/tasks", fmt.Sprintf(`{"device_code":%q,"type":"transfer","idempotency_key":%q,
		"payload":{"to_bank":"KTB","to_account":"62","account_number":"100-000000-1","amount":%q}}`, device, key, amount))
}

func ended(t *testing.T, sim *farmsim.Farm, key string) (body string) {
	require.Eventually(t, func() bool {
		body = call(sim, http.MethodGet, "/v1/tasks?idempotency_key="+key, "").Body.String()
		return strings.Contains(body, `"state":"succeeded"`) || strings.Contains(body, `"state":"failed"`)
	}, time.Minute, time.Millisecond)
	return body
}

func TestOrderOfChecks(t *testing.T) {
	sim := setup(t, farmsim.Options{})
	require.Equal(t, http.StatusAccepted, transfer(sim, "D1", "used", "+1,000").Code)
	ended(t, sim, "used")
	sim.SetLocked("D1", true)
	for _, c := range []struct {
		device, key, amount string
		status              int
		says                string
	}{
		{"D2", "bad key", "0", 404, "device"},
		{"D1", "bad key", "0", 422, "idempotency_key"},
		{"D1", "", "1", 422, "idempotency_key"},
		{"D1", "used", "0", 422, "amount invalid"},
		{"D1", "used", "1000.000", 200, `"replayed":true`},
		{"D1", "used", "1000.01", 409, `"conflict_fields":["payload"]`},
		{"D1", "new", "1", 423, "pin_locked"},
	} {
		answer := transfer(sim, c.device, c.key, c.amount)
		assert.Equal(t, c.status, answer.Code, c)
		assert.Contains(t, answer.Body.String(), c.says)
	}
	assert.Len(t, sim.Payments(), 1)
}

func TestARefusedAmountUsesUpNoKey(t *testing.T) {
	sim := setup(t, farmsim.Options{})
	for _, amount := range []string{"", "0", "-5", "(5)", "NaN", "Inf", "abc", "1e3", "1000000.01"} {
		assert.Equal(t, http.StatusUnprocessableEntity, transfer(sim, "D1", "k", amount).Code, amount)
	}
	assert.Equal(t, http.StatusAccepted, transfer(sim, "D1", "k", "1000000.00").Code)
}

func TestPullsKnowWhatTheyHaveSeen(t *testing.T) {
	sim := setup(t, farmsim.Options{})
	for range 60 {
		require.Equal(t, http.StatusNoContent, call(sim, http.MethodPost, "/control/movements", `{"account":"1000000001","amount":"1.00"}`).Code)
	}
	pull := func(key string) string {
		call(sim, http.MethodPost, "/v1/transaction-pull/recovery", `{"device_code":"D1","account_number":"1000000001","limit":99,"idempotency_key":"`+key+`"}`)
		return ended(t, sim, key)
	}
	require.Equal(t, http.StatusNoContent, call(sim, http.MethodPost, "/control/faults", `{"faults":["list_partial"]}`).Code)
	assert.Contains(t, pull("partial"), `"tx_store_incomplete":true`)
	assert.Contains(t, pull("first"), `"new_count":50`)
	again := pull("again")
	assert.Contains(t, again, `"new_count":0`)
	assert.Contains(t, again, `"fetched_count":50`)
	assert.Equal(t, http.StatusUnprocessableEntity, call(sim, http.MethodPost, "/control/faults", `{"faults":["gremlin"]}`).Code)
}

func TestTheStatementShowsPaymentsAndReturns(t *testing.T) {
	sim := setup(t, farmsim.Options{})
	transfer(sim, "D1", "k", "1200")
	ended(t, sim, "k")
	_, err := sim.Return("k", 2*money.Yuan)
	require.NoError(t, err)
	statement := call(sim, http.MethodGet, "/control/statements/1000000001", "").Body.String()
	assert.Contains(t, statement, `,62,"1,200.00",,"1,800.00",`)
	assert.Contains(t, statement, `,62,,"1,198.00","2,998.00",退汇 `+sim.Payments()[0].Serial)
	assert.Contains(t, call(sim, http.MethodGet, "/", "").Body.String(), "2,998.00")
}
