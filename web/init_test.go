package web_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/dbtest"
	"bursar/domain/access"
	"bursar/domain/money"
	"bursar/domain/settings"
	"bursar/web/webtest"
)

// offlineSite has no channel, so nothing calls out.
const offlineSite = `
institutions:
  - { code: T01, name: 示例监狱 }
bank_accounts:
  - { number: "9000000001", institution: T01, opening_date: 2020-01-31, opening_balance: "1000.00" }
settings:
  review_over: "50.00"
accounts:
  - { number: "3301000001", name: 张三, bank_account: "9000000001", personal: "600.00", labour: "300.00", frozen: "100.00" }
`

// contents digests every table, to show that nothing changed.
func contents(site *webtest.Site) string {
	return webtest.Value[string](site, `
		select string_agg(tablename || ' ' || md5(query_to_xml(
			format('select t::text from %I t order by 1', tablename), false, false, '')::text), E'\n' order by tablename)
		from pg_tables where schemaname = 'public' and tablename not like 'river%'`)
}

func TestABadSiteFileStoresNothing(t *testing.T) {
	t.Parallel()
	site := webtest.Blank(t)
	refused(t, site.Run("init", site.File("site.yaml", strings.Replace(offlineSite, "600.00", "1.005", 1))),
		"line 9: accounts.personal: 1.005 has more than two decimals")
	require.NoDirExists(t, site.Env["BURSAR_DATA"])
}

func TestASecondInitChangesNothing(t *testing.T) {
	t.Parallel()
	site := webtest.NewFrom(t, offlineSite)
	require.Contains(t, webtest.Value[string](site, `select value from settings`), `"review_over":"50.00"`)
	require.Equal(t, []int64{60000, 30000, 10000, 100000},
		webtest.Value[[]int64](site, `select array[personal, labour, frozen, book] from accounts where name = '张三'`))
	site.Write(access.Admin, func(tx *db.Tx) error {
		return admindb.SaveSettings(t.Context(), tx, settings.Settings{ReviewOver: 70 * money.Yuan})
	})
	before := contents(site)

	require.Contains(t, site.MustRun("init", site.File("site.yaml", offlineSite)), "Nothing was changed")
	const bare = "institutions: [{ code: T01, name: 示例监狱 }]\nbank_accounts: []\naccounts: []\n"
	require.Contains(t, site.MustRun("init", site.File("site.yaml", bare)), "Nothing was changed", "what a file leaves out, it leaves alone")
	require.Equal(t, before, contents(site))
}

func TestInitAddsButNeverChanges(t *testing.T) {
	t.Parallel()
	site := webtest.NewFrom(t, offlineSite)
	before := contents(site)
	grown := strings.Replace(offlineSite, "institutions:", "institutions:\n  - { code: T02, name: 示例第二监狱 }", 1) +
		`  - { number: "3301000002", name: 李四, bank_account: "9000000001" }`

	refused(t, site.Run("init", site.File("site.yaml", strings.Replace(grown, "张三", "张叁", 1))),
		`line 10: accounts.name: 3301000001 was loaded with "张三"`)
	refused(t, site.Run("init", site.File("site.yaml", "currency: THB"+grown)), "keeps CNY")
	refused(t, site.Run("init", site.File("site.yaml", strings.Replace(offlineSite, "3301000001", "3301000009", 1))),
		"line 9: accounts: 3301000009 must open at zero")
	require.Equal(t, before, contents(site))

	require.JSONEq(t, `{"added": {"institutions": 1, "settings": 1, "accounts": 1}, "known": 4}`,
		site.MustRun("init", site.File("site.yaml", grown), "--json"))
	refused(t, site.RunWithInput(webtest.Password, "user", "add", "clerk", "--role", "clerk"), "must be one of T01, T02")
}

func TestInitsAtOnceLoadOnce(t *testing.T) {
	t.Parallel()
	site := webtest.Blank(t)
	site.Env["DATABASE_URL"] = dbtest.URL(t)
	file := site.File("site.yaml", offlineSite)
	var (
		running sync.WaitGroup
		results [3]webtest.Result
	)
	for i := range results {
		running.Go(func() { results[i] = site.Run("init", file) })
	}
	running.Wait()

	var output string
	for _, result := range results {
		require.Zero(t, result.Status, result.Err)
		output += result.Out
	}
	require.Equal(t, 1, strings.Count(output, "Added from"), output)
}

func TestAFileChangesAChannelOnlyIfItListsAllWhoUseIt(t *testing.T) {
	t.Parallel()
	const (
		second = ", { code: T02, name: 示例第二监狱 }"
		head   = "institutions: [{ code: T01, name: 示例监狱 }" + second + "]\nchannels: [{ code: portal, kind: file, timeout: 72h }]\naccounts: []\n"
	)
	site := webtest.NewFrom(t, head+`bank_accounts:
  - { number: "9000000001", institution: T01, channel: portal, opening_date: 2020-01-31, opening_balance: "0" }
  - { number: "9000000002", institution: T02, channel: portal, opening_date: 2020-01-31, opening_balance: "0" }
`)
	load := func(replace ...string) webtest.Result {
		return site.Run("init", site.File("site.yaml", strings.NewReplacer(replace...).Replace(head)+"bank_accounts: []"))
	}
	before := contents(site)
	refused(t, load(second, "", "72h", "48h"), "line 2: channels.code: this changes portal, which T02 also uses")
	require.Contains(t, load(second, "").Out, "Nothing was changed")
	require.Equal(t, before, contents(site))

	require.Zero(t, load("72h", "48h").Status)
	require.Equal(t, 2, webtest.Value[int](site, `select count(distinct i.id) from audit_records join institutions i on i.id = institution_id where action = 'channel.changed'`))
}
