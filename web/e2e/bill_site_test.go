package e2e_test

import (
	"fmt"
	"net/http/httptest"
	"testing"
	"time"

	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/jobs/exchangesim"
	"bursar/web/webtest"
)

var (
	billToday = calendar.Of(time.Now(), time.FixedZone("", 8*60*60))
	issued    = billToday - 20

	large, small, whole = number(1), number(2), number(3)
)

func number(serial int) string {
	return string(bill.NewNumber(bill.BankAccepted, "999", issued, serial))
}

const header = "票据（包）号,子票区间,票据（包）金额(元),出票日期,汇票到期日,出票人全称,收款人全称,承兑人全称\n"

func billRow(number, units, amount string, days calendar.Day) string {
	return fmt.Sprintf("%s,%s,%s,%s,%s,示例贸易有限公司,示例服装厂,示例银行\n", number, units, amount, issued, billToday+days)
}

var portalExport = header + billRow(large, "101-100100", "1000.00", 90) + billRow(small, "1-30000", "300.00", 5) + billRow(whole, "0", "80.00", 40)

func stocked(site *webtest.Site) *webtest.Site {
	site.MustRun("bills", "import", site.File("bills.csv", portalExport), "--holder", "H01")
	return site
}

// withExchange returns a site linked to a simulator that repeats and shuffles.
func withExchange(t *testing.T) (*webtest.Site, *exchangesim.Exchange) {
	exchange := exchangesim.New(exchangesim.Options{Key: "sample-key", Repeat: 1, Shuffle: true})
	server := httptest.NewServer(exchange.Handler())
	t.Cleanup(server.Close)
	site := webtest.NewFrom(t, webtest.SiteFile+"\nexchanges:\n  - { member: T01, base_url: "+server.URL+", poll_every: 100ms }\n")
	site.Env["EXCHANGE_API_KEY"] = "sample-key"
	return site, exchange
}
