package web_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/domain/money"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

func TestADepositIsPaidOutAndReconciledInTheBrowser(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	clerk, supervisor := site.Browser(access.Clerk), site.Browser(access.Supervisor)
	importStatement := func() {
		var statement strings.Builder
		require.NoError(t, site.Farm.WriteStatement(&statement, webtest.BankAccount))
		clerk.Go("/statements/import").Upload("Statement file", site.File("statement.csv", statement.String())).
			Click("Preview the file").Expect("Import these lines").Accessible().Screenshot("loop-preview").
			Click("Import these lines").Expect("Imported: ")
	}

	_, err := site.Farm.Book(farmsim.Movement{
		Account: webtest.BankAccount, Amount: 200 * money.Yuan, PartyName: "赵六", Memo: webtest.Zhang + " 生活费",
	})
	require.NoError(t, err)
	importStatement()

	clerk.Go("/accounts/"+webtest.Zhang).Expect("张三", "1,200.00").Click("New payout").
		Fill("Amount", "850.25").Fill("Payee’s name", "赵六").Fill("Payee’s bank", "SCB").Fill("Payee’s account", "9100000001").
		Click("Continue").Expect("850.25").Screenshot("loop-payout-summary").Click("Enter the payout")
	payout := clerk.Path()

	supervisor.Click("Reviews").Click("850.25").Expect("850.25", "赵六").Screenshot("loop-review")
	review := supervisor.Path()
	require.False(t, clerk.Go(review).Expect("850.25").Offers("Approve"))
	require.Empty(t, site.Farm.Calls())

	supervisor.Click("Approve")
	clerk.Go(payout).ReloadUntil("Succeeded").Screenshot("loop-paid")
	require.Len(t, site.Farm.Payments(), 1)
	require.Equal(t, money.MustParse("-850.25"), site.Farm.Payments()[0].Amount)

	// The payout is in transit until the bank's statement shows it.
	books := money.MustParse("9349.75")
	require.Equal(t, reconciled{
		Number: webtest.BankAccount, GeneralLedger: books, BankBalance: 10_200 * money.Yuan, NetInTransit: money.MustParse("-850.25"),
	}, reconcileOnly(t, site, 0))
	importStatement()
	require.Equal(t, reconciled{Number: webtest.BankAccount, GeneralLedger: books, BankBalance: books}, reconcileOnly(t, site, 0))
	clerk.Go("/reconciliation").Click("Reconcile now").Expect("There is nothing to explain.", "Reconciles", "9,349.75", "0.00")
	site.MustRun("verify")
}
