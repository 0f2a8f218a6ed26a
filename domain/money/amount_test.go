package money_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/money"
)

func TestParse(t *testing.T) {
	for text, fen := range map[string]money.Amount{
		"50": 5000, "50.170": 5017, "-8.5": -850, "+1,000.00": 100000,
		" ¥1,020.00 ": 102000, "￥１２．５０": 1250, "99999999999.99": money.Max,
	} {
		got, err := money.Parse(text)
		require.NoError(t, err, text)
		require.Equal(t, fen, got, text)
	}
	for _, text := range []string{"", "abc", "1.005", "1e3", "NaN", "1,00", "0,100", "12,34.00", "1 000", "100000000000",
		"100000000000.00", "-92233720368547758.08", ".50", "-.05", "1.-5", "1_0.00"} {
		_, err := money.Parse(text)
		require.Equal(t, "invalid_amount", fault.Code(err), text)
	}
}

func TestAnAmountIsPrintedAsDecimalDoesAndReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	amounts := []money.Amount{0, 5, -5, 100, -100, money.Max, -money.Max, money.Max + 1, math.MaxInt64, math.MinInt64}
	for range 2000 {
		amounts = append(amounts, money.Amount(int64(random.Uint64())>>random.IntN(64)))
	}
	for _, amount := range amounts {
		require.Equal(t, amount.Decimal().StringFixed(2), amount.String())
		read, err := money.Parse(amount.String())
		if amount < -money.Max || amount > money.Max {
			require.Error(t, err, amount)
			continue
		}
		require.NoError(t, err)
		require.Equal(t, amount, read)
	}
}

func TestGrouped(t *testing.T) {
	for fen, text := range map[money.Amount]string{0: "0.00", -5: "-0.05", 99999: "999.99", -123456789: "-1,234,567.89"} {
		require.Equal(t, text, fen.Grouped())
	}
}

func TestAShareLeavesTheOddFenWithTheRest(t *testing.T) {
	require.Equal(t, []money.Amount{5000, 29, -29, 0, money.Max},
		[]money.Amount{money.Amount(10001).Percent(50), money.Amount(99).Percent(30), money.Amount(-99).Percent(30), money.Amount(1).Percent(99), money.Max.Percent(100)})
}

func TestATransactionsAmountIsFromOneFenToTheLargest(t *testing.T) {
	for text, want := range map[string]money.Amount{
		"0.01": 1, "99,999,999,999.99": money.Max, "0": 0, "-0.01": 0, "x": 0, strings.Repeat("0", 64) + "1": 0,
	} {
		got, err := money.ParsePositive(text)
		require.Equal(t, want, got, text)
		require.Equal(t, want == 0, fault.Code(err) == "invalid_amount", text)
	}
}

func TestAnAmountIsTextInJSONAndFenInTheDatabase(t *testing.T) {
	amount := money.Amount(-123405)
	encoded, err := json.Marshal(amount)
	require.NoError(t, err)
	require.Equal(t, `"-1234.05"`, string(encoded))
	stored, err := amount.Value()
	require.NoError(t, err)
	require.Equal(t, int64(-123405), stored)

	require.NoError(t, json.Unmarshal([]byte(`"8.5"`), &amount))
	require.EqualValues(t, 850, amount)
	require.Error(t, json.Unmarshal([]byte(`8.5`), &amount), "a number could have been a float")
}
