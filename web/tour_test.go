package web_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/web/demo"
	"bursar/web/webtest"
)

func TestTheTourLeadsToATimeoutADiscrepancyAndASplit(t *testing.T) {
	t.Parallel()
	site := webtest.Blank(t)
	site.Background(nil, "demo")
	site.Connect()
	clerk := site.OpenBrowser().SignIn("clerk", demo.Password).Accessible().Screenshot("tour-0")
	clerk.Click("Take the tour").Expect("Tour, 1 of 3", "Outcome unknown: do not pay again").Screenshot("tour-1")
	fee := clerk.Click("Next: a discrepancy").Expect("Tour, 2 of 3", "Unexplained debit", "120.00").Screenshot("tour-2").Path()
	clerk.Click("Next: a split bill").Expect("Tour, 3 of 3", "120,000.00", "60,000.00").Screenshot("tour-3")
	require.Equal(t, "/", clerk.Click("End the tour").Path())

	assert.Contains(t, awaiting(site.SignInAs("clerk", demo.Password)), "Discrepancies that you own")
	assert.Contains(t, awaiting(site.SignInAs("clerk", demo.Password)), "Payouts stopped as possible duplicates")
	assert.Equal(t, "Nothing awaits you.", awaiting(site.SignInAs("auditor", demo.Password)), "an auditor can do none of the work")

	clerk.Go(fee).Click("Book the debit").Fill("House account", "Fees and interest").Fill("Reason", "a yearly fee").Click("Continue").Click("Send for review")
	review := webtest.Value[string](site, `select '/reviews/' || id from reviews where state = 'pending' and amount = 12000`)
	site.SignInAs("supervisor", demo.Password).Get(review).Submit("Approve", nil)
	require.True(t, webtest.Value[bool](site, `select closed_at is not null from discrepancies where id::text = $1`, strings.TrimPrefix(fee, "/discrepancies/")))

	clerk.Go("/").Click("中文").Click("开始导览").Expect("导览 1/3").Click("下一步：差异").Click("下一步：拆票").Expect("导览 3/3").Screenshot("tour-zh")

	admin := site.SignInAs("admin", demo.Password)
	require.NotContains(t, admin.Get("/").Expect("sample prison").Text(), "Take the tour", "an administrator may not read its stops")
	admin.Get("/rules").Expect("禁止借款")
	site.Await("a webhook to be delivered", func() bool {
		return webtest.Value[bool](site, `select exists (select from webhook_deliveries where state = 'delivered')`)
	})
}

func TestARealSiteHasNoTour(t *testing.T) {
	t.Parallel()
	require.NotContains(t, webtest.Start(t).SignIn(access.Clerk).Get("/").Expect("Today").Text(), "tour")
}
