package table

import (
	"strings"

	"golang.org/x/text/currency"
)

var currencyNames = map[string]string{
	"¥": "CNY", "￥": "CNY", "元": "CNY", "RMB": "CNY", "RMB¥": "CNY", "CN¥": "CNY", "CNY¥": "CNY", "YUAN": "CNY", "156": "CNY",
	"人民币": "CNY", "人民币元": "CNY", "人民幣": "CNY",
	"฿": "THB", "บาท": "THB", "BAHT": "THB", "泰铢": "THB", "764": "THB",
	"$": "USD", "US$": "USD", "美元": "USD", "840": "USD",
	"HK$": "HKD", "港币": "HKD", "港元": "HKD",
	"€": "EUR", "EURO": "EUR", "欧元": "EUR", "978": "EUR",
	"£": "GBP", "英镑": "GBP", "₹": "INR", "NT$": "TWD",
	"日元": "JPY", "澳元": "AUD", "加元": "CAD", "新加坡元": "SGD", "瑞士法郎": "CHF", "澳门元": "MOP",
}

// Currency returns the ISO 4217 code for a code, a sign or a name, or "".
func Currency(text string) string {
	text = strings.ToUpper(strings.TrimSpace(text))
	if code, ok := currencyNames[text]; ok {
		return code
	}
	if len(text) == len("CNY") {
		if unit, err := currency.ParseISO(text); err == nil && text != "XXX" {
			return unit.String()
		}
	}
	return ""
}
