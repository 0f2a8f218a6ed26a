package match_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/settings"
	"bursar/domain/statement"
)

func TestDepositIsBookedOnlyWhereNothingPointsElsewhere(t *testing.T) {
	t.Parallel()
	for memo, want := range map[string]string{
		zhang: "deposit 1", zhang + " 张三": "deposit 1", "编号4401-000014 赵六": "deposit 3", "4401000015张三丰": "deposit 4",
		li + " 王五": "deposit 2", li + " 李四 张三转交": "deposit 2", "十二监区" + zhao: "deposit 3",
		li + " 张三": "suspense", zhang + " 张三丰": "suspense", li + " 张山丰": "suspense", "一监区 " + li: "suspense",
		zhang + " " + li: "suspense", "张三": "suspense", "": "suspense", zhang + " 退汇": "suspense",
	} {
		assert.Equal(t, []string{want}, world{}.outcomes(line(amount, father, memo)), memo)
	}
	assert.Equal(t, []string{"deposit 2"}, world{}.outcomes(line(amount, payout.Payee{Name: "张三"}, li+" 张三")), "the payer's own name")
}

func TestPayersIdentifyOnlyOnceRegistered(t *testing.T) {
	t.Parallel()
	known := []match.Payer{{Account: 1, Name: father.Name, Number: father.Account}}
	for name, c := range map[string]struct {
		world      world
		memo, want string
	}{
		"registered":                        {world{registered: known}, "", "deposit 1"},
		"registered, with another number":   {world{registered: known}, li, "suspense"},
		"registered, and sure of another":   {world{registered: known}, li + " 李四", "deposit 2"},
		"registered for two":                {world{registered: append(known, match.Payer{Account: 2, Number: father.Account})}, "", "suspense"},
		"seen before":                       {world{seen: known}, "", "suspense"},
		"seen before, one slip away":        {world{seen: known}, li, "suspense"},
		"seen before, for another outright": {world{seen: known}, "4401007777", "deposit 5"},
		"not registered, where that counts": {world{settings: settings.Settings{RegisteredPayersOnly: true}}, zhang, "suspense"},
	} {
		assert.Equal(t, []string{c.want}, c.world.outcomes(line(amount, father, c.memo)), name)
	}
}

func TestPayerForManyPrisonersIsNoClue(t *testing.T) {
	t.Parallel()
	var all []statement.Stored
	for _, number := range []string{zhang, li, zhao, "4401000015", "4401007777"} {
		all = append(all, line(amount, father, number))
	}
	assert.Equal(t, []string{"deposit 1", "suspense"}, world{}.outcomes(all[:2]...))
	assert.NotContains(t, world{}.outcomes(all...), "suspense")
}

func TestWaitingCreditHasItsLikeliestCandidateFirst(t *testing.T) {
	t.Parallel()
	for memo, want := range map[string]string{
		li + " 张三": "prisoner:" + zhang, "一监区赵六": "prisoner:4401007777", "00014赵六": "prisoner:" + zhao, "张山丰": "prisoner:4401000015",
		li + "13800138000": "prisoner:" + li, "赵六": "", "生活费": "",
	} {
		got := ""
		if best := match.Favourite(world{}.matcher(line(amount, father, memo)).Suggest()[0]); best != nil {
			got = best.Key
		}
		assert.Equal(t, want, got, memo)
	}
	ranked := world{}.matcher(line(amount, father, li+" 张三")).Suggest()[0]
	assert.Equal(t, "The memo has the name of another prisoner, 张三.", ranked[1].Clues.Obstacles()[0].Say().String())
	assert.Equal(t, "house:fees", world{}.matcher(line(amount, nobody, "结息")).Suggest()[0][0].Key)
}

func TestReceiptsCashAndRulesNeedMoreThanTheAmount(t *testing.T) {
	t.Parallel()
	var w world
	w.Receipts = []ledger.Receipt{{MadeOn: day + 20, ReceiptTerms: ledger.ReceiptTerms{
		ID: ids("receipt"), Account: 20, Amount: 900 * money.Yuan, Payer: father.Name, PayerAccount: father.Account, Reference: "TX-2041",
	}}}
	for i, taken := range []money.Amount{80, 20} {
		w.Cash = append(w.Cash, ledger.Transaction{
			ID: ids("cash", strconv.Itoa(i)), Kind: ledger.KindCash, To: ledger.AccountID(i + 1), Uncleared: taken * money.Yuan,
			Details: ledger.Details{Batch: ids("sheet"), ValueDay: day},
		})
	}
	w.Rules = []match.Rule{{Kind: ledger.KindInterest, Words: "利息", UpTo: amount}}
	for name, c := range map[string]struct {
		line statement.Stored
		want string
	}{
		"the receipt's payer":                 {line(900*money.Yuan, father, ""), "receipt"},
		"its reference":                       {line(900*money.Yuan, mother, "贴现 TX-2041"), "receipt"},
		"only its amount":                     {line(900*money.Yuan, nobody, ""), "suspense"},
		"its reference, short":                {line(896*money.Yuan, father, "TX-2041"), "suspense"},
		"a deposit of its amount":             {line(900*money.Yuan, mother, zhang), "deposit 1"},
		"the sheet's total":                   {line(100*money.Yuan, nobody, "现金缴款"), "receipt"},
		"a deposit of that total":             {line(100*money.Yuan, nobody, "现金 "+zhang), "deposit 1"},
		"one receipt of the sheet":            {line(80*money.Yuan, nobody, ""), "suspense"},
		"the same, in a file with one column": {line(3*money.Yuan, mother, "还利息"), "suspense"},
		"interest":                            {line(3*money.Yuan, nobody, "季度利息"), "interest"},
		"a payer who writes of interest":      {summarised("电子汇入", line(3*money.Yuan, mother, "还利息")), "suspense"},
		"a deposit that speaks of interest":   {line(3*money.Yuan, mother, zhang+" 利息"), "deposit 1"},
	} {
		assert.Equal(t, []string{c.want}, w.outcomes(c.line), name)
	}
}

func TestDedicatedAccountIsItsOwnersUnlessTheLineMayBeOurs(t *testing.T) {
	t.Parallel()
	w := with(debited("a", father), sent("b", mother, ledger.Timeout))
	w.Bank.Kind = ledger.Dedicated
	pulled := line(amount, payout.Payee{Account: father.Account}, "")
	pulled.Fingerprint = "f1"
	assert.Equal(t, []string{"deposit 1", "bank_debit", ask, "suspense"},
		w.outcomes(line(7, father, ""), line(-7, nobody, "取款"), line(-amount, nobody, "账户管理费"), pulled))
}

func TestAPulledCreditThatMayBeAShortReturnWaitsForTheFile(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		amount money.Amount
		from   payout.Payee
		days   calendar.Day
		want   string
	}{
		"less a charge":     {amount - 5*money.Yuan, father, 1, "suspense"},
		"under half":        {amount/2 - 1, father, 1, "deposit 1"},
		"over a week later": {amount - 5*money.Yuan, father, 8, "deposit 1"},
		"from someone else": {amount - 5*money.Yuan, mother, 1, "deposit 1"},
	} {
		w := with(debited("a", father))
		w.Bank.Kind = ledger.Dedicated
		pulled := line(c.amount, payout.Payee{Account: c.from.Account}, "")
		pulled.Fingerprint, pulled.BookedOn = "f1", day+c.days
		assert.Equal(t, []string{c.want}, w.outcomes(pulled), name)
	}
}

func TestCashIsNoDepositWhileItsReceiptMayBeLost(t *testing.T) {
	t.Parallel()
	var w world
	w.Bank.Kind, w.ReceiptsLost = ledger.Dedicated, true
	assert.Equal(t, []string{"suspense", "deposit 1"}, w.outcomes(line(amount, nobody, "现金存入"), line(7, father, "")))
}
