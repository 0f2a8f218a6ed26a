package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db/monitordb"
	"bursar/domain/access"
	"bursar/domain/monitor"
	"bursar/web/demo"
	"bursar/web/webtest"
)

func TestTheTourLeadsThroughOneBelievablePrison(t *testing.T) {
	t.Parallel()
	site := webtest.Blank(t)
	site.Background(nil, "demo")
	site.Connect()
	clerk := site.OpenBrowser().SignIn("clerk", demo.Password).Accessible().Screenshot("tour-0")
	clerk.Click("Take the tour").Expect("Tour, 1 of 6", "Outcome unknown: do not pay again").Screenshot("tour-1")
	fee := clerk.Click("Next: a discrepancy").Expect("Tour, 2 of 6", "Unexplained debit", "120.00").Screenshot("tour-2").Path()
	clerk.Click("Next: suspense").Expect("Tour, 3 of 6", "Say whose each credit is", "88.00").Screenshot("tour-3")
	clerk.Click("Next: a review").Expect("Tour, 4 of 6", "You made this request").Screenshot("tour-4")
	clerk.Click("Next: a split bill").Expect("Tour, 5 of 6", "120,000.00", "60,000.00").Screenshot("tour-5")
	clerk.Click("Next: the job dashboard").Expect("Tour, 6 of 6", "What Bursar does in the background").Screenshot("tour-6")
	require.Equal(t, "/", clerk.Click("End the tour").Path())

	assert.Contains(t, awaiting(site.SignInAs("clerk", demo.Password)), "Discrepancies that you own")
	assert.Contains(t, awaiting(site.SignInAs("clerk", demo.Password)), "Payouts stopped as possible duplicates")
	assert.Equal(t, "Nothing awaits you.", awaiting(site.SignInAs("auditor", demo.Password)), "an auditor can do none of the work")

	clerk.Go(fee).Click("Book the debit").Fill("House account", "Fees and interest").Fill("Reason", "a yearly fee").Click("Continue").Click("Send for review")
	review := webtest.Value[string](site, `select '/reviews/' || id from reviews where state = 'pending' and amount = 12000`)
	site.SignInAs("supervisor", demo.Password).Get(review).Submit("Approve", nil)
	require.True(t, webtest.Value[bool](site, `select closed_at is not null from discrepancies where id::text = $1`, strings.TrimPrefix(fee, "/discrepancies/")))

	clerk.Go("/").Click("中文")
	for i, next := range []string{"开始导览", "下一步：差异", "下一步：待认领款", "下一步：双人复核", "下一步：拆票", "下一步：任务看板"} {
		clerk.Click(next).Expect(fmt.Sprintf("导览 %d/6", i+1)).Screenshot(fmt.Sprint("tour-zh-", i+1))
	}
	clerk.Go("/dormant-accounts").Expect("解示例").Screenshot("tour-dormant")
	site.SignInAs("bureau", demo.Password).Get("/bureau").Expect("示例监狱", "示例女子监狱")
	checkBelievable(t, site)

	admin := site.SignInAs("admin", demo.Password)
	require.NotContains(t, admin.Get("/").Expect("sample prison").Text(), "Take the tour", "an administrator may not read its stops")
	admin.Get("/rules").Expect("禁止借款")
	site.Await("a webhook to be delivered", func() bool {
		return webtest.Value[bool](site, `select exists (select from webhook_deliveries where state = 'delivered')`)
	})
}

// checkBelievable holds the demo to Chinese banks and yuan, and to alerts that are part of its story.
func checkBelievable(t *testing.T, site *webtest.Site) {
	t.Helper()
	assert.Equal(t, []string{"CNY"}, webtest.Value[[]string](site, `select array(
		select currency from installation union select settings::jsonb->>'currency' from channels where kind = 'farm')`))
	assert.Subset(t, []string{"ABC", "CCB", "ICBC", "示例银行"}, webtest.Value[[]string](site, `select array(
		select bank from bank_accounts union select to_bank from payouts)`))

	for _, id := range webtest.Value[[]access.InstitutionID](site, `select array(select id from institutions)`) {
		require.NoError(t, monitordb.Watch(t.Context(), site.DB, access.System(id)))
	}
	story := []monitor.Kind{
		monitor.LongInTransit, monitor.ManyTimeouts, monitor.ManyReturns, monitor.FewCompensations, monitor.OldDiscrepancy, monitor.DeadLetter,
		monitor.OnePayer, monitor.ManyPayers, monitor.OnePayee,
	}
	assert.Subset(t, story, webtest.Value[[]monitor.Kind](site, `select array(select kind from alerts where cleared_at is null)`))
}

func TestARealSiteHasNoTour(t *testing.T) {
	t.Parallel()
	require.NotContains(t, webtest.Start(t).SignIn(access.Clerk).Get("/").Expect("Today").Text(), "tour")
}
