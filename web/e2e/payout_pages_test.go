package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/prisonerdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/jobs/farmsim"
	"bursar/web/server"
	"bursar/web/webtest"
)

func (r payoutRig) reviewOf(id ref.ID) (request ref.ID) {
	r.Write(access.Auditor, func(tx *db.Tx) error {
		reviews, err := reviewdb.Of(r.t.Context(), tx, payoutdb.About(id))
		request = reviews[0].ID
		return err
	})
	return request
}

func TestAClerkEntersFollowsAndCancelsPayouts(t *testing.T) {
	r := payoutStart(t, "backoff: 10ms", "max_compensations: 2")
	clerk := r.Browser(access.Clerk)
	r.Farm.Script(farmsim.DropAnswer, farmsim.UnknownPaid)
	clerk.Go("/accounts/"+webtest.Zhang).Click("New payout").
		Fill("Amount", "300").Fill("Payee’s name", "张母").Fill("Payee’s bank", "ktb").Fill("Payee’s account", "6200 0000 0000 0009").
		Click("Save this payee").Accessible().Screenshot("payout-new").Click("Continue").
		Expect("6200000000000009", "without a review").Click("Enter the payout").
		ReloadUntil("stopped trying by itself").Expect("Outcome unknown: do not pay again", "Sent attempt 1 to Farm", "No usable answer").
		Screenshot("payout-timeline")
	assert.False(t, clerk.Offers("Cancel the payout"))

	r.SignIn(access.Clerk).Get("/payouts/new").Submit("Continue", webtest.Fields{
		"account": webtest.Zhang, "amount": "299", "to_name": "张母", "to_bank": "KTB", "to_account": "6200000000000009",
	}).Expect("Check before you confirm", "do not pay again")

	r.Farm.SetLocked(device, true)
	clerk.Go("/accounts/"+webtest.Zhang).Click("Saved payees").Click("Pay this payee").Expect("do not pay again").
		Fill("Amount", "300").Click("Continue").
		Expect("already has a payout of 300.00 to the same payee").Screenshot("payout-repeat").Click("Enter the payout").
		Expect("its outcome was unknown when this one was entered")
	again := clerk.Path()
	r.SignIn(access.Clerk).Get(again).Follow("Ask to send it all the same").
		Submit("Continue", webtest.Fields{"reason": "另一笔"}).Submit("Send for review", nil)
	r.SignIn(access.Supervisor).Get(again).Follow("See the request").Submit("Approve", nil).Expect("Approved")
	clerk.Go(again).ReloadUntil("The payout waits")
	clerk.Go("/payouts").Expect("600.00", "Waiting for the channel").Screenshot("payouts")
	clerk.Go("/channels").Expect("Device DEVICE-1 is paused").Screenshot("channels")
	assert.NotContains(t, clerk.Text(), "callback address")
	clerk.Go("/payouts/stuck").Expect("Needs a person", "asks for reconciliation", "First import statements").Screenshot("payouts-stuck")
	assert.False(t, clerk.Offers("Ask to rule it failed"))
	clerk.Go("/language?to=zh").Go("/payouts/stuck").Expect("受阻原因").Screenshot("payouts-stuck-zh").Go("/language?to=en")

	clerk.Go("/payouts/stuck").Click("Cancel the payout").Fill("Reason", "entered twice").Click("Continue").Click("Cancel the payout").
		Expect("its money is back")
	clerk.Go("/").Expect("Payouts that Bursar could not settle")
	clerk.Go("/payouts/stuck").Click("Ask the bank again").Expect("Asked the bank again")
	assert.Len(t, r.Farm.Payments(), 1)
}

func TestTheFormRefusesBadPayouts(t *testing.T) {
	r := payoutStart(t)
	form := r.SignIn(access.Clerk)
	for want, change := range map[string]webtest.Fields{
		"more than two decimals":      {"amount": "1.005"},
		"at most 1,000,000.00":        {"amount": "1000000.01"},
		"has 1,000.00 available":      {"amount": "1000.01"},
		"4 to 34 digits":              {"to_account": "6.2E+15"},
		"bank account that would pay": {"to_bank": "SCB", "to_account": webtest.BankAccount},
	} {
		fields := webtest.Fields{"account": webtest.Zhang, "amount": "1", "to_name": "张母", "to_bank": "KTB", "to_account": payoutPayee.Account}
		for name, value := range change {
			fields[name] = value
		}
		form.Get("/payouts/new").Submit("Continue", fields).Expect(want)
	}
	assert.Zero(t, webtest.Value[int](r.Site, `select count(*) from payouts`))
	assert.Equal(t, http.StatusForbidden, r.SignIn(access.Auditor).Get("/payouts/new").Status)
}

func TestRiversPagesAreForAdmins(t *testing.T) {
	r := payoutStart(t)
	r.settle(r.pay())
	assert.Equal(t, http.StatusForbidden, r.SignIn(access.Supervisor).Get("/jobs/api/jobs").Status)
	r.Visitor().Get("/jobs/api/jobs").Expect("Password")
	admin := r.SignIn(access.Admin)
	admin.Get("/jobs").Expect("River")
	r.Await("the job to be listed", func() bool {
		return strings.Contains(admin.Get("/jobs/api/jobs?state=completed&kinds=follow_task").Text(), "follow_task")
	})
	admin.Get("/channels").Expect(payout.CallbackSecret(r.DB.Keys, "farm"))
}

func TestOnlyAnApprovedPayoutIsSent(t *testing.T) {
	r := payoutStart(t)
	const large = 5000*money.Yuan + 1
	rejected := r.payFrom(webtest.Wang, large)
	r.await(r.payFrom(webtest.Li, amount), ledger.Success) // the jobs have had their chance
	assert.Equal(t, large, r.balances(webtest.Wang).InTransit)
	r.Write(access.Supervisor, func(tx *db.Tx) error {
		_, err := server.Desk.Reject(t.Context(), tx, r.reviewOf(rejected), "wrong payee")
		return err
	})
	require.Error(t, r.approve(access.Supervisor, r.reviewOf(rejected)), "from a tab left open")

	cancelled := r.payFrom(webtest.Wang, large)
	require.NoError(t, r.cancel(cancelled))
	require.Error(t, r.approve(access.Supervisor, r.reviewOf(cancelled)))
	assert.Zero(t, r.balances(webtest.Wang).InTransit)

	approved := r.payFrom(webtest.Wang, large)
	require.NoError(t, r.approve(access.Supervisor, r.reviewOf(approved)))
	r.await(approved, ledger.Success)
	assert.Len(t, r.Farm.Payments(), 2)
}

func TestAShortPayoutIsRefusedOrWaitsForFunds(t *testing.T) {
	r := payoutStart(t)
	short := payoutdb.Request{Amount: opening + 50*money.Yuan}
	_, err := r.order("key", webtest.Zhang, short)
	require.Equal(t, "insufficient_funds", fault.Code(err))

	short.Source.Wait = true
	id, err := r.order("key", webtest.Zhang, short)
	require.NoError(t, err, "a refusal uses up no key")
	assert.Equal(t, opening, r.balances(webtest.Zhang).Frozen)
	r.Write(access.Clerk, func(tx *db.Tx) error {
		account, err := ledgerdb.Prisoner(t.Context(), tx, webtest.Zhang)
		if err == nil {
			_, err = ledgerdb.PostOne(t.Context(), tx, ledger.Credit{ID: tx.CallerID("top-up"), Kind: ledger.KindDeposit, Account: account.ID, Amount: 80 * money.Yuan})
		}
		return err
	})
	r.await(id, ledger.Success)
	assert.Equal(t, 30*money.Yuan, r.balances(webtest.Zhang).Book)

	again, err := r.order("key", webtest.Zhang, short)
	require.NoError(t, err)
	assert.Equal(t, id, again)
	assert.Len(t, r.Farm.Payments(), 1)
}

func TestTakingsLeaveFromAHouseAccount(t *testing.T) {
	r := payoutStart(t)
	r.Write(access.Clerk, func(tx *db.Tx) error {
		_, err := prisonerdb.MakePurchase(t.Context(), tx, prisonerdb.Purchase{Key: "soap", Account: webtest.Wang, Amount: amount})
		return err
	})
	canteen := webtest.Value[string](r.Site, `select number from accounts where kind = 'canteen'`)
	r.await(r.payFrom(canteen, amount), ledger.Success)
	assert.Equal(t, ledger.Balances{}, r.balances(canteen))
}
