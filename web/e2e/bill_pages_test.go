package e2e_test

import (
	"net/http"
	"path"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/web/webtest"
)

var bank = webtest.Fields{"counterparty.name": "示例银行", "counterparty.bank": "示例银行", "counterparty.account": "8800000003"}

func with(base, more webtest.Fields) webtest.Fields {
	for name, value := range base {
		more[name] = value
	}
	return more
}

// approveLatest approves the newest review, and returns the path of the newest business.
func approveLatest(site *webtest.Site) string {
	site.SignIn(access.Supervisor).Get("/reviews/"+webtest.Value[string](site, `select id::text from reviews order by no desc limit 1`)).Submit("Approve", nil)
	return path.Join("/bill-businesses", webtest.Value[string](site, `select coalesce((select id::text from bill_businesses order by no desc limit 1), '')`))
}

func record(clerk *webtest.Client, business string, fields webtest.Fields) *webtest.Page {
	return clerk.Get(business).Follow("Record the portal’s answer").Submit("Continue", fields).Submit("Record it", nil)
}

func TestADiscountAtThePortalIsMatchedOnTheStatement(t *testing.T) {
	t.Parallel()
	site := stocked(webtest.Start(t))
	clerk := site.SignIn(access.Clerk)
	clerk.Get("/bill-holidays").Follow("Mark days").
		Submit("Mark days", webtest.Fields{"working": "true", "first": (billToday + 90).String(), "name": "示例调休"}).Expect("Make-up working day")

	form := clerk.Get("/bill-businesses/new/discount/H01?want=600").Follow("Use these")
	form.Submit("Continue", with(bank, webtest.Fields{"rate": "360"})).Expect("Write the yearly rate")
	form.Submit("Continue", with(bank, webtest.Fields{"rate": "3.6", "discount_on": (billToday + 10).String(), "bank_interest": "4.80"})).
		Expect("4.80", "595.20").Submit("Lock and send for review", nil)
	business := approveLatest(site)
	clerk.Get("/").Expect("Bill businesses to follow at the portal", "Bills that mature within 7 days")
	clerk.Get(business).Expect("with exactly this range", "101–60100").Follow("Print the voucher").Expect("陆佰元整", "595.20")
	record(clerk, business, webtest.Fields{"outcome": "signed"}).Expect("Carried out").Follow("Expected receipt").Expect("595.20")

	statement := "交易日期,交易金额,余额,流水号,对方户名,摘要\n" + billToday.String() + ",595.20,10595.20,A1,示例银行,贴现\n"
	site.MustRun("statement", "import", site.File("statement.csv", statement), "--bank-account", webtest.BankAccount)
	clerk.Get(business).Follow("Expected receipt").Expect("Money received")

	assert.NotContains(t, clerk.Get("/bills?stock=&number="+large).Expect("Split in two", "Total 400.00").Text(), "2,000.00")
	assert.NotContains(t, clerk.Get("/bills?stock=split").Follow(large).Expect("Not locked 400.00").Text(), "Available amount")
	clerk.Get("/bill-messages").Follow("Discount, no. 1").Expect("Carried out")

	auditor := site.SignIn(access.Auditor)
	auditor.Get("/audit?record="+large).Expect("Discount of 600.00 (Bill "+large+"): Carried out", "Bill business: 1")
	assert.NotContains(t, auditor.Get("/audit?record="+whole).Text(), "Discount")
	site.MustRun("verify")
}

func TestAnImportIsPreviewedAndCorrected(t *testing.T) {
	t.Parallel()
	site := stocked(webtest.Start(t))
	clerk := site.SignIn(access.Clerk)
	upload := func(rows string) *webtest.Page {
		return clerk.Get("/bills/import").Submit("Preview the bills", webtest.Fields{"file": site.File("more.csv", header+rows)})
	}
	upload(billRow(large, "101-200", "1.00", 90)).Expect("overlaps")
	preview := upload(billRow(small, "1-30000", "300.00", 5)+billRow(number(4), "1-700", "7.00", 60)).Expect("Already known", "To be imported", "7.00")
	assert.Equal(t, 3, webtest.Value[int](site, `select count(*) from bills`))
	preview.Submit("Import these bills", nil).Expect("Imported 1 new bill worth 7.00")

	clerk.Get("/bills").Follow(number(4)).Follow("Correct this bill").Submit("Send for review", webtest.Fields{"number": number(5), "reason": "号码有误"})
	approveLatest(site)
	clerk.Get("/bills").Follow(number(5)).Expect("Entered as a correction", "号码有误").
		Follow("Remove this bill").Submit("Send for review", webtest.Fields{"reason": "导入有误"})
	approveLatest(site)
	clerk.Get("/bills?stock=removed").Expect(number(4), number(5))

	owed := site.File("owed.csv", header+billRow(number(6), "1-700", "7.00", 60))
	clerk.Get("/bills/import").Submit("Preview the bills", webtest.Fields{"file": owed, "side": "payable"}).Expect("probably does not owe it")
	assert.Contains(t, site.Run("bills", "import", owed, "--holder", "H01", "--owed").Err, "add --anyway")
	site.MustRun("bills", "import", owed, "--holder", "H01", "--owed", "--anyway")
	site.MustRun("verify")
}

func TestARequestAndAnIssueAtThePortal(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	clerk := site.SignIn(access.Clerk)
	asked := with(bank, webtest.Fields{
		"number": large, "range": "1-5000", "amount": "51", "drawer": "示例贸易有限公司", "payee": "示例银行", "acceptor": "示例银行",
		"issued_on": issued.String(), "matures_on": (billToday + 30).String(),
	})
	form := clerk.Get("/bill-requests").Follow("Record a request")
	form.Submit("Continue", asked).Expect("is worth 50.00, but the amount is 51.00")
	asked["amount"] = "50"
	form.Submit("Continue", asked).Submit("Record it", nil).
		Follow("Sign for it").Submit("Continue", nil).Submit("Lock and send for review", nil)
	clerk.Get("/bill-requests").Expect("Being answered")
	record(clerk, approveLatest(site), webtest.Fields{"outcome": "confirmed"}).Expect("Carried out")

	flagged := clerk.Get("/bills").Follow(large).Expect("Signed for", "伍拾元整").
		Follow("Flag a risk").Submit("Set the flag", webtest.Fields{"risk": "RS03", "reason": "示例法院裁定"}).Expect("stops new business", "示例法院裁定")
	clerk.Get("/bill-businesses/new/endorse/H01").Expect("0 bills can be used")
	flagged.Follow("Clear the flag").Submit("Send for review", webtest.Fields{"reason": "已解冻"})
	approveLatest(site)
	clerk.Get("/bill-businesses/new/endorse/H01").Expect("1 bill can be used")

	clerk.Get("/bill-businesses/new").Follow("Issue of a bill").Submit("Continue", webtest.Fields{
		"type": string(bill.BankAccepted), "amount": "900", "payee": "示例面料有限公司", "acceptor": "示例银行", "matures_on": (billToday + 60).String(),
	}).Submit("Send for review", nil)
	issue := approveLatest(site)
	clerk.Get(issue+"/record").Submit("Continue", webtest.Fields{"outcome": "confirmed", "number": large}).Expect("is the number of another bill")
	record(clerk, issue, webtest.Fields{"outcome": "confirmed", "number": small}).Expect("Carried out")
	clerk.Get("/bills?side=payable").Expect(small, "900.00")
	site.MustRun("verify")
}

func TestAMaturityAndAWithdrawalAtThePortal(t *testing.T) {
	t.Parallel()
	site := stocked(webtest.Start(t))
	site.MustRun("bills", "import", site.File("old.csv", header+billRow(number(4), "1-700", "7.00", -2)), "--holder", "H01")
	clerk := site.SignIn(access.Clerk)
	clerk.Get("/").Follow("Matured bills not yet collected").Follow(number(4)).Expect("Present it by").
		Follow("Record the outcome at maturity").Submit("Continue", webtest.Fields{"outcome": "paid"}).Submit("Record it", nil)
	approveLatest(site)
	clerk.Get("/bills?stock=out").Follow(number(4)).Expect("Paid off").Follow("Expected receipt").Expect("7.00")

	clerk.Get("/bill-businesses/new/pledge/H01?want=80").Follow("Use these").Submit("Continue", bank).Submit("Lock and send for review", nil)
	business := approveLatest(site)
	clerk.Get(business).Follow("Ask to withdraw").Submit("Send for review", webtest.Fields{"reason": "选错票据"}).Expect("Its withdrawal awaits review")
	approveLatest(site)
	record(clerk, business, webtest.Fields{"outcome": "withdrawn"}).Expect("Not carried out", "Withdrawn unanswered")
	clerk.Get("/bills").Follow(whole).Expect("Back in stock as before", "Not locked 80.00")
}

func TestAParkedMessageAwaitsAPerson(t *testing.T) {
	t.Parallel()
	site, exchange := withExchange(t)
	exchange.Deliver("T01", []byte(`{"id": "1", "type": "<b>telegram</b>"}`))
	site.Serve()
	site.Await("the message", func() bool { return webtest.Value[bool](site, `select exists (select from bill_messages)`) })

	auditor := site.SignIn(access.Auditor)
	assert.NotContains(t, auditor.Get("/bill-messages").Expect("“<b>telegram</b>” is not a type").Text(), "Handle again")
	assert.Equal(t, http.StatusForbidden, auditor.Get("/bill-messages/1/dismiss").Status)

	site.SignIn(access.Clerk).Get("/").Follow("Parked messages from the bill exchange").
		Submit("Handle again", nil).Expect("is still parked").
		Follow("Set the message aside").Submit("Set the message aside", webtest.Fields{"reason": "测试报文"}).Expect("There is no message to show")
}

func TestABillThatTheBankHasDebitedIsNotPaidAgain(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	clerk := site.SignIn(access.Clerk)
	asked := with(bank, webtest.Fields{
		"kind": "discount", "number": large, "range": "1-5000", "amount": "50", "drawer": "示例贸易有限公司", "payee": "示例银行", "acceptor": "示例银行",
		"issued_on": issued.String(), "matures_on": (billToday + 30).String(), "rate": "3.6", "discount_on": billToday.String(), "interest": "0.15",
	})
	clerk.Get("/bill-requests").Follow("Record a request").Submit("Continue", asked).Submit("Record it", nil).
		Follow("Sign for it").Submit("Continue", webtest.Fields{"paid_how": "银行已扣款"}).Expect("No payout will be entered", "49.85").
		Submit("Lock and send for review", nil).Follow("See the review").Expect("银行已扣款", "No payout will be entered")
	record(clerk, approveLatest(site), webtest.Fields{"outcome": "confirmed"}).Expect("Carried out", "Recorded as paid another way: 银行已扣款")
	assert.False(t, webtest.Value[bool](site, `select exists (select from payouts) or exists (select from bill_trades where owing)`))
	site.MustRun("verify")
}
