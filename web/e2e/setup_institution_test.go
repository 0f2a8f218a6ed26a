package e2e_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/web/webtest"
)

func TestASecondInstitutionIsAddedInTheBrowser(t *testing.T) {
	r := setupStart(t, webtest.SiteFile)
	const form = "/setup/new-institution"
	typed := func(field, value string) webtest.Fields {
		all := webtest.Fields{"code": "T02", "name": "示例第二监狱", "admin": "Admin-2", "supervisor": "supervisor-2"}
		all[field] = value
		return all
	}
	assert.Equal(t, http.StatusForbidden, r.admin.Get(form).Status)
	assert.NotContains(t, r.admin.Get("/setup").Text(), "Add an institution")
	bureau := setupRig{Site: r.Site, admin: r.SignIn(access.Bureau)}
	bureau.try(form, typed("code", "T02")).Expect("A second login of the bureau must approve")
	r.AddUser("deputy", access.Bureau)
	bureau.supervisor = r.SignInAs("deputy", webtest.Password)
	bureau.try(form, typed("code", "t01")).Expect("Institution T01 already exists")
	bureau.try(form, typed("supervisor", "admin-2")).Expect("two people")
	bureau.try(form, typed("supervisor", r.Login(access.Supervisor))).Expect("is taken")

	review, rival := bureau.ask(form, typed("code", "T02")), bureau.ask(form, typed("code", "T03"))
	assert.Equal(t, 1, webtest.Value[int](r.Site, `select count(*) from institutions`))
	assert.Equal(t, http.StatusNotFound, r.admin.Get(review).Status)
	assert.NotContains(t, r.supervisor.Get(review).Body, ">Approve</button>")
	bureau.approve(review).Expect("Approved").Follow("See the request").Expect("half of the first password")
	bureau.approve(rival).Expect("示例第二监狱 already exists")
	r.admin.Get("/setup").Expect("示例第二监狱")
	r.supervisor.Get("/audit").Expect("Institution T02 added")

	half := func(holder *webtest.Client, login string) string {
		found := regexp.MustCompile(login + `: The \w+ half of the first password is (\w{8})`).FindStringSubmatch(holder.Get(review).Text())
		require.NotNil(t, found, login)
		return found[1]
	}
	assert.NotEqual(t, half(bureau.admin, "admin-2"), half(bureau.admin, "supervisor-2"))
	assert.NotContains(t, bureau.admin.Get(review).Body, half(bureau.supervisor, "admin-2"))
	signIn := func(login string) *webtest.Client {
		first := half(bureau.admin, login) + half(bureau.supervisor, login)
		r.SignInAs(login, first).Get("/").
			Submit("Change the password", webtest.Fields{"current_password": first, "password": webtest.Password, "password_again": webtest.Password})
		return r.SignInAs(login, webtest.Password)
	}
	there := setupRig{Site: r.Site, admin: signIn("admin-2"), supervisor: signIn("supervisor-2")}
	there.admin.Get("/").Expect("示例第二监狱", "First steps")
	there.supervisor.Get("/audit").Expect("Login admin-2 added", "deputy")
	assert.Equal(t, http.StatusNotFound, there.supervisor.Get("/accounts/"+webtest.Zhang).Status)
	there.try("/setup/new-bank-account", webtest.Fields{"bank_account": "0900-0000-001", "bank": "SCB"}).Expect("0900-0000-001 already exists")
	operated := webtest.Fields{"bank_account": "9000000002", "bank": "SCB", "channel": "farm", "device": "device-1"}
	there.try("/setup/new-bank-account", operated).Expect("operates another institution’s bank account")
	operated["device"] = "DEVICE-2"
	there.do("/setup/new-bank-account", operated)
	operated["bank_account"] = "9000000003"
	there.do("/setup/new-bank-account", operated)
	assert.NotContains(t, r.admin.Get("/setup").Text(), "9000000002")

	// The bureau sees both, and no account. Its commands need no institution.
	shown := r.Browser(access.Bureau).Expect("All institutions", "示例监狱", "示例第二监狱", "never reconciled").Accessible().Screenshot("bureau")
	assert.NotContains(t, shown.Text(), "张三")
	shown.Go("/language?to=zh").Screenshot("bureau-zh")
	bureau.admin.Get("/bureau?export=csv").Expect("T01,示例监狱,", "T02,示例第二监狱,0.00")
	assert.Equal(t, http.StatusForbidden, bureau.admin.Get("/accounts/"+webtest.Zhang).Status)
	assert.NotContains(t, r.admin.Get("/staff/logins/deputy").Expect("Only the server’s operator").Text(), "Reset the login")
	assert.Equal(t, http.StatusForbidden, r.admin.Get("/staff/logins/deputy/reset").Status)
	assert.Zero(t, r.RunWithInput(webtest.Password, "user", "add", "third", "--role", "bureau").Status)
	assert.Zero(t, r.RunWithInput(webtest.Password, "user", "reset", "third").Status)
	r.MustRun("user", "disable", "deputy", "--reason", "has left")
	assert.Equal(t, "/login", bureau.supervisor.Get("/bureau").URL.Path)

	// A site file may list it later, and leaves its settings alone.
	file := "institutions: [{ code: T02, name: 示例第二监狱 }]\nbank_accounts: []\naccounts: []\nsettings: { review_over: 500 }\n"
	assert.Contains(t, r.Run("init", r.File("site.yaml", strings.Replace(file, "第二", "第三", 1))).Err, "added in the browser as 示例第二监狱")
	respelt := strings.Replace(file, "bank_accounts: []", "bank_accounts: [{ number: 900-000-0002, opening_date: 2020-01-31 }]", 1)
	assert.Contains(t, r.Run("init", r.File("site.yaml", respelt)).Err, "900-000-0002 already exists")
	assert.Contains(t, r.Run("init", r.File("site.yaml", file)).Out, "Nothing was changed")
	assert.Zero(t, webtest.Value[int](r.Site, `select count(*) from settings join institutions i on i.id = institution_id where i.code = 'T02'`))
	r.MustRun("verify")
}

func TestARequestForAnInstitutionThatNobodyCanReviewPointsToTheOperator(t *testing.T) {
	r := setupStart(t, webtest.SiteFile)
	bureau := setupRig{Site: r.Site, admin: r.SignIn(access.Bureau)}
	r.AddUser("deputy", access.Bureau)
	review := bureau.ask("/setup/new-institution", webtest.Fields{"code": "T02", "name": "示例第二监狱", "admin": "admin-2", "supervisor": "supervisor-2"})
	r.MustRun("user", "disable", "deputy", "--reason", "示例")
	for _, shown := range []*webtest.Page{r.admin.Get("/"), bureau.admin.Get(review)} {
		assert.NotContains(t, shown.Expect("Nobody can review", "withdraw the request", "bursar init").Text(), "under Staff")
	}
}
