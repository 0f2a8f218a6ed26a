package bill_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
)

func TestSharesOfTheBanksInterestAddUpAndStayInProportion(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		worked, quoted := make([]money.Amount, 1+random.IntN(8)), money.Amount(1+random.IntN(9999))
		var total, shared money.Amount
		for i := range worked {
			worked[i] = money.Amount(1 + random.IntN(999))
			total += worked[i]
		}
		for i, share := range (bill.Terms{BankInterest: quoted}).Share(worked) {
			require.LessOrEqual(t, (share*total - quoted*worked[i]).Abs(), total, "within a fen, seed %d", seed)
			shared += share
		}
		require.Equal(t, quoted, shared, "seed %d", seed)
	}
}

// At 3.6%, 10,000.00 costs 1.00 a day. Holidays can add 14 days to the 60, and rounding a fen either way.
func TestTheBanksInterestMustBeOneThatHolidaysCouldExplain(t *testing.T) {
	check := func(quoted money.Amount, paidOn calendar.Day) string {
		portion := bill.Portion{Piece: piece(1, 1_000_000), Take: 1_000_000, Quote: bill.Quote{PaidOn: paidOn}}
		return refusal(bill.Terms{Rate: 36_000, DiscountOn: today, BankInterest: quoted}.CheckInterest([]bill.Portion{portion}))
	}
	const refused = "invalid_terms on bank_interest"
	for quoted, want := range map[money.Amount]string{5998: refused, 5999: "", 7401: "", 7402: refused} {
		assert.Equal(t, want, check(quoted, today+60), quoted)
	}
	assert.Empty(t, check(0, bill.PublishedThrough()))
	assert.Equal(t, "interest_needed on bank_interest", check(0, bill.PublishedThrough()+1))
}

func TestTheOtherSideGetsTheRateAndNotTheWholeInterest(t *testing.T) {
	sent, err := json.Marshal(bill.Terms{Rate: 26_200, BankInterest: 1}.Sent())
	require.NoError(t, err)
	assert.JSONEq(t, `{"rate":"2.62"}`, string(sent))
	var read bill.Terms
	require.NoError(t, json.Unmarshal(sent, &read))
	assert.Equal(t, bill.Terms{Rate: 26_200}, read)
}

func TestPublishedInterest(t *testing.T) {
	for _, c := range []struct {
		face, rate  string
		days, extra int
		interest    string
	}{
		{"500,000.00", "4.44", 323, 0, "19,918.33"},
		{"500,000.00", "4.50%", 323, 0, "20,187.50"},
		{"1,000,000.00", "2.62", 75, 0, "5,458.33"},
		{"500,000.00", "3.60", 76, 3, "3,950.00"},
		{"50.00", "3.6", 1, 0, "0.01"}, // exactly half a fen
		{"49.99", "3.6", 1, 0, "0.00"},
	} {
		rate, err := bill.ParseRate(c.rate)
		require.NoError(t, err)
		matures := today + calendar.Day(c.days)
		quote := bill.Terms{Rate: rate, DiscountOn: today, ExtraDays: c.extra}.Quote(money.MustParse(c.face), matures, calendar.Workdays{matures: true})
		assert.Equal(t, c.interest, quote.Interest.Grouped())
	}
	for _, text := range []string{"", "0", "-1", "36.0001", "2.62345", "1e1", "2,62"} {
		_, err := bill.ParseRate(text)
		assert.Equal(t, "invalid_rate", fault.Code(err), text)
	}
}

func TestMaturityRollsToAWorkingDay(t *testing.T) {
	saturday := calendar.MustParse("2030-03-02")
	assert.Equal(t, saturday-1, calendar.Workdays{}.Roll(saturday-1))
	assert.Equal(t, saturday+2, calendar.Workdays{}.Roll(saturday))
	assert.Equal(t, saturday+3, calendar.Workdays{saturday - 1: false, saturday + 2: false}.Roll(saturday-1))
	assert.Equal(t, saturday+1, calendar.Workdays{saturday + 1: true}.Roll(saturday), "a make-up day is worked")
	assert.Equal(t, 3, bill.Terms{Rate: 1, DiscountOn: saturday - 1}.Quote(1, saturday, nil).Days)
}

func TestTheBanksInterestIsSharedToTheFen(t *testing.T) {
	worked := []money.Amount{100, 100, 100}
	assert.Equal(t, worked, bill.Terms{}.Share(worked))
	assert.Equal(t, []money.Amount{103, 104, 103}, bill.Terms{BankInterest: 310}.Share(worked))
}
