package prisoner_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

func TestADebtComesOutOfTheReserveAlone(t *testing.T) {
	for debt, want := range map[money.Amount]struct{ recovered, unpaid, payable money.Amount }{
		0: {0, 0, 600}, 120: {120, 0, 480}, 300: {300, 0, 300}, 350: {300, 50, 300},
	} {
		f := prisoner.FiguresOf(account(100, 200,
			hold(ledger.HoldReserve, 250, 0), hold(ledger.HoldReserve, 50, 0), hold(ledger.HoldDebt, 0, debt), hold(ledger.HoldJudgment, 0, 900)))
		assert.Equal(t, prisoner.SettlementFigures{Personal: 100, Labour: 200, Reserve: 300, Recovered: want.recovered, Unpaid: want.unpaid, Uncollected: 900}, f)
		assert.Equal(t, want.payable, f.Payable())
	}
}

func TestATransferCarriesEachBucket(t *testing.T) {
	f := prisoner.SettlementFigures{Personal: 100, Labour: 200, Reserve: 300, Recovered: 120}
	assert.Equal(t, ledger.ReceiptTerms{Amount: 480, Labour: 380, Reserve: 180, Carried: true, DueOn: today + 7}, f.Carried(today))
}

func TestASettlementFitsItsAccount(t *testing.T) {
	type terms = prisoner.SettlementTerms
	open, owing, closed, empty := account(100, 0), account(0, 0, hold(ledger.HoldDebt, 0, 1)), account(100, 0), account(0, 0)
	closed.Status, empty.Status = ledger.Closed, ledger.Closed
	for i, c := range []struct {
		account ledger.Account
		terms   terms
		want    string
	}{
		{open, terms{Kind: prisoner.Release, Day: today + 31}, ""},
		{open, terms{Kind: prisoner.Release, Day: today + 32}, "invalid_day on day"},
		{open, terms{Kind: prisoner.Release, Day: today - 3660}, ""},
		{open, terms{Kind: prisoner.Release, Day: today - 3661}, "invalid_day on day"},
		{open, terms{Kind: prisoner.Death, Day: today}, ""},
		{open, terms{Kind: prisoner.Death, Day: today + 1}, "invalid_day on day"},
		{open, terms{Kind: prisoner.Transfer, Day: today, Destination: "9100000009"}, ""},
		{open, terms{Kind: prisoner.Release, Day: today, Destination: "9100000009"}, "invalid_settlement on kind"},
		{open, terms{Day: today}, "invalid_settlement on kind"},
		{open, terms{Kind: prisoner.Remainder, Day: today}, "not_closed"},
		{closed, terms{Kind: prisoner.Remainder, Day: today}, ""},
		{closed, terms{Kind: prisoner.Release, Day: today}, "account_closed"},
		{empty, terms{Kind: prisoner.Remainder, Day: today}, "nothing_to_pay"},
		{owing, terms{Kind: prisoner.Release, Day: today}, "unpaid_debt on write_off"},
		{owing, terms{Kind: prisoner.Release, Day: today, WriteOff: true}, ""},
	} {
		c.terms.Reference = "释1号"
		assert.Equal(t, c.want, refusal(c.terms.Check(c.account, today)), i)
	}

	require.NoError(t, terms{Kind: prisoner.Release, Day: today}.CheckStay(today))
	assert.Equal(t, "invalid_day on day", refusal(terms{Kind: prisoner.Release, Day: today - 1}.CheckStay(today)))
}

func TestEachObstacleLeadsToWhereItIsDealtWith(t *testing.T) {
	links := func(a ledger.Account) (found []string) {
		for _, obstacle := range prisoner.Obstacles(a, "/accounts/1") {
			found = append(found, strings.TrimSuffix(obstacle.Link, "/"+ref.ID{}.String()))
		}
		return found
	}
	assert.Empty(t, links(account(1, 1, hold(ledger.HoldReserve, 5, 0), hold(ledger.HoldDebt, 0, 5), hold(ledger.HoldJudgment, 0, 5))))

	stuck := account(0, 0, hold(ledger.HoldPayout, 0, 5), hold(ledger.HoldJudgment, 1, 5), hold(ledger.HoldCourt, 0, 5))
	stuck.Stopped, stuck.InTransit = true, 1
	assert.Equal(t, []string{"/accounts/1", "/accounts/1/transactions", "/transactions", "/court-orders", "/accounts/1/holds"}, links(stuck))
}

func TestWhatASettlementsReviewerIsWarnedOf(t *testing.T) {
	type (
		terms   = prisoner.SettlementTerms
		figures = prisoner.SettlementFigures
	)
	own, some := payout.Payee{Name: "示例一"}, figures{Personal: 1}
	require.Empty(t, terms{Kind: prisoner.Release, Payee: own}.Warnings(some, own.Name))
	require.Empty(t, terms{Kind: prisoner.Death}.Warnings(figures{}, own.Name), "nobody is paid")
	for _, c := range []struct {
		terms   terms
		figures figures
		says    string
	}{
		{terms{Kind: prisoner.Release, Payee: payee("2")}, some, "not the prisoner"},
		{terms{Kind: prisoner.Release, Payee: own, Others: []prisoner.Share{{}}}, some, "not the prisoner"},
		{terms{Kind: prisoner.Death}, some, "heir"},
		{terms{Kind: prisoner.Release}, figures{Unpaid: 50}, "0.50 to the pool is written off"},
		{terms{Kind: prisoner.Transfer}, figures{Uncollected: 1}, "tell the court"},
		{terms{Kind: prisoner.Transfer, Destination: "9"}, figures{Uncollected: 1}, "go with the prisoner"},
	} {
		warnings := texts(c.terms.Warnings(c.figures, own.Name))
		require.Len(t, warnings, 1, c.says)
		assert.Contains(t, warnings[0], c.says)
	}
}

func TestSharesThatDoNotFitAreRefusedAtTheirField(t *testing.T) {
	share := func(account string, amount money.Amount) prisoner.Share {
		return prisoner.Share{Payee: payee(account), Amount: amount}
	}
	for want, others := range map[string][]prisoner.Share{
		"":                              {share("9300000001", 150), share("9300000002", 49)},
		"invalid_amount on amount_3":    {share("9300000001", 150), share("9300000002", 50)},
		"invalid_amount on amount_2":    {share("9300000001", 0)},
		"invalid_payee on to_account_2": {share("9100-000001", 1)},
		"invalid_payee on to_account_3": {share("9300000001", 1), share("none", 1)},
		"invalid_settlement":            make([]prisoner.Share, 8),
	} {
		_, err := prisoner.SettlementTerms{Kind: prisoner.Death, Payee: payee("9100000001"), Others: others}.ParseOthers(200)
		assert.Equal(t, want, refusal(err))
	}

	transfer := prisoner.SettlementTerms{Kind: prisoner.Transfer, Others: []prisoner.Share{share("9300000001", 1)}}
	_, err := transfer.ParseOthers(200)
	assert.Equal(t, "invalid_settlement", refusal(err))
	death := prisoner.SettlementTerms{Kind: prisoner.Death}
	assert.Equal(t, []int{1, 1, 8}, []int{transfer.MostPayees(200), death.MostPayees(0), death.MostPayees(200)})
}

func TestAcceptedSharesPayEveryoneAndLoseNoFen(t *testing.T) {
	accepted := 0
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		done := prisoner.Settlement{SettlementTerms: prisoner.SettlementTerms{Kind: prisoner.Death, Payee: payee("9100000001")}}
		done.Personal = money.Amount(1 + random.IntN(100))
		var asked money.Amount
		for i := range random.IntN(8) {
			other := prisoner.Share{Payee: payee(strconv.Itoa(9300 + i)), Amount: money.Amount(1 + random.IntN(20))}
			done.Others, done.OtherPayouts, asked = append(done.Others, other), append(done.OtherPayouts, ref.ID{}), asked+other.Amount
		}
		_, err := done.ParseOthers(done.Payable())
		require.Equal(t, asked < done.Personal, err == nil, "seed %d", seed)
		if err != nil {
			continue
		}
		accepted++
		shares, left := done.Shares(done.Payable()), done.Personal
		for _, share := range shares {
			require.Positive(t, share.Amount, "seed %d", seed)
			left -= share.Amount
		}
		require.Zero(t, left, "seed %d", seed)
		require.Len(t, done.Payouts(), len(shares), "seed %d", seed)
	}
	assert.Greater(t, accepted, 100)
	assert.Empty(t, prisoner.SettlementTerms{}.Shares(0))
	assert.Empty(t, prisoner.Settlement{}.Payouts())
}

func TestAShareHasComeBackUntilItIsPaidAgain(t *testing.T) {
	var payouts []payout.Payout
	for i, state := range []ledger.State{ledger.Success, ledger.Timeout, ledger.Failed, ledger.Reversed, ledger.Failed} {
		p := payout.Payout{Payee: payee(strconv.Itoa(i))}
		p.ID, p.State, p.Amount = ref.ID{byte(i)}, state, 100
		payouts = append(payouts, p)
	}
	returned := prisoner.ReturnedSharesOf([]prisoner.Settlement{{CameBack: []ref.ID{{4}}}}, payouts)
	assert.Equal(t, []ref.ID{{2}, {3}}, returned.IDs())
	assert.Len(t, returned.Facts(), 2)

	corrected := prisoner.Share{Payee: payout.Payee{Name: "示例2", Account: "9100000002"}}
	assert.Equal(t, []string{"The share of 1.00 was meant for 示例3, who is not a payee now."}, texts(returned.Warnings([]prisoner.Share{corrected})))
}
