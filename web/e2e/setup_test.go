package e2e_test

import (
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/money"
	"bursar/domain/site"
	"bursar/jobs/exchangesim"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

const setupEmptySite = `
institutions: [{ code: T01, name: 示例监狱 }]
bank_accounts: []
accounts: []
`

// setupRig is a site whose server allows one more Farm and one exchange, both simulators.
type setupRig struct {
	*webtest.Site
	admin, supervisor    *webtest.Client
	farm                 *farmsim.Farm
	farmURL, exchangeURL string
}

func setupStart(t *testing.T, siteFile string) setupRig {
	t.Helper()
	t.Parallel()
	r := setupRig{Site: webtest.NewFrom(t, siteFile)}
	r.farm = farmsim.New(farmsim.Options{APIKey: r.Env["FARM_API_KEY"]})
	farm, exchange := httptest.NewServer(r.farm), httptest.NewServer(exchangesim.New(exchangesim.Options{}).Handler())
	t.Cleanup(func() {
		r.farm.Close()
		farm.Close()
		exchange.Close()
	})
	r.farmURL, r.exchangeURL = farm.URL, exchange.URL
	r.Env[site.LinkAllowVariable] = farm.URL + "," + exchange.URL
	r.Serve()
	r.admin, r.supervisor = r.SignIn(access.Admin), r.SignIn(access.Supervisor)
	return r
}

func (r setupRig) try(path string, typed webtest.Fields) *webtest.Page {
	return r.admin.Get(path).Submit("Continue", typed)
}

// ask returns the path of the review.
func (r setupRig) ask(path string, typed webtest.Fields) string {
	return r.try(path, typed).Submit("Send for review", nil).Expect("Sent for review").URL.Path
}

func (r setupRig) approve(review string) *webtest.Page {
	return r.supervisor.Get(review).Submit("Approve", nil)
}

func (r setupRig) do(path string, typed webtest.Fields) {
	r.approve(r.ask(path, typed)).Expect("Approved")
}

func (r setupRig) enterPayout(account string) string {
	r.SignIn(access.Clerk).Get("/payouts/new").
		Submit("Continue", webtest.Fields{"account": account, "amount": "50", "to_name": "示例家属", "to_bank": "KTB", "to_account": "6200000000000001"}).
		Submit("Enter the payout", nil)
	return webtest.Value[string](r.Site, `select '/reviews/' || id from reviews where state = 'pending' and amount = 5000`)
}

func (r setupRig) awaitPayout(state string) {
	r.Await("a payout that is "+state, func() bool {
		return webtest.Value[bool](r.Site, `select exists (select from transactions join payouts using (id) where state = $1)`, state)
	})
}

func TestAnEmptySiteIsBuiltInTheBrowserAndPays(t *testing.T) {
	r := setupStart(t, setupEmptySite)
	r.farm.Open(farmsim.Account{Number: "9000000002", Bank: "SCB", Device: "D-1", Balance: 300 * money.Yuan})
	admin := r.Browser(access.Admin).Expect("First steps").Accessible().Screenshot("setup-first-steps")
	admin.Go("/setup").Expect("no payout can be made").Accessible().Screenshot("setup-empty").Click("Add a Farm channel").
		Fill("Short code", "east").Fill("Farm’s address", r.farmURL+"/").Accessible().Screenshot("setup-farm").
		Click("Continue").Click("Send for review").Expect("Confirm it with the provider")
	assert.False(t, admin.Offers("Approve"))
	assert.Zero(t, webtest.Value[int](r.Site, `select count(*) from channels`))
	r.approve(admin.Path())
	r.do("/setup/channels/east/edit", webtest.Fields{"poll_every": "50ms", "reason": "x"})

	dedicated := webtest.Fields{
		"bank_account": "9000000002", "bank": "SCB", "channel": "east", "balance": "300", "number": "0017", "name": "张三", "personal": "200",
	}
	r.try("/openings/dedicated", dedicated).Expect("needs its device")
	dedicated["device"] = "D-1"
	r.try("/openings/dedicated", dedicated).Expect("add up to 200.00")
	dedicated["labour"] = "100"
	opening := r.ask("/openings/dedicated", dedicated)
	r.AddUser("second-admin", access.Admin)
	assert.NotContains(t, r.SignInAs("second-admin", webtest.Password).Get(opening).Body, "/approve", "money is a supervisor's to approve")
	r.approve(opening)
	r.try("/openings/dedicated", dedicated).Expect("9000000002 already exists")

	r.approve(r.enterPayout("0017"))
	r.awaitPayout("success")
	assert.EqualValues(t, 250*money.Yuan, webtest.Value[int64](r.Site, `select book from accounts where number = '0017'`))

	r.do("/setup/new-channel/file", webtest.Fields{"code": "portal"})
	r.try("/setup/new-channel/file", webtest.Fields{"code": "Portal"}).Expect("already exists")
	r.do("/setup/new-bank-account", webtest.Fields{"bank_account": "9000000001", "bank": "示例银行", "channel": "portal"})
	r.do("/setup/new-holder", webtest.Fields{"code": "H01", "name": "示例制衣厂", "bank_account": "9000000001"})
	r.do("/setup/exchange/edit", webtest.Fields{"base_url": r.exchangeURL, "member": "T01", "reason": "x"})
	r.Await("the exchange to answer", func() bool {
		return webtest.Value[bool](r.Site, `select polled_at is not null and failure = '' from bill_exchanges`)
	})
	admin.Go("/setup").Expect("示例制衣厂", r.exchangeURL, "Dedicated", "D-1").Accessible().Screenshot("setup-full")
	admin.Go("/setup/channels/portal/edit").Accessible().Screenshot("setup-layout")
	assert.NotContains(t, admin.Go("/").Text(), "First steps")

	r.do("/setup/exchange/edit", webtest.Fields{"base_url": "", "reason": "x"})
	assert.Zero(t, webtest.Value[int](r.Site, `select count(*) from bill_exchanges`))
	r.MustRun("verify")
}

func TestALinkGoesOnlyWhereTheServerAllows(t *testing.T) {
	r := setupStart(t, webtest.SiteFile)
	elsewhere := r.URL // this site's own server, which is not on the list
	for path, typed := range map[string]webtest.Fields{
		"/setup/new-channel/farm":   {"code": "east"},
		"/setup/channels/farm/edit": {"reason": "x"},
		"/setup/exchange/edit":      {"reason": "x", "member": "T01"},
	} {
		typed["base_url"] = elsewhere
		r.try(path, typed).Expect("allow-list, " + site.LinkAllowVariable)
		typed["base_url"], typed["api_key_env"] = r.farmURL, "DATABASE_URL"
		r.try(path, typed).Expect("must begin with FARM_")
	}
	assert.Zero(t, webtest.Value[int](r.Site, `select count(*) from reviews`))
}

func TestNothingIsReroutedUnderAPayout(t *testing.T) {
	r := setupStart(t, webtest.SiteFile)
	const route = "/setup/bank-accounts/" + webtest.BankAccount + "/channel"
	device, address := r.ask(route, webtest.Fields{"device": "D-2", "reason": "x"}), r.ask("/setup/channels/farm/edit", webtest.Fields{"base_url": r.farmURL, "reason": "x"})

	entered := r.enterPayout(webtest.Zhang)
	r.approve(device).Expect("1 unfinished payout")
	r.Farm.Script(farmsim.UnknownUnpaid)
	r.approve(entered)
	r.awaitPayout("timeout")
	r.approve(address).Expect("Farm still has 1 payout")
	assert.Empty(t, r.farm.Calls())
}

func TestABankAccountMovesToAFileChannelWithItsOwnColumns(t *testing.T) {
	r := setupStart(t, webtest.SiteFile)
	r.do("/setup/new-channel/file", webtest.Fields{"code": "portal"})
	r.try("/setup/channels/portal/edit", webtest.Fields{"columns": "金额 = amount", "reason": "x"}).Expect("needs the columns")
	r.do("/setup/channels/portal/edit", webtest.Fields{"format": "csv", "columns": "金额（元） = amount\r\n账号 = to_account", "reason": "x"})
	r.do("/setup/bank-accounts/"+webtest.BankAccount+"/channel", webtest.Fields{"channel": "portal", "device": "", "reason": "x"})
	r.approve(r.enterPayout(webtest.Zhang))
	assert.Equal(t, "portal", webtest.Value[string](r.Site, `select channel from payouts`))
	r.supervisor.Get("/setup/channels/portal").Expect("金额（元） = amount; 账号 = to_account")
	r.supervisor.Get("/bank-accounts/" + webtest.BankAccount).Expect("Now pays through: portal")
	r.MustRun("verify")
}

func TestInitAgainKeepsWhatStaffChanged(t *testing.T) {
	r := setupStart(t, setupEmptySite)
	file := setupEmptySite + "channels: [{ code: farm, base_url: '" + r.farmURL + "', timeout: 10m }]\n" +
		"exchanges: [{ member: T01, base_url: '" + r.exchangeURL + "', poll_every: 1h }]\n"
	load := func(file string) webtest.Result { return r.Run("init", r.File("site.yaml", file)) }
	inForce := func() (timeout, poll, query time.Duration, attempts int) {
		r.Write(access.Admin, func(tx *db.Tx) error {
			channel, err := payoutdb.Channel(t.Context(), tx, "farm")
			require.NoError(t, err)
			link, err := billdb.GetLink(t.Context(), tx)
			timeout, poll, query, attempts = channel.Timeout, link.PollEvery, link.QueryAfter, channel.MaxAttempts
			return err
		})
		return timeout, poll, query, attempts
	}
	require.Zero(t, load(file).Status)
	r.do("/setup/channels/farm/edit", webtest.Fields{"max_attempts": "7", "timeout": "15m", "reason": "x"})
	r.do("/setup/exchange/edit", webtest.Fields{"query_after": "3h", "reason": "x"})
	assert.Contains(t, load(file).Out, "Nothing was changed")

	file = strings.NewReplacer("timeout: 10m", "timeout: 20m", "poll_every: 1h", "poll_every: 2h").Replace(file)
	assert.Contains(t, load(file).Out, "Channel farm has new settings")
	timeout, poll, query, attempts := inForce()
	assert.Equal(t, []time.Duration{20 * time.Minute, 2 * time.Hour, 3 * time.Hour}, []time.Duration{timeout, poll, query})
	assert.Equal(t, 7, attempts)

	r.do("/setup/channels/farm/edit", webtest.Fields{"timeout": "5m", "reason": "x"})
	assert.Contains(t, load(file).Out, "Nothing was changed")

	_, err := r.DB.Pool.Exec(t.Context(), `update bill_exchanges set member = 'T02'`)
	require.NoError(t, err)
	r.admin.Get("/setup").Expect("Broken seal")
	require.Zero(t, load(file).Status)
	assert.Equal(t, "T01", webtest.Value[string](r.Site, `select member from bill_exchanges`), "a broken seal takes the file's settings")

	r.do("/setup/new-channel/file", webtest.Fields{"code": "portal"})
	assert.Contains(t, load(strings.Replace(file, "code: farm", "code: portal", 1)).Err, "its kind cannot change")
}
