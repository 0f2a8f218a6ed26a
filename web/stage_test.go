package web_test

import (
	"fmt"

	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/web/webtest"
)

// stage makes the records that the demo lacks. It returns the addresses that a crawl might pass by.
func stage(site *webtest.Site, staff map[access.Role]*webtest.Client) (addresses []string) {
	type fields = webtest.Fields
	clerk, supervisor, admin := staff[access.Clerk], staff[access.Supervisor], staff[access.Admin]
	value := func(sql string) string { return webtest.Value[string](site, sql) }
	keep := func(shown *webtest.Page) *webtest.Page {
		addresses = append(addresses, shown.URL.RequestURI())
		return shown
	}
	approve := func(summary *webtest.Page) {
		asked := summary.Submit("Send for review", nil).Expect("Sent for review")
		keep(supervisor.Get(asked.URL.Path)).Submit("Approve", nil).Expect("Approved")
	}
	prisoner := value(`select number from accounts where kind = 'prisoner' and status = 'active' order by number limit 1`)
	leaver := value(`select number from accounts a where kind = 'prisoner' and status = 'active' and frozen = 0 and in_transit = 0 and book > 0 order by number desc limit 1`)
	bank := value(`select number from bank_accounts order by id limit 1`)
	today := value(`select max(day)::text from entries`)
	addresses = append(addresses, "/clock", "/audit/sample?method=amount&seed=1")
	for _, paper := range []string{"statement", "certificate"} {
		addresses = append(addresses, "/papers/"+paper+"?account="+value(`select number from accounts where frozen > 0 order by number limit 1`))
	}

	keep(clerk.Get("/rosters/new").Submit("Preview the roster", fields{"file": site.File("名册.csv", "编号,姓名,监区\n9901,张三,一监区\n")}))
	keep(clerk.Get("/openings/new").Submit("Check the file", fields{
		"bank_account": "9000000099", "bank": "示例银行", "day": today, "balance": "5.00", "count": "1", "total": "5.00",
		"file": site.File("期初.csv", "编号,姓名,余额\n9902,李四,5.00\n"),
	}))
	keep(clerk.Get("/batches/new?kind=allowances").Submit("Check the file", fields{
		"title": "示例",
		"count": "1", "total": "900000", "file": site.File("零花钱.csv", "编号,金额\n"+prisoner+",900000\n"),
	}))
	keep(clerk.Get("/batches/" + value(`select id::text from batches order by no desc limit 1`)).Follow("Expect the funding"))
	addresses = append(addresses, "/batches/"+value(`select id::text from batches where state = 'draft' order by no limit 1`)+"/confirm")
	order := "/batches/" + value(`select order_id::text from batches where kind = 'refunds' limit 1`)
	addresses = append(addresses, order, order+"/refund", order+"/refund-list")
	addresses = append(addresses, webtest.Value[[]string](site, `select array(select '/batches/' || id from batches where kind in ('interest', 'refunds'))`)...)
	issued := calendar.MustParse(today) - 20
	keep(clerk.Get("/bills/import").Submit("Preview the bills", fields{"holder": "H01", "file": site.File("票据.csv", fmt.Sprintf(
		"票据（包）号,子票区间,票据（包）金额(元),出票日期,汇票到期日,出票人全称,收款人全称,承兑人全称\n%s,1-30000,300.00,%s,%s,示例甲,示例乙,示例银行\n",
		bill.NewNumber(bill.BankAccepted, "999", issued, 1), issued, issued+90))}))
	for _, memo := range []string{prisoner, leaver} {
		site.MustRun("statement", "import", site.File("明细.csv", "交易日期,对方户名,收入金额,摘要\n"+today+",示例甲,7.77,"+memo+"\n"), "--bank-account", bank)
	}
	addresses = append(addresses, "/statement-lines/"+value(`select max(id)::text from statement_lines`)+"/withdraw")
	keep(clerk.Get("/statements/import?bank_account="+bank).Submit("Preview the file", fields{"file": site.File("未知.csv", "甲,乙,丙\n"+today+",20.00,示例\n")}))
	// Only an upgraded site has earlier bookings to check.
	doubted := value(`insert into earlier_lines select id, institution_id, bank_account_id, '{"why": {}}' from statement_lines
		where why = '' and round = 0 order by id limit 1 returning line_id::text`)
	addresses = append(addresses, "/statements/earlier", "/statements/earlier/confirm?id="+doubted)

	discrepancy := "/discrepancies/" + value(`select id::text from discrepancies where closed_at is null order by id limit 1`)
	keep(clerk.Get(discrepancy+"/attach").Submit("Attach a document", fields{"document": site.File("回单.txt", "示例")}))

	// Taking back money that has been spent leaves a debt.
	spent := value(`select t.id::text from transactions t join accounts a on a.id = t.to_id
		where t.kind = 'opening' and a.kind = 'prisoner' and t.amount > a.book and a.frozen = 0 and a.in_transit = 0 order by a.number offset 1 limit 1`)
	approve(clerk.Get("/transactions/"+spent+"/reverse").Submit("Continue", fields{"reason": "示例", "against": "suspense"}))
	addresses = append(addresses, "/accounts/"+value(`select number from accounts where kind = 'prisoner' and owed > 0 limit 1`)+"/holds")

	approve(admin.Get("/rules/edit").Submit("Continue", fields{"name": "示例", "businesses": "purchase", "condition": "1 < 2", "message": "示例"}))

	approve(clerk.Get("/accounts/"+leaver+"/settle/release").
		Submit("Continue", fields{"reference": "示例释字第1号", "to_name": "示例", "to_bank": "CCB", "to_account": "9100000001"}))
	addresses = append(addresses, "/accounts/"+leaver, "/accounts/"+leaver+"/register", "/accounts/"+leaver+"/settlement")

	wing := value(`select max(wing) from accounts where status = 'active' and wing not in (
		select a.wing from accounts a join transactions t on t.from_id = a.id where t.state in ('created', 'pending'))`)
	approve(clerk.Get("/moving").Follow("Leave to the old system").Submit("Continue", fields{"wings": wing, "reason": "示例"}))
	old := "编号,姓名,余额\n" + value(`select number || ',' || name from accounts where status = 'active' and wing = '`+wing+`' order by number limit 1`) + ",1.00\n"
	keep(clerk.Get("/moving/comparisons/new").Submit("Compare the balances", fields{"day": today, "file": site.File("旧系统.csv", old)}))

	// Each kind of list asks about headings that it does not know.
	unknown := site.File("未知.csv", "编号,姓名,甲\n9903,王五,5.00\n")
	keep(clerk.Get("/rosters/new").Submit("Preview the roster", fields{"file": site.File("未知名册.csv", "编号,甲\n9903,王五\n")}))
	keep(clerk.Get("/batches/new").Submit("Check the file", fields{"title": "示例", "count": "1", "total": "5", "file": unknown}))
	for _, roster := range []string{"编号,甲\n9903,王五\n", "编号,姓名\n9903,王五\n" + value(`select number || ',' || name from accounts where number = '3301000062'`)} {
		keep(clerk.Get("/transfers/new").Submit("Preview the roster", fields{"reference": "示例", "file": site.File("调监名单.csv", roster)}))
	}
	keep(clerk.Get("/openings/new").Submit("Check the file", fields{
		"bank_account": "9000000098", "bank": "示例银行", "day": today, "balance": "5.00", "count": "1", "total": "5.00", "file": unknown,
	}))
	keep(clerk.Get("/moving/comparisons/new").Submit("Compare the balances", fields{"day": today, "file": unknown}))
	keep(clerk.Get("/bills/import").Submit("Preview the bills", fields{"holder": "H01", "file": unknown}))
	keep(clerk.Get("/payout-lists/new").Submit("Check the list", fields{"title": "示例", "file": unknown}))
	keep(clerk.Get("/payout-files/"+value(`select file_id::text from payout_file_results limit 1`)+"/result").Submit("Preview the result", fields{"file": unknown}))

	admin.Get("/pauses").Follow("Switch on").Submit("Switch on", fields{"reason": "示例"})
	keep(admin.Get("/pauses").Follow("Switch off")).Submit("Switch off", fields{"reason": "示例"})

	// One record of each kind, since their pages differ.
	return append(addresses, webtest.Value[[]string](site, `select
		array(select distinct on (kind, state) '/transactions/' || id from transactions order by kind, state, no) ||
		array(select distinct on (kind, state) '/reviews/' || id from reviews) ||
		array(select '/payout-lists/' || id from payout_lists union all select '/standing-orders/' || id from standing_orders) ||
		array(select distinct on (kind) '/discrepancies/' || id from discrepancies where closed_at is null) ||
		array(select '/bill-businesses/' || business_id from bill_trades where state = 'confirmed' order by no limit 1) ||
		array(select '/bill-messages/' || max(no) || '/dismiss' from bill_messages) ||
		array(select '/bills/' || max(id) || act from bill_pieces, unnest(array['/correct', '/remove']) act group by act) ||
		('/accounts/' || $1 || '/settle/death')`, prisoner)...)
}
