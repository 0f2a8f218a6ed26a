package money

import (
	"strconv"
	"strings"
)

var (
	capitalDigits = []rune("零壹贰叁肆伍陆柒捌玖")
	capitalPlaces = [...]string{"", "拾", "佰", "仟"}
)

// Capitals writes an amount of yuan in the Chinese numerals that cannot be altered
// by a stroke, as a voucher or a receipt needs: 8,409.00 is 捌仟肆佰零玖元整. One with no
// fen ends in 整, so that nothing can be added to it. There is no 零 between 元 and 角.
func (a Amount) Capitals() string {
	digits, negative := strings.CutPrefix(strconv.FormatInt(int64(a), 10), "-")
	digits = strings.Repeat("0", max(2-len(digits), 0)) + digits
	yuan, jiao, fen := digits[:len(digits)-2], digits[len(digits)-2]-'0', digits[len(digits)-1]-'0'

	var words strings.Builder
	if negative {
		words.WriteString("负")
	}
	switch {
	case a == 0:
		words.WriteString("零元")
	case yuan != "":
		words.WriteString(wholeCapitals(yuan) + "元")
	}
	switch {
	case jiao != 0:
		words.WriteString(string(capitalDigits[jiao]) + "角")
	case fen != 0 && yuan != "":
		words.WriteString("零")
	}
	if fen == 0 {
		return words.String() + "整"
	}
	return words.String() + string(capitalDigits[fen]) + "分"
}

// wholeCapitals writes one 零 for each run of zeros that a digit follows.
func wholeCapitals(digits string) string {
	var words strings.Builder
	for i, digit := range digits {
		place := len(digits) - 1 - i
		if digit != '0' {
			if i > 0 && digits[i-1] == '0' {
				words.WriteString("零")
			}
			words.WriteString(string(capitalDigits[digit-'0']) + capitalPlaces[place%4])
		}
		switch {
		case place > 0 && place%8 == 0:
			words.WriteString("亿")
		case place%8 == 4 && strings.Trim(digits[max(i-3, 0):i+1], "0") != "":
			words.WriteString("万")
		}
	}
	return words.String()
}
