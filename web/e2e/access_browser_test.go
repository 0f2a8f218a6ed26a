package e2e_test

import (
	"strings"
	"testing"

	"bursar/domain/access"
	"bursar/web/webtest"
)

func TestThePagesInABrowser(t *testing.T) {
	site, admin, supervisor := accessStart(t)
	approve(supervisor, changeSettings(admin, "/settings/payouts", webtest.Fields{"review_over": "5000"}))
	browser := site.Browser(access.Admin)
	browser.Go("/pauses").Click("Switch on").Fill("Reason", "bank maintenance").Press("\t\r").Expect("Channel farm is paused", "switched on: bank maintenance")
	for _, path := range []string{"/staff/roles", "/settings/spending", "/me/authenticator", "/pauses"} {
		browser.Go(path).Accessible().Screenshot(strings.ReplaceAll(path[1:], "/", "-"))
	}
	browser.Go("/language?to=zh&next=/settings").Expect("原为 0.00，改为 5,000.00").Screenshot("settings-zh")
	site.Browser(access.Auditor).Go("/language?to=zh&next=/audit").Expect("审计日志").Screenshot("audit-zh")
}
