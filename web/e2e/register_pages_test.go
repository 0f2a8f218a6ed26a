package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/web/webtest"
)

func TestARosterIsPreviewedThenImported(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	clerk := site.SignIn(access.Clerk)
	upload := func(rows string) *webtest.Page {
		return clerk.Get("/rosters/new").Submit("Preview the roster", webtest.Fields{"file": site.File("roster.csv", "编号,姓名,监区,等级\n"+rows)})
	}
	refused := upload(webtest.Zhang+",李四,,\n3301000009,曾示例,,特等\n").Expect("2 rows must be corrected", "belongs to 张三", "not a grade")
	require.NotContains(t, refused.Text(), "Import this roster")

	upload(webtest.Zhang+",张三,三监区,宽管\n3301000009,曾示例,一监区,考察\n").Expect("until now 一监区", "New admission").
		Follow("Import this roster").Submit("Update the register", nil).Expect("1 admitted, 1 changed")
	found := clerk.Get("/accounts?q=zsl").Expect("曾示例")
	require.NotContains(t, found.Text(), "张三")
	require.NotContains(t, clerk.Get("/accounts?q=nobody").Text(), "曾示例")

	again := site.File("again.csv", "Number,Name,Wing\n3301000009,曾示例,二监区\n")
	require.Contains(t, site.MustRun("roster", "import", again, "--dry-run"), "1 changed")
	require.Contains(t, site.MustRun("roster", "import", again), "1 changed")
	require.Contains(t, site.MustRun("roster", "import", again), "0 changed")
}

func TestEveryChangeToTheRegisterIsInTheHistory(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	clerk := site.SignIn(access.Clerk)
	entry := clerk.Get("/accounts/" + webtest.Wang + "/register")
	for _, change := range []struct {
		name   string
		fields webtest.Fields
	}{
		{"Correct the name", webtest.Fields{"name": "张三", "reason": "户籍更正"}},
		{"Move to another wing", webtest.Fields{"wing": "四监区"}},
		{"Change the grade", webtest.Fields{"grade": "strict", "reason": "违纪"}},
		{"Block the account", webtest.Fields{"reason": "调查"}},
		{"Unblock the account", webtest.Fields{"reason": "调查结束"}},
	} {
		entry = entry.Follow(change.name).Submit(change.name, change.fields).Expect("The register is updated.")
	}
	entry.Follow("Account history").Expect("Renamed from 王五 to 张三", "二监区 to 四监区", "Strict grade from", "blocked: 调查", "unblocked: 调查结束")

	const warning = "3301000001 张三 一监区 has the same name"
	entry.Expect(warning)
	for path, fields := range map[string]webtest.Fields{
		"/cash/new":      {"payer": "赵六"},
		"/purchases/new": {},
		"/payouts/new":   {"to_name": "赵六", "to_bank": "SCB", "to_account": "9100000001"},
	} {
		fields["account"], fields["amount"] = webtest.Wang, "5"
		clerk.Get(path).Submit("Continue", fields).Expect(warning)
	}
}

func TestAHoldAboutToLapseIsListedAndExtended(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	clerk := site.SignIn(access.Clerk)
	today := webtest.Value[calendar.Day](site, `select current_date`)
	clerk.Get("/accounts/"+webtest.Zhang+"/freeze").
		Submit("Continue", webtest.Fields{"amount": "77", "reason": "court", "reference": "示例执字第1号", "expires_on": (today + 5).String()}).
		Submit("Freeze money", nil)

	form := clerk.Get("/").Follow("Holds that lapse within 14 days").Expect("张三", "77.00").Follow("Extend the hold")
	form.Submit("Extend the hold", webtest.Fields{"expires_on": (today + 4).String(), "reference": "续1号"}).Expect("Choose a day after").
		Submit("Extend the hold", webtest.Fields{"expires_on": (today + 90).String()}).Expect("now lasts through " + (today + 90).String())
	require.NotContains(t, clerk.Get("/").Text(), "Holds that lapse")
	site.MustRun("verify")
}
