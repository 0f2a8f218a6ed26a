package bill_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

var (
	today    = calendar.MustParse("2030-03-01")
	holder   = bill.Holder{ID: 1, Code: "H01", Party: party("示例工坊")}
	supplier = party("示例面粉厂")
)

func party(name string) bill.Party {
	return bill.Party{Name: name, Bank: "示例银行", Account: "9100000001"}
}

func units(start, end int64) bill.Range { return bill.Range{Start: start, End: end} }

// with returns the value after the change.
func with[T any](value T, change func(*T)) T {
	change(&value)
	return value
}

// refusal names a refusal by its code and, if it has one, its field.
func refusal(err error) string {
	refused, ok := fault.As(err)
	switch {
	case err == nil:
		return ""
	case !ok:
		return "no refusal: " + err.Error()
	case refused.Field == "":
		return refused.Code
	}
	return refused.Code + " on " + refused.Field
}

func facts(stated []phrase.Fact) (said []string) {
	for _, fact := range stated {
		said = append(said, string(fact.Label)+": "+fact.Value.String())
	}
	return said
}

// request asks the holder to sign for 10.00 of the bill that piece makes.
func request(kind bill.Kind) bill.Request {
	return bill.Request{ID: 5, Ref: "T1", Holder: holder.ID, Kind: kind, From: supplier, Face: piece(1, 1).Face, Range: units(1, 1000), State: bill.Waiting}
}

func labelled[T interface{ Label() phrase.Text }](t *testing.T, values ...T) {
	t.Helper()
	for _, value := range values {
		assert.NotEmpty(t, value.Label(), "%v", value)
	}
}

func TestEveryValueHasALabel(t *testing.T) {
	labelled(t, bill.BusinessStates...)
	labelled(t, bill.Statuses...)
	labelled(t, bill.Circulations...)
	labelled(t, bill.Risks...)
	labelled(t, bill.Stocks...)
	labelled(t, bill.Sides...)
	labelled(t, bill.Types...)
	labelled(t, bill.Exact, bill.Fewest, bill.Whole, bill.Nearest, bill.Farthest)
	labelled(t, bill.Free, bill.Claimed, bill.Away, bill.Gone)
	labelled(t, bill.Sent, bill.Confirmed, bill.Refused, bill.Signed, bill.Rejected, bill.Withdrawn)
	labelled(t, bill.Waiting, bill.RequestSigned, bill.RequestRejected, bill.RequestWithdrawn)
	labelled(t, bill.MessageQueued, bill.MessageDelivered, bill.MessageForPortal, bill.MessageHandled, bill.MessageParked, bill.MessageDismissed)
}

func piece(start, end int64) bill.Piece {
	units := bill.Range{Start: start, End: end}
	return bill.Piece{
		ID: 1, Holder: 1, Side: bill.Receivable, Range: units, Available: units.Amount(), State: bill.Fresh(bill.Received, bill.Negotiable),
		Face: bill.Face{
			Number: bill.NewNumber(bill.BankAccepted, "999", today-30, 1), Type: bill.BankAccepted, Splittable: true,
			Drawer: "示例纺织厂", Payee: "示例工坊", Acceptor: "示例银行", IssuedOn: today - 30, MaturesOn: today + 60,
		},
	}
}
