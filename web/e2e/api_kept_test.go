package e2e_test

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/phrase"
	"bursar/web/webtest"
)

func TestTheTrailProvesThatTheClientAskedForAPayout(t *testing.T) {
	p := apiStart(t)
	body := `{"account": "` + webtest.Zhang + `", "amount": "10.00",` + "\n" + `"to_bank": "KTB", "to_account": "6200000000000009", "to_name": "张母"}`
	p.expect(p.post("/api/v1/payouts", "home-1", body), http.StatusCreated, "")
	p.expect(p.post("/api/v1/payouts", "home-1", body), http.StatusOK, "")

	kept := webtest.Value[[]phrase.Message](p.site, `select jsonb_agg(message::jsonb) from audit_records where action = 'api.signed'`)
	require.Len(t, kept, 1)
	part := func(i int) string { return kept[0].Args[i].Literal }
	require.Equal(t, "home-1", part(2))
	signature, err := base64.StdEncoding.DecodeString(part(5))
	require.NoError(t, err)
	signed := fmt.Appendf(nil, "%s\n%s\n%s\n%x", strings.Replace(part(1), " ", "\n", 1), part(3), part(4), sha256.Sum256([]byte(part(6))))
	require.True(t, ed25519.Verify(p.Key.Public().(ed25519.PublicKey), signed, signature))
}
