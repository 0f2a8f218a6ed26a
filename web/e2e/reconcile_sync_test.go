package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/money"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

const dedicatedSite = `
institutions: [{ code: P01, name: 示例监狱 }]
channels: [{ code: farm, base_url: FARM_URL, pull_every: 0.2s, poll_every: 0.05s, backoff: 0.05s }]
bank_accounts:
  - { number: "2000000001", bank: SCB, kind: dedicated, channel: farm, device_code: TH-0001, opening_date: 2025-11-30, opening_balance: "180.00" }
accounts:
  - { number: "4401000001", name: 张三, bank_account: "2000000001", personal: "100.00", labour: "80.00" }
`

func TestDedicatedAccountFollowsTheBankThroughFarm(t *testing.T) {
	t.Parallel()
	site := webtest.NewFrom(t, dedicatedSite)
	site.Serve()
	await := func(want string) {
		site.Await("a balance of "+want+" that reconciles", func() bool {
			return webtest.Value[bool](site, `select exists (select from reconciliations where id = (select max(id) from reconciliations)
				and figure_read_at is not null and bank_balance = general_ledger and open_discrepancies = 0 and general_ledger = $1)`, money.MustParse(want))
		})
	}
	await("180")

	require.NoError(t, site.Farm.Misread("2000000001", 60*money.Yuan))
	site.Await("the sync to be given back", func() bool {
		return webtest.Value[bool](site, `select exists (select from transactions where kind = 'sync' and amount = 12000 and refunded = amount)`)
	})
	await("180")

	_, err := site.Farm.Book(farmsim.Movement{Account: "2000000001", Amount: -110 * money.Yuan, Memo: "取款"})
	require.NoError(t, err)
	await("70")
	require.Equal(t, 70*money.Yuan, webtest.Value[money.Amount](site, `select labour from accounts where kind = 'prisoner'`))
	site.MustRun("verify")
}
