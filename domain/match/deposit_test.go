package match_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/settings"
	"bursar/domain/statement"
)

func directory(numbers ...string) *match.Directory {
	var accounts []ledger.Account
	for i, number := range numbers {
		accounts = append(accounts, ledger.Account{ID: ledger.AccountID(i + 1), BankAccount: 1, Number: number, Name: "示例" + string(rune('甲'+i))})
	}
	return match.NewDirectory(accounts, nil)
}

func TestOnlyAWholeNumberNamesAPrisoner(t *testing.T) {
	d := directory("4401000001", "4401000002", "2026", "B-0007", "0007")
	for memo, want := range map[string][]string{
		"4401000001 生活费":           {"4401000001"},
		"编号４４０１０００００１张三":           {"4401000001"},
		"4401 000 001":             {"4401000001"},
		"NO.4401000001 200元":       {"4401000001"},
		"4401000001,4401000001":    {"4401000001"},
		"4401000001 4401000002":    {"4401000001", "4401000002"},
		"编号4401-000001":            {"4401000001"},
		"for b-0007":               {"B-0007"},
		"给2026":                    {"2026"},
		"44010000012":              nil,
		"14401000001":              nil,
		"440100000":                nil,
		"6222 4401 0000 01":        nil,
		"2026-03-01 2026年 ¥2026":   nil,
		"2026.50 6222 2026 1234 X": nil,
	} {
		var got []string
		for _, account := range d.Mentions(&statement.Stored{Line: statement.Line{Memo: memo}}).Numbered {
			got = append(got, account.Number)
		}
		assert.Equal(t, want, got, memo)
	}
}

func TestDepositWaitsWholeOncePastACap(t *testing.T) {
	t.Parallel()
	yuan := func(n money.Amount) *money.Amount { return new(n * money.Yuan) }
	nextMonth := line(amount, nobody, zhang)
	nextMonth.BookedOn += 30
	for name, c := range map[string]struct {
		settings settings.Settings
		want     []string
	}{
		"at the cap for one":     {settings.Settings{DepositCap: yuan(500)}, []string{"deposit 1", "deposit 1", "deposit 1"}},
		"over the cap for one":   {settings.Settings{DepositCap: yuan(499)}, []string{"suspense", "suspense", "suspense"}},
		"the month starts again": {settings.Settings{MonthlyDepositCap: yuan(999)}, []string{"deposit 1", "suspense", "deposit 1"}},
		"the balance does not":   {settings.Settings{BalanceCap: yuan(1000)}, []string{"deposit 1", "deposit 1", "suspense"}},
	} {
		assert.Equal(t, c.want, world{settings: c.settings}.outcomes(line(amount, nobody, zhang), line(amount, nobody, zhang), nextMonth), name)
	}
}

func TestClosedAccountTakesOnlyWhatItOwes(t *testing.T) {
	t.Parallel()
	var limits match.DepositLimits
	closed, elsewhere := zhangs, zhangs
	closed.Status, closed.Owed, elsewhere.BankAccount = ledger.Closed, amount, 2
	assert.True(t, limits.Objection(new(line(amount, nobody, "")), &closed).IsZero())
	assert.Contains(t, limits.Objection(new(line(amount+1, nobody, "")), &closed).String(), "is closed")
	assert.Contains(t, limits.Objection(new(line(1, nobody, "")), &elsewhere).String(), "another bank account")
}

func TestSubAccountNamesItsOwnerAtItsOwnBankAccount(t *testing.T) {
	t.Parallel()
	d := match.NewDirectory([]ledger.Account{zhangs}, []match.SubAccountOwner{{SubAccountKey: match.SubAccountKey{BankAccount: 1, Number: "880001"}, Account: 1}})
	paid := line(amount, nobody, "")
	paid.SubAccount = "88-0001"
	assert.Equal(t, &zhangs, d.Mentions(&paid).BySubAccount)
	paid.BankAccount = 2
	assert.False(t, d.Mentions(&paid).Any())
}

func TestRegisteredPayerIsKnownByAccountBeforeName(t *testing.T) {
	t.Parallel()
	payer := match.Payer{Name: father.Name, Number: father.Account}
	for shown, want := range map[payout.Payee]bool{
		{Name: "WANG WU", Account: father.Account}: true, {Name: father.Name, Account: mother.Account}: false,
		{Name: "王 五"}: true, {Name: father.Name, Account: "6200****1234"}: true, {Name: mother.Name, Account: "6200****1234"}: false, {}: false,
	} {
		assert.Equal(t, want, payer.Paid(line(amount, shown, "").Line), "%+v", shown)
	}
	assert.NoError(t, payer.Check())
	assert.Error(t, match.Payer{Number: father.Account}.Check(), "it needs a name")
}

func TestRuleBooksOnlyItsOwnDirectionUpToItsAmount(t *testing.T) {
	t.Parallel()
	var w world
	w.Rules = []match.Rule{
		{Kind: ledger.KindFee, Words: "管理费", UpTo: 1000}, {Kind: ledger.KindFee, Words: "年费", UpTo: 1000, BankAccount: 2},
		{Kind: ledger.KindWage, Words: "劳动报酬", UpTo: amount},
	}
	assert.Equal(t, []string{"fee", unknown, "suspense", unknown},
		w.outcomes(line(-1000, nobody, "账户 管理费"), line(-1001, nobody, "管理费"), line(7, nobody, "管理费"), line(-5, nobody, "年费")))
	wage := w.plan(line(amount, father, zhang+" 劳动报酬"))[0].Orders[0].(ledger.Credit)
	assert.Equal(t, ledger.Into{Labour: amount}, wage.Into)

	assert.NoError(t, w.Rules[0].Check())
	for name, rule := range map[string]match.Rule{
		"another kind":  {Kind: ledger.KindDeposit, Words: "管理费", UpTo: 1},
		"one character": {Kind: ledger.KindFee, Words: " 费 ", UpTo: 1},
		"no amount":     {Kind: ledger.KindFee, Words: "管理费"},
	} {
		assert.Error(t, rule.Check(), name)
	}
}
