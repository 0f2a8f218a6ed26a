package e2e_test

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/web/webtest"
)

// startWings is startStepped with a monthly limit that any application passes.
func startWings(t *testing.T) (site *webtest.Site, clerk, officer, supervisor, head *webtest.Client) {
	t.Helper()
	t.Parallel()
	site = webtest.NewFrom(t, webtest.SiteFile+steppedSettings+"  monthly_limit: \"10.00\"\n")
	site.Serve()
	return site, site.SignIn(access.Clerk), site.SignIn(access.WingOfficer), site.SignIn(access.Supervisor), site.SignIn(access.Head)
}

func moveToWing(t *testing.T, site *webtest.Site, number, wing string) {
	t.Helper()
	site.Write(access.Clerk, func(tx *db.Tx) error {
		account, err := ledgerdb.Prisoner(t.Context(), tx, number)
		if err != nil {
			return err
		}
		return prisonerdb.MoveToWing(t.Context(), tx, account.ID, wing)
	})
}

func uploadWingList(site *webtest.Site, by *webtest.Client, kind, number, amount string) *webtest.Page {
	return by.Get("/batches/new?kind="+kind).Submit("Check the file", webtest.Fields{
		"title": "示例清单", "count": "1", "total": amount, "file": site.File("list.csv", "编号,金额\n"+number+","+amount+"\n"),
	})
}

func applyToSpend(by *webtest.Client, number, amount string) *webtest.Page {
	return by.Get("/applications/new/spend?account="+number).
		Submit("Continue", webtest.Fields{"amount": amount, "purpose": "示例眼镜"}).Submit("Send for review", nil)
}

func TestAWingsStepDoesNotNameANamesakeOfAnotherWing(t *testing.T) {
	t.Parallel()
	const namesake = webtest.Wang
	site := webtest.NewFrom(t, strings.Replace(webtest.SiteFile, "王五", "张三", 1)+steppedSettings)
	site.Serve()
	officer, supervisor := site.SignIn(access.WingOfficer), site.SignIn(access.Supervisor)
	site.SignIn(access.Clerk).Get("/payouts/new?account="+webtest.Zhang).
		Submit("Continue", webtest.Fields{"amount": "600", "to_name": "张母", "to_bank": "KBANK", "to_account": "1234567890"}).Submit("Enter the payout", nil)
	asked := newestReview(site)
	for _, path := range []string{asked, "/reviews", "/reviews?export=csv", "/accounts?q=zhang&sort=name", "/accounts/" + webtest.Zhang} {
		assert.NotContains(t, officer.Get(path).Body, namesake, path)
	}
	officer.Get(asked).Expect("Another prisoner has the same name.").Submit("Approve", nil).Expect("Signed")
	supervisor.Get(asked).Expect(namesake + " 张三 二监区")
	site.MustRun("verify")
}

func TestAnApplicationDoesNotTellTheWingWhyItWasReversed(t *testing.T) {
	site, clerk, officer, supervisor, _ := startWings(t)
	application := applyToSpend(officer, webtest.Zhang, "50").URL.Path
	supervisor.Get(newestReview(site)).Submit("Approve", nil)
	askToReverse := func() *webtest.Page {
		clerk.Get("/transactions/"+webtest.Value[string](site, `select id::text from applications`)+"/reverse").
			Submit("Continue", webtest.Fields{"reason": "应为王五"}).Submit("Send for review", nil)
		return supervisor.Get(newestReview(site)).Expect("应为王五")
	}
	askToReverse().Follow("Reject").Submit("Reject", webtest.Fields{"reason": "先问王五"})
	askToReverse().Submit("Approve", nil)
	clerk.Get(application).Expect("先问王五")
	clerk.Get("/accounts/" + webtest.Zhang).Expect("应为王五")
	for _, path := range []string{application, "/", "/applications", "/accounts/" + webtest.Zhang, "/reviews/history"} {
		assert.NotContains(t, officer.Get(path).Body, "王五", path)
	}
	officer.Get(application).Expect("entered for", "Approved")
}

func TestAWingOfficerChangesNothingOfAnotherWing(t *testing.T) {
	site, _, officer, _, _ := startWings(t)
	site.AddUser("second", access.WingOfficer, "二监区")
	second := site.SignInAs("second", webtest.Password)
	batch := uploadWingList(site, second, "charges", webtest.Wang, "5").URL.Path
	theirs := applyToSpend(second, webtest.Wang, "50").URL.Path
	asked := newestReview(site)
	moved := applyToSpend(officer, webtest.Li, "50").URL.Path
	moveToWing(t, site, webtest.Li, "二监区")

	for _, path := range []string{
		batch + "/check", batch + "/put-back", batch + "/leave-out", batch + "/confirm", batch + "/control", batch + "/discard", batch + "/submit",
		"/lists/batch/" + batch[len("/batches/"):], theirs + "/withdraw", moved + "/withdraw", asked + "/approve", asked + "/attach",
		"/applications/new/spend?account=" + webtest.Wang,
	} {
		answer := officer.Post(path, url.Values{"_key": {rand.Text()}, "_step": {"confirm"}, "reason": {"示例"}, "amount": {"1"}, "purpose": {"示例"}})
		assert.NotRegexp(t, "王五|李四", answer.Body, path)
		assert.Contains(t, []int{http.StatusNotFound, http.StatusUnprocessableEntity}, answer.Status, path)
	}
	assert.Equal(t, 2, webtest.Value[int](site, `select count(*) from reviews where state = 'pending'`))
	assert.Equal(t, 1, webtest.Value[int](site, `select version from batches`))

	moveToWing(t, site, webtest.Zhang, "三监区")
	for _, path := range []string{"/", "/accounts", "/canteen/limits?export=csv", "/papers/wings", "/papers/wing-statements", "/deposit-slips", "/applications", "/reviews"} {
		shown := officer.Get(path)
		assert.Equal(t, http.StatusOK, shown.Status, "%s of an empty wing", path)
		assert.NotRegexp(t, "张三|王五|李四", shown.Body, path)
	}
}

func TestAWingThatDiscardsItsListLeavesTheOfficesFundingExpected(t *testing.T) {
	site, clerk, officer, _, _ := startWings(t)
	batch := uploadWingList(site, officer, "wages", webtest.Zhang, "80").URL.Path
	clerk.Get(batch).Follow("Expect the funding").Submit("Expect the funding", webtest.Fields{"payer": "示例工厂"})
	officer.Get(batch).Follow("Discard the batch").Submit("Discard the batch", nil).Expect("The batch is discarded")
	assert.Equal(t, "expected", webtest.Value[string](site, `select state from receipts`))
}

func TestBatchesAndApplicationsAreFilteredByWingAmountAndSigners(t *testing.T) {
	site, clerk, officer, supervisor, head := startWings(t)
	batch := uploadWingList(site, officer, "charges", webtest.Zhang, "5").Follow("Send for review").Submit("Send for review", nil).URL.Path
	supervisor.Get(newestReview(site)).Submit("Approve", nil)
	site.Await("the batch is posted", func() bool { return webtest.Value[string](site, `select state from batches`) == "posted" })
	clerk.Get(batch+"/reverse").Submit("Continue", webtest.Fields{"reason": "示例"}).Submit("Send for review", nil)
	head.Get(newestReview(site)).Submit("Approve", nil)
	clerk.Get("/batches/new?kind=adjustments").Submit("Check the file", webtest.Fields{
		"title": "示例", "against": "fees", "count": "1", "total": "-70", "file": site.File("taken.csv", "编号,金额\n"+webtest.Wang+",-70\n"),
	})
	applyToSpend(officer, webtest.Zhang, "11")
	supervisor.Get(newestReview(site)).Submit("Approve", nil)
	applyToSpend(clerk, webtest.Wang, "22")
	supervisor.Get(newestReview(site)).Follow("Reject").Submit("Reject", webtest.Fields{"reason": "示例"})

	for path, want := range map[string]string{
		"/batches?approver=staff:supervisor":      "In this list 1 Total amount 5.00",
		"/batches?approver=staff:head":            "No batch matches",
		"/batches?wing=" + url.QueryEscape("一监区"): "In this list 1 Total amount 5.00",
		"/batches?least=70":                       "In this list 1 Total amount -70.00",
		"/batches?most=5":                         "In this list 1 Total amount 5.00",
		"/applications?least=11&most=22":          "Amount applied for 33.00",
		"/applications?least=11.01":               "Amount applied for 22.00",
		"/applications?maker=staff:clerk":         "Amount applied for 22.00",
		"/applications?approver=staff:supervisor": "Amount applied for 11.00",
	} {
		assert.Contains(t, clerk.Get(path).Text(), want, path)
	}
}
