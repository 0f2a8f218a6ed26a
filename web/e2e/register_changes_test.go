package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/domain/money"
	"bursar/domain/prisoner"
	"bursar/web/webtest"
)

func bookOf(site *webtest.Site, number string) money.Amount {
	return webtest.Value[money.Amount](site, `select book from accounts where number = $1`, number)
}

func approveOnly(site *webtest.Site) {
	site.SignIn(access.Supervisor).Get("/reviews/"+
		webtest.Value[string](site, `select replace(id::text, '-', '') from reviews where state = 'pending'`)).Submit("Approve", nil)
}

func TestAVoidedCashReceiptTakesItsMoneyBack(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	clerk := site.SignIn(access.Clerk)
	receipt := clerk.Get("/cash/new").Submit("Continue", webtest.Fields{"account": webtest.Zhang, "amount": "30", "payer": "赵六"}).
		Submit("Issue the receipt", nil)
	receipt.Follow("Void the receipt").Submit("Send for review", webtest.Fields{"reason": "收错"})
	require.Equal(t, 1030*money.Yuan, bookOf(site, webtest.Zhang))

	approveOnly(site)
	require.Equal(t, 1000*money.Yuan, bookOf(site, webtest.Zhang))
}

func TestACourtOrderThatEndsEarlyGivesBackWhatItHeld(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	frozen := func() money.Amount {
		return webtest.Value[money.Amount](site, `select frozen from accounts where number = $1`, webtest.Zhang)
	}
	order := site.SignIn(access.Clerk).Get("/accounts/"+webtest.Zhang+"/court-orders").Follow("Enter a court order").
		Submit("Continue", webtest.Fields{
			"kind": string(prisoner.OrderKinds[0]), "total": "100", "reference": "示例执字第7号", "authority": "示例县人民法院", "share": "30", "from_balance": "on",
			"to_name": "示例县人民法院", "to_bank": "SCB", "to_account": "9200000001",
		}).Submit("Start collecting", nil)
	approveOnly(site)
	order.Follow("End the order early").Submit("Send for review", webtest.Fields{"reason": "裁定撤销"})
	require.Equal(t, 100*money.Yuan, frozen())

	approveOnly(site)
	require.Zero(t, frozen())
}

func TestAPrisonerWhoWasTransferredOutIsReadmitted(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	clerk := site.SignIn(access.Clerk)
	const account = "/accounts/" + webtest.Zhang
	clerk.Get(account+"/settle/transfer").Submit("Continue", webtest.Fields{
		"reference": "示例调字第1号", "to_name": "示例第二监狱", "to_bank": "SCB", "to_account": "9300000001",
	}).Expect("1,000.00").Submit("Send for review", nil)
	approveOnly(site)
	clerk.Get(account).Expect("Account closed")
	require.Zero(t, bookOf(site, webtest.Zhang))

	clerk.Get(account+"/register").Follow("Readmit").Submit("Readmit", webtest.Fields{"wing": "五监区"}).Expect("五监区", "Block the account")
}

func TestTheEmptyRosterIsADownload(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	clerk := site.SignIn(access.Clerk)
	empty := clerk.Get("/rosters/new").Follow("Download an empty roster")
	require.Contains(t, empty.Header.Get("Content-Disposition"), "attachment")
}
