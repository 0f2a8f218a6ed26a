package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/db/dbtest"
	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/web/server"
	"bursar/web/webtest"
)

func TestAPartlyRefusedDiscountPrintsWhatWasDoneAndByWhom(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	site.MustRun("bills", "import", "--holder", "H01",
		site.File("bills.csv", header+billRow(large, "1-5000000", "50000.00", 90)+billRow(small, "1-3000000", "30000.00", 90)))
	site.Login(access.Supervisor)
	clerk, admin := site.SignIn(access.Clerk), site.SignIn(access.Admin)
	for login, name := range map[string]string{"clerk": "示例出纳", "supervisor": "示例主管"} {
		admin.Get("/staff/logins/"+login+"/name").Submit("Change the real name", webtest.Fields{"name": name})
	}
	clerk.Get("/bill-businesses/new/discount/H01?want=80000").Follow("Use these").
		Submit("Continue", with(bank, webtest.Fields{"rate": "3.6", "discount_on": (billToday + 10).String(), "bank_interest": "640"})).
		Submit("Lock and send for review", nil)
	business := approveLatest(site)
	for outcome, fen := range map[string]int{"signed": 5_000_000, "refused": 3_000_000} {
		record(clerk, business, webtest.Fields{"outcome": outcome, "trades": webtest.Value[ref.ID](site, `select id from bill_trades where range_end = $1`, fen).String()})
	}

	// Five eighths were sold, for five eighths of the interest.
	const total = "Total 50,000.00 400.00 49,600.00"
	clerk.Get(business).Follow("Print the voucher").
		Expect("Partly carried out", "Amount 50,000.00", "伍万元整", "Amount applied for 80,000.00", "Proceeds 49,600.00", total, "Entered by 示例出纳", "Approved by 示例主管")
	clerk.Get(business).Expect(total, "Approved by 示例主管")
	assert.Contains(t, clerk.Get("/bill-businesses?export=csv").Body, "示例出纳,示例主管")
	assert.Equal(t, 49_600*money.Yuan, webtest.Value[money.Amount](site, `select sum(amount)::bigint from receipts`))
}

func TestTheVoucherOfAnIssuePrintsTheBillAsItWasDrawn(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	id := dbtest.NewID()
	site.Write(access.Clerk, func(tx *db.Tx) error {
		_, err := billdb.Apply(t.Context(), tx, id, bill.Application{Kind: bill.Issue, Holder: "H01", DraftAmount: 900, Draft: bill.Face{
			Type: bill.BankAccepted, Payee: "示例面料有限公司", Acceptor: "示例银行", MaturesOn: billToday + 60,
		}})
		return err
	})
	site.Write(access.Supervisor, func(tx *db.Tx) error {
		_, err := server.Desk.Approve(t.Context(), tx, id, "")
		return err
	})
	record(site.SignIn(access.Clerk), "/bill-businesses/"+id.String(), webtest.Fields{"outcome": "confirmed", "number": small}).
		Follow("Print the voucher").Expect("Issued on " + issued.String())
}

func TestPayingADiscountConfirmsItsProceeds(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	clerk := site.SignIn(access.Clerk)
	clerk.Get("/bill-requests/new").Submit("Continue", with(bank, webtest.Fields{
		"kind": "discount", "number": large, "range": "1-5000", "amount": "50", "drawer": "示例贸易有限公司", "payee": "示例银行", "acceptor": "示例银行",
		"issued_on": issued.String(), "matures_on": (billToday + 30).String(), "rate": "3.6", "discount_on": billToday.String(), "interest": "0.15",
	})).Submit("Record it", nil).Follow("Sign for it").Submit("Continue", nil).Submit("Lock and send for review", nil)
	record(clerk, approveLatest(site), webtest.Fields{"outcome": "confirmed"}).
		Follow("Pay it").Submit("Continue", webtest.Fields{"paid_how": "银行已扣款"}).Expect("Amount 49.85")
}

func TestAnOldExportSaysThatItsFlagWasCleared(t *testing.T) {
	t.Parallel()
	site := stocked(webtest.Start(t))
	clerk := site.SignIn(access.Clerk)
	frozen := site.File("frozen.csv", "风险状态,"+header+"司法冻结,"+billRow(whole, "0", "80.00", 40))
	const cleared = "was cleared earlier"
	preview := clerk.Get("/bills/import").Submit("Preview the bills", webtest.Fields{"file": frozen})
	assert.NotContains(t, preview.Text(), cleared)
	preview.Submit("Import these bills", nil).Expect("Total 1,380.00 1,300.00").
		Follow(whole).Expect("Available amount 0.00").Follow("Clear the flag").Submit("Send for review", webtest.Fields{"reason": "已解冻"})
	approveLatest(site)
	clerk.Get("/bill-businesses/new/endorse/H01?want=80").Follow("Use these").Submit("Continue", bank).Submit("Lock and send for review", nil)
	record(clerk, approveLatest(site), webtest.Fields{"outcome": "signed"})

	clerk.Get("/bills/import").Submit("Preview the bills", webtest.Fields{"file": frozen}).Expect(cleared, whole)
	assert.Contains(t, site.MustRun("bills", "import", frozen, "--holder", "H01"), cleared)
	clerk.Get("/bills?stock=out").Follow(whole).Expect("stops new business").Follow("Clear the flag")
}
