package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/prisoner"
	"bursar/web/webtest"
)

func TestTheCertificateSaysHowFarCourtOrdersAreMet(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	site.Write(access.Clerk, func(tx *db.Tx) error {
		account, err := ledgerdb.Prisoner(t.Context(), tx, webtest.Zhang)
		require.NoError(t, err)
		_, err = prisonerdb.OpenOrder(t.Context(), tx, tx.CallerID("fine"), prisonerdb.OrderRequest{Account: account.ID, FromBalance: true, OrderTerms: prisoner.OrderTerms{
			Kind: prisoner.Fine, Total: 5000 * money.Yuan, Creditor: payout.Payee{Bank: "SCB", Account: "9200000001", Name: "示例法院"},
			HoldTerms: ledger.HoldTerms{Reference: "示例执字第7号", Authority: "示例法院", Priority: 1, SharePercent: 100, Floor: 200 * money.Yuan},
		}})
		return err
	})
	auditor := site.SignIn(access.Auditor)
	auditor.Get("/papers/certificate?account="+webtest.Zhang).Expect("Court orders as they stand today", "示例执字第7号", "5,000.00", "800.00", "4,200.00")
	require.NotContains(t, auditor.Get("/papers/certificate?account="+webtest.Li).Text(), "as they stand today")
}
