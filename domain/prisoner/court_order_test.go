package prisoner_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

func TestAnOrdersTermsAreWithinTheirLimits(t *testing.T) {
	type terms = prisoner.OrderTerms
	for _, c := range []struct {
		change func(*terms)
		want   string
	}{
		{func(o *terms) { o.Priority, o.SharePercent = 99, 100 }, ""},
		{func(o *terms) { o.Kind = "" }, "invalid_order on kind"},
		{func(o *terms) { o.Priority = 0 }, "invalid_order on priority"},
		{func(o *terms) { o.Priority = 100 }, "invalid_order on priority"},
		{func(o *terms) { o.SharePercent = 0 }, "invalid_order on share"},
		{func(o *terms) { o.SharePercent = 101 }, "invalid_order on share"},
		{func(o *terms) { o.Total = 0 }, "invalid_amount on total"},
		{func(o *terms) { o.Reference = "" }, "required on reference"},
		{func(o *terms) { o.Authority = "" }, "required on authority"},
	} {
		order := terms{Kind: prisoner.Fine, Total: 1, HoldTerms: ledger.HoldTerms{Reference: "执1号", Authority: "示例法院", Priority: 1, SharePercent: 1}}
		c.change(&order)
		assert.Equal(t, c.want, refusal(order.Check()))
	}
}

func TestHowFarAnOrderOf100HasGot(t *testing.T) {
	for _, c := range []struct {
		order   prisoner.Order
		state   prisoner.OrderState
		open    bool
		dropped money.Amount
	}{
		{prisoner.Order{Paid: 10, Paying: 20, Held: 30, Wanted: 40}, prisoner.OrderCollecting, true, 0},
		{prisoner.Order{Held: 100}, prisoner.OrderCollected, true, 0},
		{prisoner.Order{Paid: 99, Paying: 1}, prisoner.OrderCollected, false, 0},
		{prisoner.Order{Paid: 100}, prisoner.OrderPaid, false, 0},
		{prisoner.Order{Paid: 30}, prisoner.OrderEnded, false, 70},
	} {
		c.order.Total = 100
		assert.Equal(t, c.state, c.order.State())
		assert.Equal(t, c.open, c.order.IsOpen(), c.state)
		assert.Equal(t, c.dropped, c.order.Dropped(), c.state)
	}
}

func TestAnOrdersSealCoversWhoGetsHowMuchOfWhoseMoney(t *testing.T) {
	seen := map[string]bool{}
	for i, order := range []prisoner.Order{
		{}, {ID: ref.ID{1}}, {Prisoner: account(0, 0)}, {OrderTerms: prisoner.OrderTerms{Total: 1}},
		{OrderTerms: prisoner.OrderTerms{Creditor: payout.Payee{Account: "1"}}}, {OrderTerms: prisoner.OrderTerms{Creditor: payout.Payee{Bank: "1"}}},
	} {
		hash := string(order.Content().Hash())
		assert.False(t, seen[hash], i)
		seen[hash] = true
	}
}
