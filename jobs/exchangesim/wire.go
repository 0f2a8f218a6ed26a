package exchangesim

import (
	"encoding/json"
	"strconv"
	"strings"
)

// Application is a message from a member. The simulator has its own wire types,
// so that it does not mirror the client's mistakes.
type Application struct {
	ID      string `json:"id"`
	Type    string `json:"type"`
	Trade   string `json:"trade"`
	Request string `json:"request"`
	Sign    bool   `json:"sign"`
	Kind    string `json:"kind"`
	InHouse bool   `json:"in_house"`
	To      struct {
		Name string `json:"name"`
	} `json:"to"`
	Bill struct {
		Number   string `json:"number"`
		Type     string `json:"type"`
		IssuedOn string `json:"issued_on"`
	} `json:"bill"`
	Range struct {
		Start int64 `json:"start"`
		End   int64 `json:"end"`
	} `json:"range"`
	Amount   string `json:"amount"`
	Interest string `json:"interest"`
	Terms    struct {
		Memo string `json:"memo"`
	} `json:"terms"`
}

// fits reports whether the range, if there is one, is worth the amount.
func (a Application) fits() bool {
	fen, err := strconv.ParseInt(strings.Replace(a.Amount, ".", "", 1), 10, 64)
	return err == nil && fen > 0 && (a.Range.End == 0 || a.Range.End-a.Range.Start+1 == fen)
}

func (a Application) overlaps(other Application) bool {
	return a.Bill.Number == other.Bill.Number && a.Range.Start <= other.Range.End && other.Range.Start <= a.Range.End
}

// notice is the exchange's word about a trade.
type notice struct {
	ID     string `json:"id"`
	Type   string `json:"type"`
	Trade  string `json:"trade"`
	Number string `json:"number,omitempty"`
	Reason string `json:"reason,omitempty"`
}

type delivery struct {
	Receipt string          `json:"receipt"`
	Message json.RawMessage `json:"message"`
}

// checkDigit is ISO 7064 MOD 11,10.
func checkDigit(digits string) string {
	product := 10
	for _, digit := range digits {
		sum := (product + int(digit-'0')) % 10
		if sum == 0 {
			sum = 10
		}
		product = 2 * sum % 11
	}
	return strconv.Itoa((11 - product) % 10)
}
