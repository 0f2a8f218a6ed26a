package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/access"
	"bursar/web/webtest"
)

func TestPurchaseByNumberNamesTheBuyerFirst(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	summary := site.SignIn(access.Clerk).Get("/").Follow("New purchase").
		Submit("Continue", webtest.Fields{"account": "404", "amount": "5"}).Expect("Prisoner number: There is no account 404.").
		Submit("Continue", webtest.Fields{"account": webtest.BankAccount + "-canteen"}).Expect("There is no account").
		Submit("Continue", webtest.Fields{"account": "３３０１ 000001"}).Expect("张三", "Available afterwards 995.00")
	assert.Equal(t, 1, strings.Count(summary.Text(), webtest.Zhang))
	summary.Submit("Record the purchase", nil).Follow("See the transaction").Expect("Paid into Canteen", "Entered by clerk")
	assert.Equal(t, "59500 40000 0", balancesOf(site, webtest.Zhang))
	assert.Equal(t, http.StatusForbidden, site.SignIn(access.Auditor).Get("/purchases/new").Status)
}

func TestTheLedgerHeadsMovementsAsMovements(t *testing.T) {
	t.Parallel()
	webtest.Start(t).SignIn(access.Clerk).Get("/accounts/" + webtest.Zhang).In("zh").Expect("个人款变动 劳动报酬变动 冻结变动")
}

func TestHoldCanWaitForLaterCredits(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	site.SignIn(access.Clerk).Get("/accounts/"+webtest.Zhang+"/freeze").
		Submit("Continue", webtest.Fields{"amount": "1200", "reason": "court", "reference": "示例-2", "take": "2"}).
		Expect("the rest from later credits").Submit("Freeze money", nil).Expect("Frozen 1,000.00", "Still to collect 200.00")
}

func TestAStatementSaysWhyMoneyWasFrozenAndReleased(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	clerk := site.SignIn(access.Clerk)
	account := "/accounts/" + webtest.Zhang
	clerk.Get(account+"/freeze").Submit("Continue", webtest.Fields{"amount": "70", "reason": "court", "reference": "示例执字第7号"}).Submit("Freeze money", nil)
	asked := clerk.Get(account+"/holds").Follow("Release the money").Submit("Continue", webtest.Fields{"memo": "期满"}).Submit("Send for review", nil)
	assert.Equal(t, "53000 40000 7000", balancesOf(site, webtest.Zhang), "no one person frees a court’s freeze")
	site.SignIn(access.Supervisor).Get(asked.URL.Path).Submit("Approve", nil)
	clerk.Get("/papers/statement?account="+webtest.Zhang).Expect("Freeze Frozen by a court 示例执字第7号", "Release of a hold Frozen by a court 示例执字第7号 期满")
	clerk.Get(account).Expect("Frozen by a court 示例执字第7号")
	clerk.Get("/transactions?kind=freeze").Expect("Frozen by a court 示例执字第7号").In("zh").Expect("司法冻结 示例执字第7号")
}

func TestReversingBankedMoneyNamesAHouseAccount(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	clerk, supervisor := site.SignIn(access.Clerk), site.SignIn(access.Supervisor)
	buy(t, site, 2500)
	request := clerk.Get("/accounts/"+webtest.Zhang).Follow("Opening balance").Follow("Ask for a reversal").
		Submit("Continue", webtest.Fields{"reason": "Someone else's"}).Expect("House account: This money went through the bank.").
		Submit("Continue", webtest.Fields{"against": "suspense"}).Expect("Left as a debt 25.00").
		Submit("Send for review", nil)
	supervisor.Get(request.URL.Path).Submit("Approve", nil).Expect("Approved")
	clerk.Get("/").Expect("debt to the pool 25.00")
	holds := clerk.Get("/accounts/" + webtest.Zhang + "/holds").Expect("Debt to the pool")
	assert.NotContains(t, holds.Text(), "Release the money")

	request = holds.Follow("Write it off").Submit("Send for review", webtest.Fields{"reason": "He cannot pay"})
	supervisor.Get(request.URL.Path).Expect("Write off 25.00").Submit("Approve", nil).Expect("Approved")
	assert.NotContains(t, clerk.Get("/accounts/"+webtest.Zhang+"/holds").Text(), "Debt to the pool")
}
