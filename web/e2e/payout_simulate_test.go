package e2e_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/ledger"
	"bursar/web/webtest"
)

func TestTheSimulatorByItselfServesASiteThatMovesToIt(t *testing.T) {
	r := payoutLoad(t, payoutSiteFile())
	assert.Equal(t, 2, r.Run("simulate", "farm", "--faults", "101").Status)
	var simulator struct {
		URL string `json:"url"`
	}
	r.Background(&simulator, "simulate", "farm", "--listen", "127.0.0.1:0", "--delay", "0s")
	moved := r.File("site.yaml", payoutSiteFile("base_url: "+simulator.URL))
	assert.Contains(t, r.MustRun("init", moved), "Channel farm has new settings")
	assert.Contains(t, r.MustRun("init", moved), "Nothing was changed")

	chosen, err := http.PostForm(simulator.URL, url.Values{"do": {"script"}, "choice": {"Farm rejects the request"}})
	require.NoError(t, err)
	require.NoError(t, chosen.Body.Close())
	r.Serve()
	r.await(r.payFrom(webtest.Zhang, amount), ledger.Failed)
	r.await(r.payFrom(webtest.Zhang, amount), ledger.Success)
	assert.Empty(t, r.Farm.Calls())
}
