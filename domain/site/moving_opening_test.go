package site_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/site"
)

func soundOpening(t *testing.T) site.Opening {
	t.Helper()
	return site.Opening{
		OpeningTerms: site.OpeningTerms{
			BankAccount: "9001", Day: today, Count: 2, Total: 300 * money.Yuan,
			Canteen: 10 * money.Yuan, Payroll: 20 * money.Yuan, Interest: 5, Balance: 330*money.Yuan + 5,
		},
		BalanceList: readBalances(t, "编号,姓名,监区,个人款,劳动报酬,冻结\n001,张三,A,60,40,0\n002,李四,B,120,50,30\n"),
	}
}

func TestAnOpeningAgreesWithItsPapersToTheFen(t *testing.T) {
	require.NoError(t, soundOpening(t).CheckLoadable())
	for obstacle, spoil := range map[string]func(*site.Opening){
		"The control count is 3, but the file has 2 rows.":                                  func(o *site.Opening) { o.Count++ },
		"The control total is 299.99, but the rows add up to 300.00: a difference of 0.01.": func(o *site.Opening) { o.Total-- },
		"money add up to 330.06: a difference of 0.01.":                                     func(o *site.Opening) { o.Interest++ },
		"The bank’s balance is 330.06":                                                      func(o *site.Opening) { o.Balance++ },
		"1 row must be corrected.":                                                          func(o *site.Opening) { o.Rows[0].Problem = phrase.Literal("示例") },
	} {
		opening := soundOpening(t)
		spoil(&opening)
		assert.Len(t, opening.Obstacles(), 1, obstacle)
		assert.ErrorContains(t, opening.CheckLoadable(), obstacle)
	}
}

func TestTermsThatNoFileCouldMeetAreRefused(t *testing.T) {
	terms := soundOpening(t).OpeningTerms
	require.NoError(t, terms.Check(today))
	assert.Equal(t, "invalid_day", fault.Code(terms.Check(today-1)))
	terms.Payroll = -1
	assert.Equal(t, "invalid_amount", fault.Code(terms.Check(today)))
	assert.Error(t, site.OpeningTerms{}.Check(today), "no bank account")
}

func TestAnOpeningGivesMoneyOnlyToTheSamePrisoner(t *testing.T) {
	const bank ledger.BankAccountID = 1
	known := map[string]ledger.Account{
		"001": {BankAccount: bank, Kind: ledger.Prisoner, Name: "张三"},
		"002": {BankAccount: bank + 1, Kind: ledger.Prisoner, Name: "李四"},
		"003": {BankAccount: bank, Kind: ledger.Prisoner, Name: "王五", Status: ledger.Closed},
		"004": {BankAccount: bank, Kind: ledger.Canteen, Name: "小卖部"},
	}
	for row, problem := range map[string]string{
		"001,张三,5":  "",
		"005,赵六,0":  "",
		"001,张叁,5":  "The register has 001 as 张三",
		"002,李四,5":  "Account 002 already exists",
		"003,王五,5":  "Account 003 already exists",
		"004,小卖部,5": "Account 004 already exists",
		"1,张三,5":    "only by zeros in front",
		"005,,5":    "Check the number, name and wing",
		"005,赵六,-1": "may not be negative",
	} {
		opening := site.Opening{BalanceList: readBalances(t, "编号,姓名,余额\n"+row+"\n")}
		opening.Judge(bank, known, ledger.NumbersOf(slices.Collect(maps.Keys(known))))
		assert.Equal(t, problem != "", opening.Rows[0].Bad(), row)
		assert.Contains(t, opening.Rows[0].Problem.String(), problem, row)
	}
}

func TestAnOpeningTakesNoWingBackFromBursar(t *testing.T) {
	opening := soundOpening(t)
	opening.PlanRun(site.ParallelPlan{}, nil)
	assert.Equal(t, site.Switch{To: site.OldSystem, Whole: true}, opening.Leaves, "before any switch")

	opening.Parallel, opening.NewBank, opening.Bank = true, true, "示例银行"
	opening.PlanRun(site.ParallelPlan{Version: 2}, []site.WingStanding{{Name: "A", Prisoners: 3, System: site.Bursar}, {System: site.Bursar}})
	assert.Equal(t, site.Switch{To: site.OldSystem, Wings: []string{"B"}}, opening.Leaves)

	facts := map[phrase.Text]string{}
	for _, fact := range opening.Facts() {
		facts[fact.Label] = fact.Value.String()
	}
	assert.Subset(t, facts, map[phrase.Text]string{
		"Personal": "180.00", "Labour": "90.00", "Frozen": "30.00", "Balance at the bank": "330.05",
		"Bank": "示例银行", "Payouts are made by": "The old system", "Wings that stay switched": "A",
	})
}
