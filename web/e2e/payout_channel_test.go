package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

// stateCurrency loads the site file again, with the channel's currency.
func (r payoutRig) stateCurrency(code string) {
	address := webtest.Value[string](r.Site, `select settings::jsonb->>'base_url' from channels`)
	r.MustRun("init", r.File("site.yaml", strings.ReplaceAll(payoutSiteFile("currency: "+code), "FARM_URL", address)))
}

func (r payoutRig) awaitInLine(id ref.ID) {
	r.Await("the payout to wait", func() bool {
		return webtest.Value[bool](r.Site, `select exists (select from farm_tasks where payout_id = $1 and waiting_since is not null)`, id)
	})
}

func TestAChannelInAnotherCurrencySendsNothing(t *testing.T) {
	r := payoutStart(t, "currency: THB")
	id := r.pay()
	r.awaitInLine(id)
	r.SignIn(access.Clerk).Get("/payouts/stuck").Expect(id.Short(), "Farm pays in another currency")
	require.NoError(t, r.cancel(id))

	r.sql(`delete from farm_pauses`)
	id = r.pay()
	r.awaitInLine(id)
	assert.Empty(t, r.Farm.Calls(), "the sealed settings decide")

	r.stateCurrency("CNY")
	r.await(id, ledger.Success)
	assert.Len(t, r.Farm.Payments(), 1)
}

func TestTheFirstAnswerInAnotherCurrencyPausesTheChannel(t *testing.T) {
	r := payoutStart(t)
	assert.NotContains(t, webtest.Value[string](r.Site, `select settings from channels`), "currency", "as the first release sealed it")
	r.Farm.SetCurrency("THB")
	earlier := r.pay(farmsim.Stuck)
	r.Await("Farm to take it", func() bool { return r.get(earlier).Current().Standing == payout.Working })
	first := r.payFrom(webtest.Wang, amount)
	r.await(first, ledger.Success)
	assert.Equal(t, []string{doubtful}, r.doubts(first))
	second := r.payFrom(webtest.Wang, amount/2)
	r.awaitInLine(second)
	r.Farm.Release()
	r.await(earlier, ledger.Success) // what Farm has is still followed
	assert.Len(t, r.keys(), 2)
	r.SignIn(access.Admin).Get("/channels").Expect("change the channel’s currency")

	r.Farm.SetCurrency("CNY")
	r.stateCurrency("CNY")
	r.await(second, ledger.Success)
	assert.Equal(t, []string{"channel.paused", "channel.resumed"}, webtest.Value[[]string](r.Site,
		`select array_agg(action order by at) from audit_records where action in ('channel.paused', 'channel.resumed')`))
}

func TestAPayoutByFarmNeedsABankCode(t *testing.T) {
	const name = "示例银行 示例分行"
	r := payoutLoad(t, payoutSiteFile())
	stored := r.pay()
	r.Write(access.Clerk, func(tx *db.Tx) error { // as the first release would have stored it
		p, err := payoutdb.Lock(t.Context(), tx, stored)
		require.NoError(t, err)
		p.Payee.Bank = name
		_, err = tx.Exec(t.Context(), `update payouts set to_bank = $1, seal = $2`, name, tx.Keys.Seal(p.Sealed()))
		return err
	})
	r.Serve()
	require.True(t, r.settle(stored).Dead())
	assert.Equal(t, []string{doubtful}, r.doubts(stored))
	clerk := r.SignIn(access.Clerk)
	clerk.Get("/transactions/"+stored.String()).Expect("is not a bank’s code", "it can still be cancelled")
	require.NoError(t, r.cancel(stored))
	r.requireMoney(ledger.Failed)
	assert.Empty(t, r.doubts(stored))

	refused := clerk.Get("/payouts/new").
		Submit("Continue", webtest.Fields{"account": webtest.Zhang, "amount": "1", "to_name": "张母", "to_bank": name, "to_account": payoutPayee.Account})
	assert.Contains(t, refused.Text(), "Farm needs the code of the payee’s bank")
	assert.Empty(t, r.Farm.Calls())
}
