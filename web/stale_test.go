package web_test

import (
	"net/http"
	"path"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/web/webtest"
)

func TestSettingsAreNotUndoneOrChangedUnseen(t *testing.T) {
	t.Parallel()
	type fields = webtest.Fields
	site := webtest.Start(t)
	admin, supervisor := site.SignIn(access.Admin), site.SignIn(access.Supervisor)
	approve := func(asked *webtest.Page) {
		supervisor.Get(asked.Expect("Sent for review").URL.Path).Submit("Approve", nil).Expect("Approved")
	}
	trail := func(action string) string {
		return webtest.Value[string](site, `select string_agg(message::text, ' ') from audit_records where action = '`+action+`'`)
	}

	stale := admin.Get("/alerts/thresholds/edit")
	approve(admin.Get("/alerts/thresholds/edit").Submit("Send for review", fields{"transit_hours": "48"}))
	stale.Submit("Send for review", fields{"sample": "9"}).Expect("changed meanwhile")
	require.Regexp(t, "24.*48", trail("thresholds.changed"))

	approve(admin.Get("/rules/edit").Submit("Continue", fields{"name": "old", "businesses": "purchase", "condition": "1 < 2", "message": "示例"}).Submit("Send for review", nil))
	stale = admin.Get("/rules/edit?rule=old").Submit("Continue", fields{"message": "另一条"})
	approve(admin.Get("/rules/edit?rule=old").Submit("Continue", fields{"name": "new"}).Submit("Send for review", nil))
	stale.Submit("Send for review", nil).Expect("changed meanwhile")
	require.Equal(t, "new", webtest.Value[string](site, `
		select string_agg(r->>'name', ',') from (select value from settings order by version desc limit 1) s, json_array_elements(s.value::json->'rules') r`))
	require.Contains(t, trail("settings.value_changed"), "removed")

	stale = admin.Get("/rules/remove?rule=new")
	approve(admin.Get("/rules/edit?rule=new").Submit("Continue", fields{"condition": "2 < 3"}).Submit("Send for review", nil))
	stale.Submit("Send for review", nil).Expect("changed meanwhile")
	approve(admin.Get("/rules/remove?rule=new").Submit("Send for review", nil))

	const route = "/setup/bank-accounts/" + webtest.BankAccount + "/channel"
	stale = admin.Get(route)
	approve(admin.Get(route).Submit("Continue", fields{"device": "D-2", "reason": "示例"}).Submit("Send for review", nil))
	stale.Submit("Continue", fields{"reason": "示例"}).Expect("changed meanwhile")

	const login = "/staff/logins/second"
	site.AddUser("second", access.Clerk)
	name, role, reset := admin.Get(login+"/name"), admin.Get(login+"/role"), admin.Get(login+"/reset")
	admin.Get(login+"/name").Submit("Change the real name", fields{"name": "示例甲"})
	name.Submit("Change the real name", fields{"name": "示例乙"}).Expect("changed meanwhile")
	approve(admin.Get(login+"/role").Submit("Send for review", fields{"role": "auditor", "reason": "示例"}))
	role.Submit("Send for review", fields{"role": "supervisor", "reason": "示例"}).Expect("changed meanwhile")
	admin.Get(login+"/disable").Submit("Disable the login", fields{"reason": "示例"})
	reset.Submit("Send for review", fields{"reason": "示例"}).Expect("changed meanwhile")
}

func TestAnAdministratorOpensOnlyTheirOwnOpeningFile(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	admin := site.SignIn(access.Admin)
	upload := func(by *webtest.Client) string {
		return by.Get("/openings/new").Submit("Check the file", webtest.Fields{
			"bank_account": "9000000099", "bank": "示例银行", "day": "2025-01-01", "balance": "5.00", "count": "1", "total": "5.00",
			"file": site.File("期初.csv", "编号,姓名,余额\n9902,李四,5.00\n"),
		}).Expect("李四").URL.Path
	}
	admin.Get(upload(admin)).Expect("李四")
	clerks := upload(site.SignIn(access.Clerk))
	for _, address := range []string{clerks, "/lists/opening/" + path.Base(clerks)} {
		require.Equal(t, http.StatusNotFound, admin.Get(address).Status, address)
	}
}
