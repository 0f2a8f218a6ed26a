package bill_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/ref"
)

func endorsement() bill.Application {
	return bill.Application{Kind: bill.Endorse, Counterparty: supplier, Lines: []bill.Line{{Piece: 1, Amount: 300}, {Piece: 2, Amount: 45}}}
}

func TestAnApplicationOpensABusinessOfItsLines(t *testing.T) {
	typed := with(endorsement(), func(a *bill.Application) {
		a.Counterparty.Name, a.Counterparty.Account = " 示例面粉厂 ", "９100 000001"
	})
	b, err := typed.Open(ref.ID{1}, holder, today)
	require.NoError(t, err)
	assert.Equal(t, bill.Business{ID: ref.ID{1}, Holder: holder.ID, Kind: bill.Endorse, Counterparty: supplier, Amount: 345}, b)
}

func TestAnIssueIsDrawnByItsHolderToday(t *testing.T) {
	a := bill.Application{Kind: bill.Issue, Draft: piece(1, 1).Face, DraftAmount: 500}
	b, err := a.Open(ref.ID{1}, holder, today)
	require.NoError(t, err)
	assert.Equal(t, with(a.Draft, func(f *bill.Face) { f.Number, f.Drawer, f.IssuedOn = "", holder.Name, today }), b.Draft)
	assert.EqualValues(t, 500, b.Amount)

	a.DraftAmount = 0
	_, err = a.Open(ref.ID{1}, holder, today)
	assert.Equal(t, "invalid_amount on amount", refusal(err))
}

func TestAnApplicationThatIsWrongWhateverIsInStock(t *testing.T) {
	type application = bill.Application
	discount := func(terms bill.Terms) func(*application) {
		return func(a *application) { a.Kind, a.Terms = bill.Discount, terms }
	}
	for i, c := range []struct {
		change func(*application)
		want   string
	}{
		{func(a *application) { a.Kind = "sell" }, "invalid_kind on kind"},
		{func(a *application) { a.Kind = bill.Issue }, "invalid_lines on lines"},
		{func(a *application) { a.Lines = nil }, "invalid_lines on lines"},
		{func(a *application) { a.Lines[1].Piece = 1 }, "invalid_lines on lines"},
		{func(a *application) { a.Lines[1].Amount = -1 }, "invalid_amount on lines"},
		{func(a *application) { a.Counterparty.Account = "" }, "required on counterparty.account"},
		{func(a *application) { a.Counterparty = holder.Party }, "invalid_counterparty on counterparty.name"},
		{func(a *application) { a.Kind, a.Counterparty = bill.Accept, holder.Party }, ""},
		{func(a *application) { a.Kind, a.Counterparty = bill.Void, bill.Party{} }, ""},
		{func(a *application) { a.Kind, a.Terms.NoTransfer = bill.Pledge, true }, "invalid_terms on no_transfer"},
		{func(a *application) { a.Terms.BankInterest = 1 }, "invalid_terms on rate"},
		{discount(bill.Terms{Rate: 360_000, DiscountOn: today, ExtraDays: 30}), ""},
		{discount(bill.Terms{Rate: 360_001, DiscountOn: today}), "invalid_rate on rate"},
		{discount(bill.Terms{Rate: 1}), "required on discount_on"},
		{discount(bill.Terms{Rate: 1, DiscountOn: today, ExtraDays: 31}), "invalid_terms on extra_days"},
	} {
		_, err := with(endorsement(), c.change).Open(ref.ID{1}, holder, today)
		assert.Equal(t, c.want, refusal(err), i)
	}
}

func TestLinesSurviveAURL(t *testing.T) {
	text := bill.FormatLines(bill.LinesOf([]bill.Portion{{Piece: bill.Piece{ID: 1}, Take: 300}, {Piece: bill.Piece{ID: 2}, Take: 45}}))
	assert.Equal(t, "1:3.00,2:0.45", text)
	lines, err := bill.ParseLines(text)
	require.NoError(t, err)
	assert.Equal(t, endorsement().Lines, lines)
	for _, bad := range []string{"", "1", "x:1", "1:1,1:2"} {
		_, err := bill.ParseLines(bad)
		assert.Equal(t, "invalid_lines", fault.Code(err), bad)
	}
}

func TestABusinessEndsAsItsTradesDo(t *testing.T) {
	type trades = []bill.TradeState
	endorse, rejecting := bill.Business{Kind: bill.Endorse}, bill.Business{Kind: bill.Endorse, Request: 1}
	assert.Equal(t, bill.Underway, endorse.Progress(trades{bill.Signed, bill.Confirmed}))
	assert.Equal(t, bill.Done, endorse.Progress(trades{bill.Signed, bill.Signed}))
	assert.Equal(t, bill.PartlyDone, endorse.Progress(trades{bill.Signed, bill.Withdrawn}))
	assert.Equal(t, bill.Undone, endorse.Progress(trades{bill.Refused, bill.Rejected}))
	assert.Equal(t, bill.Done, rejecting.Progress(trades{bill.Rejected}))
}

func TestOnlyWhatAwaitsTheOtherSideIsWithdrawnAndOnce(t *testing.T) {
	for b, want := range map[bill.Business]bool{
		{Kind: bill.Endorse, State: bill.Underway}:                    true,
		{Kind: bill.Endorse, State: bill.Underway, Withdrawing: true}: false,
		{Kind: bill.Endorse, State: bill.Underway, Request: 1}:        false,
		{Kind: bill.Endorse, State: bill.AwaitingReview}:              false,
		{Kind: bill.Void, State: bill.Underway}:                       false,
	} {
		assert.Equal(t, want, b.Withdrawable(), "%+v", b)
	}
}

func TestABusinessEnteredAgainHasTheSameGist(t *testing.T) {
	gist := func(b bill.Business) []string { return b.Gist(holder, request(bill.Endorse)) }
	endorse := bill.Business{Kind: bill.Endorse, Counterparty: supplier}
	assert.Equal(t, gist(endorse), gist(with(endorse, func(b *bill.Business) {
		b.ID, b.Terms.Memo, b.Counterparty.Name = ref.ID{2}, "货款", "示例 面粉厂"
	})))

	seen := map[string]bool{}
	for i, b := range []bill.Business{
		endorse, {Kind: bill.Pledge, Counterparty: supplier}, {Kind: bill.Endorse, Counterparty: party("示例农场")},
		{Kind: bill.Endorse, Counterparty: supplier, Request: 5}, {Kind: bill.Endorse, Counterparty: supplier, Request: 5, Signs: true},
		{Kind: bill.Issue}, {Kind: bill.Issue, Draft: bill.Face{Payee: "示例农场"}},
	} {
		key := strings.Join(gist(b), "|")
		assert.False(t, seen[key], i)
		seen[key] = true
	}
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

func TestOnlyTradesThatStandAreSummed(t *testing.T) {
	trade := func(state bill.TradeState, fen int64) bill.Trade {
		return bill.Trade{State: state, Range: bill.Range{Start: 1, End: fen}, Interest: 1}
	}
	amount, interest := bill.Business{Kind: bill.Discount}.Standing([]bill.Trade{trade(bill.Signed, 500), trade(bill.Refused, 300), trade(bill.Sent, 20)})
	assert.Equal(t, []money.Amount{520, 2}, []money.Amount{amount, interest})
}
