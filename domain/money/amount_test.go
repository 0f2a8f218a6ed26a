package money_test

import (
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
	for _, text := range []string{"", "abc", "1.005", "1e3", "NaN", "1,00", "0,100", "12,34.00", "1 000", "100000000000"} {
		_, err := money.Parse(text)
		require.Equal(t, "invalid_amount", fault.Code(err), text)
	}
}

func TestGrouped(t *testing.T) {
	for fen, text := range map[money.Amount]string{0: "0.00", -5: "-0.05", 99999: "999.99", -123456789: "-1,234,567.89"} {
		require.Equal(t, text, fen.Grouped())
	}
}
