package money_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/money"
)

func TestCapitals(t *testing.T) {
	t.Parallel()
	for amount, want := range map[string]string{
		"0": "零元整", "0.01": "壹分", "0.10": "壹角整", "0.55": "伍角伍分", "1": "壹元整", "1.01": "壹元零壹分",
		"10": "壹拾元整", "15": "壹拾伍元整", "100": "壹佰元整", "101": "壹佰零壹元整", "110": "壹佰壹拾元整",
		"325.04": "叁佰贰拾伍元零肆分", "1010": "壹仟零壹拾元整", "1409.50": "壹仟肆佰零玖元伍角整",
		"1680.32": "壹仟陆佰捌拾元叁角贰分", "6007.14": "陆仟零柒元壹角肆分", "8409": "捌仟肆佰零玖元整",
		"10000": "壹万元整", "10000.01": "壹万元零壹分", "10001": "壹万零壹元整", "16409.02": "壹万陆仟肆佰零玖元零贰分",
		"100000": "壹拾万元整", "107000.53": "壹拾万零柒仟元伍角叁分", "123472.38": "壹拾贰万叁仟肆佰柒拾贰元叁角捌分",
		"1000100": "壹佰万零壹佰元整", "10010000": "壹仟零壹万元整", "100000000": "壹亿元整", "100000001": "壹亿零壹元整",
		"100001000": "壹亿零壹仟元整", "100010000": "壹亿零壹万元整", "1010000000": "壹拾亿零壹仟万元整",
		"99999999999.99": "玖佰玖拾玖亿玖仟玖佰玖拾玖万玖仟玖佰玖拾玖元玖角玖分", "-50.17": "负伍拾元壹角柒分", "-0.05": "负伍分",
	} {
		assert.Equal(t, want, money.MustParse(amount).Capitals(), amount)
	}
	assert.Equal(t, "壹万亿元整", (1_0000_0000_0000 * money.Yuan).Capitals(), "a sum may pass the largest amount")
}

func TestCapitalsReadBackAsTheSameAmount(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var amount money.Amount
		for range 13 {
			amount = amount*10 + money.Amount(random.IntN(10)*random.IntN(2)) // zeros are the hard part
		}
		words := amount.Capitals()
		require.Equal(t, amount, readCapitals(words), words)
		require.NotRegexp(t, "零[零万亿拾佰仟角分]|.零元|亿万", words)
	}
}

func readCapitals(words string) money.Amount {
	within := map[rune]money.Amount{'拾': 10, '佰': 100, '仟': 1000}
	fen := map[rune]money.Amount{'亿': 1e10, '万': 1e6, '元': 100, '角': 10, '分': 1}
	var total, group, digit money.Amount
	for _, word := range strings.TrimSuffix(words, "整") {
		switch {
		case within[word] != 0:
			group, digit = group+digit*within[word], 0
		case fen[word] != 0:
			total, group, digit = total+(group+digit)*fen[word], 0, 0
		default:
			digit = money.Amount(strings.IndexRune("零壹贰叁肆伍陆柒捌玖", word) / len("零"))
		}
	}
	return total
}
