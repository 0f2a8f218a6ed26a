package match_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/statement"
)

const (
	ask     = "ambiguous_match"
	unknown = "unexplained_debit"
)

func TestOnlyThePayeesAccountSettlesAnUnknownOutcome(t *testing.T) {
	t.Parallel()
	for shown, want := range map[payout.Payee]string{
		{Account: "6200 0000 0000 1234"}: "payout 0", {Account: "6200****1234"}: "payout 0", {Account: "xxx-x-x1234"}: "payout 0",
		{Name: "WANG WU", Account: father.Account}: "payout 0", {Name: "WANG WU", Account: "****1234"}: "payout 0",
		{}: ask, {Name: "王 五"}: ask, {Name: "王*"}: ask, {Account: "****"}: ask,
		{Name: "赵六"}: unknown, {Name: "王五一"}: unknown, {Account: "6200****5678"}: unknown,
		{Name: "王五", Account: mother.Account}: unknown, {Name: "赵六", Account: "****1234"}: unknown,
	} {
		assert.Equal(t, []string{want}, with(sent("a", father, ledger.Timeout)).outcomes(debit(shown)), "%+v", shown)
	}
}

func TestLineSettlesNothingThatItCannotHaveFollowed(t *testing.T) {
	t.Parallel()
	listed, yesterday := debit(father), debit(father)
	listed.Fingerprint, yesterday.BookedOn = "before", day-1
	for name, c := range map[string]struct {
		line statement.Stored
		want string
	}{
		"the same day, with no time": {debit(father), "payout 0"},
		"a clock two minutes behind": {at(11*time.Hour+58*time.Minute, debit(father)), "payout 0"},
		"ten minutes earlier":        {at(11*time.Hour+50*time.Minute, debit(father)), unknown},
		"the day before":             {yesterday, unknown},
		"seen by Farm beforehand":    {listed, unknown},
		"the bank's own correction":  {line(-amount, father, "冲正"), ask},
		"another amount":             {line(-amount-1, father, ""), "wrong_amount"},
	} {
		assert.Equal(t, []string{c.want}, with(sent("a", father, ledger.Timeout)).outcomes(c.line), name)
	}
}

func TestAmountAloneTiesOnlyWhatTheBankSaidItPaid(t *testing.T) {
	t.Parallel()
	paid, late := with(sent("a", father, ledger.Success)), debit(nobody)
	late.BookedOn += 5
	assert.Equal(t, []string{"payout 0"}, paid.outcomes(debit(nobody)))
	assert.Equal(t, []string{ask}, paid.outcomes(line(-amount, nobody, "账户管理费")))
	assert.Equal(t, []string{ask}, paid.outcomes(late))
	assert.Equal(t, []string{ask, ask}, paid.outcomes(debit(nobody), debit(nobody)))

	paid.Rules = []match.Rule{{Kind: ledger.KindFee, Words: "管理费", UpTo: amount}}
	assert.Equal(t, []string{"fee", "payout 0"}, paid.outcomes(line(-amount, nobody, "账户管理费"), debit(nobody)))
	paid.Payouts[0].Missing = true
	assert.Equal(t, []string{ask}, paid.outcomes(debit(nobody)))
}

func TestEqualPayoutsAreNeverSettledOnAGuess(t *testing.T) {
	t.Parallel()
	blank, later := debit(nobody), sent("b", mother, ledger.Success)
	later.Attempts[0].SentAt = noon.Add(time.Hour)
	two := func(first ledger.State, to payout.Payee, second ledger.State) world {
		return with(sent("a", father, first), sent("b", to, second))
	}
	for name, c := range map[string]struct {
		world world
		lines []statement.Stored
		want  []string
	}{
		"the payee tells":                   {two(ledger.Timeout, mother, ledger.Timeout), lines(debit(mother)), []string{"payout 1"}},
		"the reference tells":               {two(ledger.Timeout, father, ledger.Timeout), lines(debit(father), line(-amount, father, "PO"+ids("a").Short())), []string{"payout 1", "payout 0"}},
		"it may be that of the one we know": {two(ledger.Success, father, ledger.Timeout), lines(debit(father)), []string{ask}},
		"one payee has a line for each":     {two(ledger.Success, father, ledger.Timeout), lines(debit(father), debit(father)), []string{"payout 0", "payout 1"}},
		"blank lines for two unknowns":      {two(ledger.Timeout, mother, ledger.Timeout), lines(blank, blank), []string{ask, ask}},
		"blank lines for two that are paid": {two(ledger.Success, mother, ledger.Success), lines(blank, blank), []string{"payout 0", "payout 1"}},
		"one line too many":                 {with(later), lines(debit(mother), debit(mother)), []string{"payout 0", "paid_twice"}},
		"a repeat of one that failed":       {two(ledger.Timeout, father, ledger.Failed), lines(debit(father), debit(father)), []string{"payout 0", "paid_after_refund"}},
		"the times tell": {
			with(sent("a", father, ledger.Success), later), lines(at(12*time.Hour, blank), at(13*time.Hour, blank)), []string{"payout 0", "payout 1"},
		},
	} {
		assert.Equal(t, c.want, c.world.outcomes(c.lines...), name)
	}
}

func TestFileIsSettledByItsTotalAndPairedWithItsRefunds(t *testing.T) {
	t.Parallel()
	file := func(first, second ledger.State) world {
		w := with(sent("a", father, first), sent("b", mother, second))
		w.Payouts[0].File, w.Payouts[1].File = "P260302-ABCDEF", "P260302-ABCDEF"
		return w
	}
	whole, refund := line(-2*amount, nobody, "批量代发"), line(amount, nobody, "批量代发失败退款")
	reported := file(ledger.BankSubmitted, ledger.BankSubmitted)
	reported.Payouts[0].Reported = true
	for name, c := range map[string]struct {
		world world
		lines []statement.Stored
		want  []string
	}{
		"all paid":                    {file(ledger.BankSubmitted, ledger.BankSubmitted), lines(whole), []string{"payout 0 1"}},
		"a fee of the same total":     {file(ledger.BankSubmitted, ledger.BankSubmitted), lines(line(-2*amount, nobody, "年费")), []string{ask}},
		"only the paid are taken":     {file(ledger.Failed, ledger.BankSubmitted), lines(line(-amount, nobody, "批量代发")), []string{"payout 1"}},
		"the refund has not come":     {file(ledger.Failed, ledger.BankSubmitted), lines(whole), []string{"wrong_amount"}},
		"the debit has not come":      {file(ledger.Failed, ledger.BankSubmitted), lines(refund), []string{"suspense"}},
		"one failed and came back":    {file(ledger.Failed, ledger.BankSubmitted), lines(whole, refund), []string{"payout 1 0", "return 0"}},
		"all failed and came back":    {file(ledger.Failed, ledger.Failed), lines(whole, refund, refund), []string{"payout 0 1", "return 0", "return 1"}},
		"a failure awaits its review": {reported, lines(whole), []string{"wrong_amount"}},
	} {
		assert.Equal(t, c.want, c.world.outcomes(c.lines...), name)
	}
}

func TestOnlyTheBanksMarkMakesACreditAReturn(t *testing.T) {
	t.Parallel()
	flagged := line(amount, father, "")
	flagged.Reversal = true
	for name, c := range map[string]struct {
		line statement.Stored
		want string
	}{
		"the bank's term":               {line(amount, father, "退汇"), "return"},
		"the bank's flag":               {flagged, "return"},
		"the bank's column":             {summarised("汇款退回", line(amount, father, "户名不符")), "return"},
		"our reference":                 {line(amount, nobody, "PO"+ids("a").Short()), "return"},
		"less the bank's charge":        {line(amount-200, father, "退汇"), "return"},
		"an equal deposit":              {line(amount, father, zhang+" 生活费"), "deposit 1"},
		"a payer's words, for less":     {line(300*money.Yuan, father, zhang+" 用不完 退回给儿子"), "deposit 1"},
		"a payer's words, for as much":  {line(amount, father, zhang+" 用不完 退回给儿子"), "suspense"},
		"the term in the payer's field": {summarised("电子汇入", line(amount, father, "退汇")), "suspense"},
		"only the amount":               {line(amount, nobody, "退汇"), "suspense"},
		"from someone else":             {line(amount, mother, "退汇"), "suspense"},
		"for another prisoner":          {line(amount, father, "退汇 "+li), "suspense"},
		"a fee that is refunded":        {line(amount, nobody, "手续费退回"), "suspense"},
	} {
		assert.Equal(t, []string{c.want}, with(debited("a", father)).outcomes(c.line), name)
	}
	assert.Equal(t, []string{"suspense"}, with(debited("a", father), debited("b", father)).outcomes(flagged), "two fit")
	assert.Equal(t, []string{"suspense"}, with(debited("a", father), sent("b", father, ledger.Success)).outcomes(flagged), "one may lack its debit")
	assert.Equal(t, []string{"return 0", "return 0"}, with(debited("a", father)).outcomes(debit(father), line(amount, father, "退汇")), "it undoes the second payment")
}

func TestOnlyADebitThatMightBeThePayoutCounts(t *testing.T) {
	t.Parallel()
	p := sent("a", father, ledger.Timeout).Payout
	on := func(days calendar.Day, line statement.Stored) statement.Stored {
		line.BookedOn += days
		return line
	}
	listed := debit(nobody)
	listed.Fingerprint = "before"
	for name, c := range map[string]struct {
		line statement.Stored
		want bool
	}{
		"blank": {debit(nobody), true}, "to the payee, weeks later": {on(20, debit(father)), true},
		"to someone else": {debit(mother), false}, "blank, weeks later": {on(20, debit(nobody)), false},
		"before it": {on(-2, debit(father)), false}, "seen by Farm beforehand": {listed, false},
	} {
		assert.Equal(t, c.want, match.MayBeDebitOf(c.line, p, time.UTC), name)
	}
}

// BenchmarkPlan matches equal payouts, each to its own payee, among as many deposits.
func BenchmarkPlan(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint("lines=", count), func(b *testing.B) {
			var (
				w   world
				all []statement.Stored
			)
			for i := range count / 2 {
				payee := payout.Payee{Name: fmt.Sprint("示例", i), Account: strconv.Itoa(6_200_000_000 + i)}
				w.Payouts, all = append(w.Payouts, sent(payee.Name, payee, ledger.Success)), append(all, debit(payee), line(amount, payee, zhang+" 生活费"))
			}
			for b.Loop() {
				require.Len(b, slices.Collect(w.matcher(all...).Plan()), count)
			}
		})
	}
}
