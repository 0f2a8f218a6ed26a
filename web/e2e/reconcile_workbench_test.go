package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/web/webtest"
)

// crowd is a made-up prison whose prisoners all have different names.
type crowd struct{ *webtest.Site }

func crowdNumber(i int) string { return fmt.Sprint(4401000000 + 37*i) }
func crowdWing(i int) string   { return string([]rune("一二三四五六七八")[i%8]) + "监区" }

func crowdName(i int) string {
	surnames, given := []rune("赵钱孙周吴郑冯陈褚卫蒋沈韩杨朱秦尤许何吕"), []rune("甲乙丙丁戊己庚辛壬癸子丑寅卯辰巳午未申酉")
	return string([]rune{surnames[i%20], given[i/20%20], given[i/400%20]})
}

// newCrowd serves a prison of so many, with a statement of the lines, each "amount,memo" from a payer of its own.
func newCrowd(t testing.TB, prisoners int, lines []string) crowd {
	t.Helper()
	var file, statement strings.Builder
	file.WriteString(`currency: CNY
time_zone: Asia/Shanghai
institutions: [{code: T01, name: 示例监狱}]
channels: [{code: portal, kind: file}]
bank_accounts: [{number: "9000000001", bank: CCB, kind: pooled, channel: portal, opening_date: 2020-01-31, opening_balance: "0.00"}]
accounts:
`)
	for i := range prisoners {
		fmt.Fprintf(&file, "  - {number: %q, name: %s, wing: %s, bank_account: %q}\n", crowdNumber(i), crowdName(i), crowdWing(i), webtest.BankAccount)
	}
	statement.WriteString("交易日期,流水号,对方户名,对方账号,交易金额,摘要\n")
	for i, line := range lines {
		fmt.Fprintf(&statement, "2025-12-01,A%d,示例家属%d,62000000%08d,%s\n", i, i, i, line)
	}
	site := webtest.NewFrom(t, file.String())
	site.MustRun("statement", "import", site.File("statement.csv", statement.String()), "--bank-account", webtest.BankAccount)
	site.Serve()
	return crowd{site}
}

func (c crowd) pending() int {
	return webtest.Value[int](c.Site, `select count(*) from reviews where state = 'pending'`)
}

func (c crowd) balance(prisoner int) int {
	return webtest.Value[int](c.Site, `select personal from accounts where number = $1`, crowdNumber(prisoner))
}

func TestSuspenseIsWorkedByKeysAndSureCreditsTogether(t *testing.T) {
	t.Parallel()
	const (
		sure = 55    // more than a page
		find = "f\b" // the driver types a key even where the page has taken it
	)
	lines := []string{"1.00," + crowdName(60), "2.00,生活费", "3.00,给弟弟", "4.00," + crowdName(61), "-5.00,账户管理费"}
	for i := range sure {
		lines = append(lines, "100.00,"+crowdWing(i)+crowdName(i))
	}
	site := newCrowd(t, 80, lines)
	clerk, colleague := site.Browser(access.Clerk), site.SignIn(access.Clerk)

	assert.NotContains(t, colleague.Get("/").Expect("Credits in suspense").Text(), "Unidentified credit")
	assert.Equal(t, 1, strings.Count(colleague.Get("/discrepancies").Expect("59 credits wait in suspense.").Text(), "in suspense"))

	dearest := colleague.Get("/suspense?sort=-amount")
	assert.Regexp(t, `100\.00.* 4\.00 .* 3\.00 .* 2\.00 .* 1\.00 `, dearest.Follow("Next page").Expect("9 rows").Text())
	colleague.Get("/suspense?least=2&most=3").Expect("Credits in suspense 2 ", "Money in suspense 5.00")

	// The best candidate takes one key, and so does a prisoner who was searched for.
	clerk.Go("/suspense").Expect("skip the row").Accessible().Press("j\r").Expect("Sent for review: " + crowdNumber(60)).
		Press("s" + find + "qiandingj")
	site.Await("the one prisoner who fits", func() bool {
		return webtest.Evaluate[bool](clerk, `!!document.querySelector("[data-choice][aria-current]")`)
	})
	clerk.Screenshot("workbench-search").Press("\r").Press("\r").Expect("Nothing on the line points to " + crowdNumber(61))

	// A wrong row and a stale one are marked where they stand.
	clerk.Press("k" + find + "404404\r").Expect("There is no account 404404.").Press("\x1bj")
	colleague.Get("/suspense?line=4").Submit("Send for review", nil)
	clerk.Press("\r").Expect("already awaits review").Accessible().Screenshot("workbench-answers")
	require.Equal(t, 3, site.pending())

	// All sure credits take two actions, or three with their payers. One of them is sent meanwhile.
	clerk.Click("Take all sure ones").Expect("55 new payers").Accessible().Screenshot("workbench-sure")
	colleague.Get("/suspense?line=6").Submit("Send for review", webtest.Fields{"account_6": crowdNumber(70)})
	webtest.Evaluate[bool](clerk, `document.querySelector("[name=register]").checked = true`)
	clerk.Click("Send for review").Expect("Sent for review: 54 credits.", "dealt with meanwhile", crowdName(0)).Accessible()

	supervisor := site.Browser(access.Supervisor).Go("/").Click("Sure credits that you can approve together").
		Expect("The memo has this prisoner’s wing", "Also registers the payer").Accessible().Screenshot("workbench-approve")
	webtest.Evaluate[bool](supervisor, `document.querySelector("[data-tick]").checked = false`)
	supervisor.Click("Approve the ticked credits").Expect("Approved: 53 credits.")
	assert.Equal(t, []int{0, 0, 10000, 10000}, []int{site.balance(0), site.balance(1), site.balance(2), site.balance(sure - 1)})
	assert.Equal(t, 53, webtest.Value[int](site.Site, `select count(*) from registered_payers`))
	require.Equal(t, 5, site.pending())

	clerk.Go("/discrepancies").Accessible().Press("j\r").Expect("Give a reason first.").Screenshot("workbench-queue").
		Fill("Reason", "The bank’s charge").Fill("House account", "Fees and interest").Press("\x1b\r").Expect("See the remedy")
	require.Equal(t, 6, site.pending())
	site.MustRun("verify")
}

func TestASureCreditThatIsAnothersTurnHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	site := newCrowd(t, 2, []string{"100.00," + crowdWing(0) + crowdName(0), "100.00," + crowdWing(1) + crowdName(1), "-5.00,账户管理费"})
	site.SignIn(access.Clerk).Get("/suspense/sure").Submit("Send for review", nil)
	supervisor := site.SignIn(access.Supervisor)
	opened := supervisor.Get("/suspense/sure/approve")
	first := webtest.Value[string](site.Site, `select replace(id::text, '-', '') from reviews where kind = 'suspense' order by no limit 1`)
	supervisor.Get("/reviews/"+first+"/attach").Submit("Attach a document", webtest.Fields{"document": site.File("note.txt", "示例")})
	opened.Submit("Approve the ticked credits", nil).Expect("Approved: 1 credit.", "You helped to prepare this request")
	assert.Equal(t, []int{0, 10000}, []int{site.balance(0), site.balance(1)})
}

// BenchmarkWorkbenches times the first page of each, and Today, with 5,000 prisoners and 10,000 open items of each kind.
func BenchmarkWorkbenches(b *testing.B) {
	const prisoners, items = 5000, 10_000
	var lines []string
	for i := range items {
		who := i % prisoners
		memo := []string{crowdWing(who) + crowdName(who), crowdName(who), crowdNumber(who)[1:], "生活费"}[i%4]
		lines = append(lines, "100.00,"+memo, "-7.00,扣款")
	}
	site := newCrowd(b, prisoners, lines)
	site.Run("reconcile")
	require.GreaterOrEqual(b, webtest.Value[int](site.Site, `select count(*) from discrepancies where closed_at is null`), 2*items)
	site.Await("the server's own first reconciliation to end", func() bool {
		return webtest.Value[bool](site.Site, `select not exists (select from river_job where state = 'running')`)
	})
	_, err := site.DB.Pool.Exec(b.Context(), `vacuum analyze`) // as autovacuum would at a site
	require.NoError(b, err)
	clerk := site.SignIn(access.Clerk)
	timePage(b, "suspense", clerk, "/suspense", "Take all sure ones")
	timePage(b, "discrepancies", clerk, "/discrepancies", "credits wait in suspense")
	timePage(b, "today", clerk, "/", "Credits in suspense")
}

// timePage fetches a page, which must show the text, a hundred times a round.
func timePage(b *testing.B, name string, reader *webtest.Client, path, text string) {
	b.Run(name, func(b *testing.B) {
		var took []time.Duration
		for b.Loop() {
			for range 100 {
				start := time.Now()
				shown := reader.Get(path)
				took = append(took, shown.Received.Sub(start))
				require.Equal(b, http.StatusOK, shown.Status)
				require.Contains(b, shown.Body, text)
			}
		}
		slices.Sort(took)
		b.ReportMetric(took[len(took)/2].Seconds()*1000, "p50-ms")
		b.ReportMetric(took[len(took)*95/100].Seconds()*1000, "p95-ms")
	})
}
