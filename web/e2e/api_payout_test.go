package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/jobs/farmsim"
	"bursar/web/apiclient"
	"bursar/web/server"
	"bursar/web/webtest"
)

var home = apiclient.Order{Account: webtest.Zhang, Amount: "100.00", ToBank: "SCB", ToAccount: "6200000000000009", ToName: "示例家属"}

func (p program) pendingReview() string {
	return "/reviews/" + webtest.Value[string](p.site, `select id::text from reviews where state = 'pending'`)
}

func TestARevokedClientsPayoutCanOnlyBeRejected(t *testing.T) {
	till := apiStart(t)
	_, err := till.Payout(t.Context(), "home", home)
	require.NoError(t, err)
	supervisor := till.site.SignIn(access.Supervisor)
	opened := supervisor.Get(till.pendingReview())

	till.site.MustRun("client", "revoke", "till")
	opened.Submit("Approve", nil).Expect("Whoever asked for this has been disabled")
	require.False(t, webtest.Value[bool](till.site, `select approved from payouts`))
	id := webtest.Value[ref.ID](till.site, `select id from reviews`)
	till.site.Write(access.Supervisor, func(tx *db.Tx) error {
		_, err := server.Desk.Reject(t.Context(), tx, id, "示例理由")
		return err
	})
	require.Equal(t, "failed", webtest.Value[string](till.site, `select state from transactions where kind = 'payout'`))
}

func TestAClientsPayoutIsStoppedByItsDebit(t *testing.T) {
	till := apiStart(t)
	site := till.site
	_, err := site.Farm.Book(farmsim.Movement{Account: webtest.BankAccount, Amount: -100 * money.Yuan, PartyAccount: home.ToAccount, PartyName: home.ToName})
	require.NoError(t, err)
	var statement strings.Builder
	require.NoError(t, site.Farm.WriteStatement(&statement, webtest.BankAccount))
	site.MustRun("statement", "import", site.File("statement.csv", statement.String()), "--bank-account", webtest.BankAccount)

	stopped, err := till.Payout(t.Context(), "home", home)
	require.NoError(t, err)
	require.Equal(t, "pending", stopped.State)
	supervisor := site.SignIn(access.Supervisor)
	supervisor.Get(till.pendingReview()).Expect("The bank may have paid this already").Submit("Approve", nil)

	later := home
	later.Amount = "7.00"
	_, err = till.Payout(t.Context(), "later", later)
	require.NoError(t, err)
	supervisor.Get(till.pendingReview()).Submit("Approve", nil)
	site.Await("the later payout to be paid", func() bool { return len(site.Farm.Payments()) > 0 })
	require.True(t, webtest.Value[bool](site, `select approved and suspect and attempts = 0 from payouts where id = $1`, stopped.ID))
}
