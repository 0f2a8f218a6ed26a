package bill_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/ref"
)

var today = calendar.MustParse("2030-03-01")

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

func TestNumber(t *testing.T) {
	made := bill.NewNumber(bill.Commercial, "999100000011", today, 7)
	read, err := bill.ParseNumber(made.Spaced())
	require.NoError(t, err)
	assert.Equal(t, made, read)
	assert.Equal(t, bill.Commercial, read.Type())
	assert.True(t, read.CheckDigitFits())
	for at := 1; at < len(made); at++ {
		mistyped := []byte(made)
		mistyped[at] = '0' + (mistyped[at]-'0'+1)%10
		assert.False(t, bill.Number(mistyped).CheckDigitFits(), "digit %d", at)
	}
	_, err = bill.ParseNumber("5.3E+29")
	assert.ErrorContains(t, err, "spreadsheet")
}

func TestParseRange(t *testing.T) {
	for text, want := range map[string]bill.Range{
		"101-100100": {101, 100100}, "000000000101,000000100100": {101, 100100}, "１０１－１０１": {101, 101}, "0": {}, "--": {}, "0,0": {},
	} {
		got, err := bill.ParseRange(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "5", "0-5", "9-8", "1-1000000000000", "1-2-3", "1.5-2"} {
		_, err := bill.ParseRange(text)
		assert.Equal(t, "invalid_range", fault.Code(err), text)
	}
}

func TestTenorIsSixCalendarMonths(t *testing.T) {
	face := piece(1, 1).Face
	face.IssuedOn, face.MaturesOn = calendar.MustParse("2029-08-31"), calendar.MustParse("2030-02-28")
	require.NoError(t, face.Check())
	face.MaturesOn++
	assert.ErrorContains(t, face.Check(), "must mature by 2030-02-28")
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

// Whatever state a flow may start from, the table must have every move that its
// trade can then make.
func TestEveryFlowCanEndEveryWay(t *testing.T) {
	for _, flow := range bill.Flows {
		for _, status := range flow.Statuses {
			for _, circulation := range flow.Circulations {
				before := bill.Fresh(status, circulation)
				waiting, err := before.After(bill.Business{Kind: flow.Kind}.Waiting())
				require.NoError(t, err, flow.Kind)
				assert.Error(t, flow.Permits(bill.Piece{Side: flow.Sides[0], State: waiting}, -1), "%s of a piece in a trade", flow.Kind)

				for _, end := range []bill.TradeState{bill.Signed, bill.Rejected} {
					_, err := waiting.After(flow.Ending(end, bill.Face{}, today))
					require.NoError(t, err, "%s %s", flow.Kind, end)
				}
				restored, err := waiting.After(flow.Ending(bill.Withdrawn, bill.Face{}, today))
				require.NoError(t, err)
				assert.Equal(t, before, restored, flow.Kind)
			}
		}
	}
}

func TestNothingHappensToAPieceOutOfStock(t *testing.T) {
	paid, err := bill.Fresh(bill.Matured, bill.Negotiable).After(bill.OnPay)
	require.NoError(t, err)
	assert.Equal(t, bill.State{Status: bill.Settled, Circulation: bill.Ended, Risk: bill.NoRisk, Stock: bill.Out}, paid)
	for _, event := range []bill.Event{bill.OnPay, bill.OnSend, bill.OnSplit, bill.OnFlag, bill.OnImport} {
		_, err := paid.After(event)
		assert.Equal(t, "bill_state", fault.Code(err), event)
	}
}

func TestTakeRefuses(t *testing.T) {
	endorse := bill.Business{ID: ref.ID{1}, Holder: 1, Kind: bill.Endorse}
	for code, spoil := range map[string]func(*bill.Piece, *bill.Business){
		"bill_not_splittable": func(p *bill.Piece, _ *bill.Business) { p.Face.Splittable = false },
		"bill_matured":        func(p *bill.Piece, _ *bill.Business) { p.Face.MaturesOn = today },
		"bill_at_risk":        func(p *bill.Piece, _ *bill.Business) { p.Risk = bill.CourtFreeze },
		"bill_not_usable":     func(p *bill.Piece, _ *bill.Business) { p.Circulation = bill.NotTransferable },
		"bill_not_in_stock":   func(p *bill.Piece, _ *bill.Business) { p.Stock = bill.SplitOut },
		"insufficient_bill":   func(p *bill.Piece, _ *bill.Business) { p.Available = 9 },
		"whole_piece_only":    func(_ *bill.Piece, b *bill.Business) { b.Kind = bill.Guarantee },
		"invalid_terms":       func(_ *bill.Piece, b *bill.Business) { b.Kind, b.Terms.DiscountOn = bill.Discount, today-1 },
		"invalid_counterparty": func(_ *bill.Piece, b *bill.Business) {
			b.Kind, b.Counterparty.Name = bill.Present, "示例通商银行"
		},
		"recourse_expired": func(p *bill.Piece, b *bill.Business) {
			b.Kind, p.State, p.Face.MaturesOn = bill.Recourse, bill.Fresh(bill.Matured, bill.InCollection), today.AddMonths(-7)
		},
	} {
		p, business := piece(1, 100), endorse
		spoil(&p, &business)
		after, err := business.Take(p, 10, today)
		assert.Equal(t, code, fault.Code(err))
		assert.Equal(t, p, after, code)
	}
}

func TestNewsInAnyOrder(t *testing.T) {
	endorse, issue, refusal := bill.Business{Kind: bill.Endorse}, bill.Business{Kind: bill.Issue}, bill.Business{Kind: bill.Endorse, Request: 1}
	for _, c := range []struct {
		business   bill.Business
		from, news bill.TradeState
		steps      []bill.TradeState
		contradict bool
	}{
		{endorse, bill.Sent, bill.Confirmed, []bill.TradeState{bill.Confirmed}, false},
		{endorse, bill.Sent, bill.Signed, []bill.TradeState{bill.Confirmed, bill.Signed}, false},
		{endorse, bill.Signed, bill.Confirmed, nil, false},
		{endorse, bill.Refused, bill.Refused, nil, false},
		{endorse, bill.Refused, bill.Confirmed, nil, true},
		{endorse, bill.Confirmed, bill.Refused, nil, true},
		{endorse, bill.Signed, bill.Withdrawn, nil, true},
		{issue, bill.Sent, bill.Confirmed, []bill.TradeState{bill.Confirmed, bill.Signed}, false},
		{issue, bill.Sent, bill.Rejected, nil, true},
		{refusal, bill.Sent, bill.Confirmed, []bill.TradeState{bill.Confirmed, bill.Rejected}, false},
		{refusal, bill.Sent, bill.Signed, nil, true},
	} {
		steps, err := c.business.Steps(c.from, c.news)
		assert.Equal(t, c.steps, steps, "%s, then %s", c.from, c.news)
		assert.Equal(t, c.contradict, err != nil, "%s, then %s", c.from, c.news)
	}
}

func TestARefusalQuotesOnlyPlainText(t *testing.T) {
	_, err := bill.ParseKind("\x00\u202eendorse")
	require.EqualError(t, err, "“endorse” is not a kind of bill business.")
}
