package web_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/money"
	"bursar/web/webtest"
)

// threeLines holds a deposit that names its prisoner, one that names nobody, and a debit that nothing explains.
const threeLines = `账号：9000000001,币种：人民币
交易日期,流水号,对方户名,借方发生额,贷方发生额,余额,摘要
2020-02-03,S1,赵六,,80.00,"1,080.00",3301000001 生活费
2020-02-04,S2,钱七,,45.50,"1,125.50",给哥哥
2020-02-05,S3,,12.00,,"1,113.50",其他
`

type reconciled struct {
	Number            string       `json:"number"`
	GeneralLedger     money.Amount `json:"general_ledger"`
	BankBalance       money.Amount `json:"bank_balance"`
	NetInTransit      money.Amount `json:"net_in_transit"`
	Difference        money.Amount `json:"difference"`
	OpenDiscrepancies int          `json:"open_discrepancies"`
}

// reconcileOnly runs the command on a site with one bank account.
func reconcileOnly(t *testing.T, site *webtest.Site, status int) reconciled {
	t.Helper()
	result := site.Run("reconcile", "--json")
	require.Equal(t, status, result.Status, "%s%s", result.Out, result.Err)
	var report struct {
		BankAccounts []reconciled `json:"bank_accounts"`
	}
	require.NoError(t, json.Unmarshal([]byte(result.Out), &report))
	require.Len(t, report.BankAccounts, 1)
	return report.BankAccounts[0]
}

func bookBalance(site *webtest.Site, number string) string {
	return webtest.Value[money.Amount](site, `select book from accounts where number = $1`, number).String()
}

// The commands run on the private PostgreSQL, as they do for a new user.
func TestFromSiteFileToReconciliationByCommand(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		files                                    func(*testing.T, *webtest.Site) (site, statement string)
		bank, prisoner                           string
		balance, suspense, ledger, atBank, debit string
	}{
		"own files": {
			files: func(_ *testing.T, site *webtest.Site) (string, string) {
				return site.File("site.yaml", offlineSite), site.File("statement.csv", threeLines)
			},
			bank: "9000000001", prisoner: "3301000001",
			balance: "1080.00", suspense: "45.50", ledger: "1125.50", atBank: "1113.50", debit: "12.00",
		},
		"sample files": {
			files: func(t *testing.T, _ *webtest.Site) (string, string) {
				return webtest.Shared(t, "examples/site.yaml"), webtest.Shared(t, "examples/statement.csv")
			},
			bank: "1000000001", prisoner: "4401000001",
			balance: "1200.00", suspense: "150.00", ledger: "3350.00", atBank: "3345.00", debit: "5.00",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := webtest.Blank(t)
			siteFile, statement := c.files(t, site)
			site.MustRun("init", siteFile)
			site.Connect()
			require.Zero(t, reconcileOnly(t, site, 0).Difference)

			importIt := func() string {
				return site.MustRun("statement", "import", statement, "--bank-account", c.bank, "--json")
			}
			require.Contains(t, importIt(), `"lines":3,"new":3,"known":0`)
			check := func() {
				require.Equal(t, c.balance, bookBalance(site, c.prisoner))
				require.Equal(t, c.suspense, bookBalance(site, c.bank+"-suspense"))
				require.Equal(t, []string{"unexplained_debit", "unidentified_credit"},
					webtest.Value[[]string](site, `select array_agg(kind order by kind) from discrepancies`))
				require.Equal(t, reconciled{
					Number: c.bank, GeneralLedger: money.MustParse(c.ledger), BankBalance: money.MustParse(c.atBank),
					Difference: money.MustParse(c.debit), OpenDiscrepancies: 2,
				}, reconcileOnly(t, site, 1))
				site.MustRun("verify")
			}
			check()

			before := contents(site)
			require.Contains(t, importIt(), `"lines":3,"new":0,"known":3`)
			site.MustRun("init", siteFile)
			require.Equal(t, before, contents(site))
			check()
		})
	}
}

func TestABadStatementStoresNothing(t *testing.T) {
	t.Parallel()
	site := webtest.NewFrom(t, offlineSite)
	before := contents(site)
	for _, c := range []struct{ from, to, bank, cause string }{
		{"45.50", "1.005", "9000000001", "1.005"},
		{"9000000001", "9000000002", "9000000001", "9000000002"},
		{"人民币", "美元", "9000000001", "USD"},
		{"1,125.50", "1,126.50", "9000000001", "1,126.50"},
		{"", "", "9000000003", "9000000003"},
	} {
		file := site.File("statement.csv", strings.Replace(threeLines, c.from, c.to, 1))
		refused(t, site.Run("statement", "import", file, "--bank-account", c.bank), c.cause)
	}
	require.Equal(t, before, contents(site))
}
