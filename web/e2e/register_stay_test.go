package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/format/export"
	"bursar/domain/money"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

func TestOnePrisonerFromAdmissionToReleaseInTheBrowser(t *testing.T) {
	t.Parallel()
	const number, account = "3301000100", "/accounts/3301000100"
	site := webtest.Start(t)
	site.Write(access.Admin, func(tx *db.Tx) error {
		next := tx.Settings
		next.WageReservePercent = 20
		return admindb.SaveSettings(t.Context(), tx, next)
	})
	clerk, supervisor := site.Browser(access.Clerk), site.Browser(access.Supervisor)
	approve := func(title string) { supervisor.Go("/reviews").Click(title).Click("Approve") }
	atBank := func(movement farmsim.Movement) {
		movement.Account = webtest.BankAccount
		_, err := site.Farm.Book(movement)
		require.NoError(t, err)
	}
	importStatement := func() {
		var statement strings.Builder
		require.NoError(t, site.Farm.WriteStatement(&statement, webtest.BankAccount))
		site.MustRun("statement", "import", site.File("statement.csv", statement.String()), "--bank-account", webtest.BankAccount)
	}

	clerk.Go("/accounts").Click("Admit a prisoner").
		Fill("Prisoner number", number).Fill("Name", "张三").Fill("Wing", "三监区").Fill("Grade", "Probation grade").
		Click("Continue").Expect("3301000001 张三 一监区 has the same name").Click("Open the account").Expect("Account opened for 张三")

	clerk.Click("Take cash").Fill("Amount", "300").Fill("Handed in by", "赵六").Click("Continue").Click("Issue the receipt").
		Expect("C00000001", "叁佰元整").Accessible().Screenshot("stay-receipt").
		Click("Cash sheet").Click("Bank this cash").Fill("Cash counted", "300").Fill("Paying-in slip", "S-1").
		Click("Continue").Click("Close the sheet").Expect("Banked, awaiting the statement").Screenshot("stay-sheet")
	sheet := clerk.Path()
	site.MustRun("reconcile")
	atBank(farmsim.Movement{Amount: 300 * money.Yuan, Memo: "现金存入"})

	clerk.Go(account+"/court-orders").Click("Enter a court order").
		Fill("What is owed", "Court fine").Fill("Total ordered", "100").Fill("Document number", "示例执字第7号").Fill("Ordered by", "示例县人民法院").
		Fill("Share of each credit, in percent", "30").Fill("Protected balance", "200").
		Fill("Payee’s name", "示例县人民法院").Fill("Payee’s bank", "SCB").Fill("Payee’s account", "9200000001").
		Click("Continue").Click("Start collecting").Expect("Being collected", "Court fine of 100.00 entered under 示例执字第7号.")
	order := clerk.Path()
	approve("Collect court order 示例执字第7号")

	clerk.Go("/batches/new?kind=wages").Fill("Title of the batch", "劳动报酬").Upload("File", site.File("wages.csv", "编号,金额\n"+number+",500.00\n")).
		Fill("Control count", "1").Fill("Control total", "500").Click("Check the file")
	wages := clerk.Path()
	clerk.Click("Expect the funding").Fill("Payer", "示例劳务公司").Click("Expect the funding").Expect("劳动报酬", number)
	atBank(farmsim.Movement{Amount: 500 * money.Yuan, PartyName: "示例劳务公司", Memo: "劳动报酬"})
	importStatement()
	clerk.Go(wages + "/submit").Click("Send for review")
	clerk.Go(account + "/settle").Expect("The batch “劳动报酬” names this prisoner")
	approve("Wages: 劳动报酬")
	clerk.Go(order).ReloadUntil("Collected, to be paid")
	clerk.Go(sheet).Expect("Cash on the statement")

	clerk.Go(account).Click("New purchase").Fill("Amount", "45.50").Click("Continue").Click("Record the purchase").Expect("45.50")

	clerk.Go(account + "/register").Screenshot("stay-register").Click("Settle and close").
		Expect("Court order 示例执字第7号 holds 100.00").Screenshot("stay-obstacles")
	require.False(t, clerk.Offers("Release from prison"))
	clerk.Click("See to it").Click("Pay the creditor").Click("Continue").Click("Enter the payout")
	approve("100.00")
	clerk.Go(order).ReloadUntil("Paid in full").Screenshot("stay-order")

	// 300.00 in cash and 500.00 in wages, less the fine and the purchase.
	clerk.Go(account+"/settle").Click("Release from prison").
		Fill("Document number", "示例释字第1号").Fill("Payee’s bank", "SCB").Fill("Payee’s account", "9100000001").
		Click("Continue").Expect("654.50").Screenshot("stay-summary").Click("Send for review")
	approve("654.50")
	clerk.Go(account).Expect("Account closed").Click("Settlement statement").ReloadUntil("Succeeded").
		Expect("Release reserve 100.00", "654.50", "陆佰伍拾肆元伍角").Screenshot("stay-settlement")
	require.Len(t, site.Farm.Payments(), 2)
	require.Equal(t, export.XLSX.ContentType(), site.SignIn(access.Auditor).Get(account+"/settlement?export=xlsx").Header.Get("Content-Type"))

	importStatement()
	clerk.Go("/reconciliation").Click("Reconcile now").Expect("10,045.50").Screenshot("stay-reconciled")
	site.MustRun("reconcile")
	site.MustRun("verify")
	require.Zero(t, webtest.Value[int](site, `select count(*) from transactions where uncleared <> 0`))
	require.Zero(t, webtest.Value[int](site, `select book + in_transit from accounts where number = '`+number+`'`))

	clerk.Go("/language?to=zh")
	for name, path := range map[string]string{"accounts": "/accounts?q=zs", "order": order, "settlement": account + "/settlement", "cash": "/cash"} {
		clerk.Go(path).Expect("柜台现金").Screenshot("stay-zh-" + name)
	}
}
