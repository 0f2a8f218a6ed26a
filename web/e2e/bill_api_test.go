package e2e_test

import (
	"crypto/ed25519"
	"errors"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/web/apiclient"
	"bursar/web/webtest"
)

type piece struct {
	ID, Number, Amount, Available string
	Start                         int64 `json:"range_start"`
	End                           int64 `json:"range_end"`
}

type pieces struct {
	Items []piece
	Next  *string
}

type billLine struct {
	Bill   string `json:"bill"`
	Amount string `json:"amount"`
}

type order struct {
	Kind         string            `json:"kind"`
	Holder       string            `json:"holder"`
	Counterparty map[string]string `json:"counterparty"`
	Lines        []billLine        `json:"lines"`
}

type business struct{ ID, State string }

func TestAProgramListsBillsAndLocksThem(t *testing.T) {
	t.Parallel()
	_, key, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	site := stocked(webtest.NewFrom(t, webtest.SiteFile+"\napi_clients:\n  - { id: erp, may: [bills], public_key: '"+apiclient.PublicKey(key)+"' }\n"))
	site.Serve()
	client := apiclient.Client{URL: site.URL, ID: "erp", Key: key}
	list := func(path string) pieces {
		page, err := apiclient.Get[pieces](t.Context(), client, path)
		require.NoError(t, err)
		return page
	}
	endorse := func(key string, lines ...billLine) (business, error) {
		party := map[string]string{"name": "示例面料有限公司", "bank": "示例银行", "account": "8800000001"}
		return apiclient.Post[business](t.Context(), client, "/api/v1/bill-businesses", key, order{"endorse", "H01", party, lines})
	}

	held := list("/api/v1/bills?holder=H01").Items
	require.Len(t, held, 3)
	assert.Equal(t, piece{held[1].ID, whole, "80.00", "80.00", 0, 0}, held[1])
	made, err := endorse("first", billLine{held[2].ID, "121.00"})
	require.NoError(t, err)
	assert.Equal(t, "awaiting_review", made.State)
	again, err := endorse("first", billLine{held[2].ID, "121.00"})
	require.NoError(t, err)
	assert.Equal(t, made, again)

	for _, c := range []struct {
		key    string
		line   billLine
		status int
		code   string
	}{
		{"first", billLine{held[2].ID, "122.00"}, http.StatusConflict, "idempotency_conflict"},
		{"second", billLine{held[2].ID, "879.01"}, http.StatusUnprocessableEntity, "insufficient_bill"},
		{"second", billLine{held[1].ID, "1.00"}, http.StatusUnprocessableEntity, "bill_not_splittable"},
		{"second", billLine{held[2].ID, "1.001"}, http.StatusUnprocessableEntity, "invalid_amount"},
	} {
		_, err := endorse(c.key, c.line)
		problem, ok := errors.AsType[*apiclient.Problem](err)
		require.True(t, ok, c.code)
		assert.Equal(t, c.status, problem.Status)
		assert.Equal(t, c.code, problem.Code)
	}
	assert.Equal(t, piece{held[2].ID, large, "1000.00", "879.00", 101, 100100}, list("/api/v1/bills?holder=H01").Items[2])

	site.SignIn(access.Supervisor).Get("/reviews/"+made.ID).Submit("Approve", nil)
	now, err := apiclient.Get[business](t.Context(), client, "/api/v1/bill-businesses/"+made.ID)
	require.NoError(t, err)
	assert.Equal(t, "underway", now.State)

	many := header
	for serial := range 100 {
		many += billRow(number(10+serial), "1-100", "1.00", 40)
	}
	site.MustRun("bills", "import", site.File("many.csv", many), "--holder", "H01")
	page := list("/api/v1/bills?holder=H01")
	require.Len(t, page.Items, 100)
	rest := list(*page.Next)
	assert.Len(t, rest.Items, 3)
	assert.Nil(t, rest.Next)
}
