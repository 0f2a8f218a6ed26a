package e2e_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

func TestAnUndoneReturnStopsThePayoutEnteredInItsPlace(t *testing.T) {
	r := payoutStart(t)
	first := r.await(r.payFrom(webtest.Zhang, 200*money.Yuan), ledger.Success)
	_, err := r.Farm.Return(first.Current().Key, 0)
	require.NoError(t, err)
	r.importStatement()
	r.await(first.ID, ledger.Reversed)
	again, err := r.order("again", webtest.Zhang, payoutdb.Request{Amount: first.Amount, AlwaysReview: true})
	require.NoError(t, err)

	line := webtest.Value[string](r.Site, `select '/statement-lines/' || id from statement_lines where amount = $1`, first.Amount)
	clerk := r.Browser(access.Clerk)
	clerk.Go(line).Click("Undo the booking").Fill("Reason", "It was a deposit").Click("Continue").Click("Send for review").Expect("Awaiting review")
	r.SignIn(access.Supervisor).Get(line).Follow("See the request").Submit("Approve", nil).Expect("Approved")
	require.NoError(t, r.approve(access.Supervisor, r.reviewOf(again)))
	r.Await("the second payout to be stopped", func() bool { return r.get(again).Suspect })

	clerk.Go("/transactions/" + first.ID.String()).Expect("Paid after all").Screenshot("paid-after-all")
	clerk.Go("/transactions/"+again.String()).Expect("the bank seems to have paid it after all", "Ask to send it all the same").Screenshot("paid-after-all-stop")
	clerk.Go("/language?to=zh").Go("/transactions/" + again.String()).Expect("银行可能实际已付出").Screenshot("paid-after-all-stop-zh")
	clerk.Go(line).Click("勾对该明细").Expect(first.ID.Short()).Screenshot("paid-after-all-match-zh")
	require.Len(t, r.Farm.Payments(), 1)
	require.Equal(t, opening-2*first.Amount, r.balances(webtest.Zhang).Book)
	r.MustRun("verify")
}

func TestMatchingALateDebitAgainKeepsItsPayoutPaid(t *testing.T) {
	r := payoutStart(t)
	first := r.await(r.pay(slices.Repeat(faults(farmsim.ReviewMismatch), 3)...), ledger.Failed)
	line := credited(t, r.Site, farmsim.Movement{Amount: -first.Amount, PartyName: r.payee.Name, PartyAccount: r.payee.Account})
	for _, step := range []struct {
		link   string
		bearer webtest.Fields
	}{{"Match the line", webtest.Fields{"account": webtest.Zhang}}, {"Match again", webtest.Fields{"house": "shortfall"}}} {
		step.bearer["reason"] = "银行已付"
		r.SignIn(access.Clerk).Get(line).Follow(step.link).Submit("Continue", step.bearer).Submit("Send for review", nil)
		r.SignIn(access.Supervisor).Get(line).Follow("See the request").Submit("Approve", nil).Expect("Approved")
		require.True(t, r.get(first.ID).PaidAfterAll, step.link)
	}
	require.Equal(t, opening, r.balances(webtest.Zhang).Book)
	r.MustRun("verify")
}
