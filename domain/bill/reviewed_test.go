package bill_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/bill"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

var discount = bill.Business{
	Kind: bill.Discount, State: bill.AwaitingReview, Counterparty: supplier, Amount: 700, Terms: bill.Terms{Rate: 36_000, DiscountOn: today, Memo: "周转"},
}

func portion(p bill.Piece, take, interest money.Amount) bill.Portion {
	return bill.Portion{Piece: p, Take: take, Quote: bill.Quote{Interest: interest}}
}

func TestApprovalIsOfWhatWasReviewed(t *testing.T) {
	review := func(b bill.Business, h bill.Holder, portions ...bill.Portion) bill.Reviewed {
		return b.Particulars(h, bill.Request{}).With(portions)
	}
	whole := portion(piece(1, 1000), 700, 4)
	made := review(discount, holder, whole)

	sent := with(discount, func(b *bill.Business) { b.State, b.ByPortal, b.Approver = bill.Underway, true, "supervisor" })
	require.NoError(t, made.Check(review(sent, holder, portion(piece(1, 300), 300, 2), portion(piece(301, 1000), 400, 2))), "its piece was split")
	assert.Equal(t, "stale", refusal(made.Check(review(discount, holder, portion(piece(1, 1000), 700, 5)))))
	for i, now := range []bill.Reviewed{
		review(with(discount, func(b *bill.Business) { b.Counterparty.Account = "9100000002" }), holder, whole),
		review(discount, with(holder, func(h *bill.Holder) { h.Account = "9100000002" }), whole),
		review(discount, holder, with(whole, func(p *bill.Portion) { p.Piece.Face.Number = "other" })),
	} {
		require.ErrorIs(t, made.Check(now), bill.ErrBusinessChanged, i)
	}

	face := whole.Piece.Face
	require.NoError(t, made.CheckTrades([]bill.Trade{{Face: face, Range: units(1, 300)}, {Face: face, Range: units(501, 900)}}))
	require.ErrorIs(t, made.CheckTrades([]bill.Trade{{Face: face, Range: units(1, 701)}}), bill.ErrBusinessChanged)
	require.ErrorIs(t, made.CheckTrades([]bill.Trade{{Range: units(1, 700)}}), bill.ErrBusinessChanged, "of another bill")
}

func TestOnlyTheReviewedPayeeAndAmountArePaid(t *testing.T) {
	asked := with(request(bill.Present), func(r *bill.Request) { r.Interest = 4 })
	answer := bill.Business{Kind: bill.Present, Counterparty: supplier, Request: asked.ID, Signs: true}
	same, trade := answer.Particulars(holder, asked), bill.Trade{Range: asked.Range, Interest: 4}
	made := same.With(nil)
	require.NoError(t, made.CheckPayment(same, trade))
	assert.EqualValues(t, 996, trade.Proceeds())

	answer.Counterparty.Account = "9100000002"
	require.ErrorIs(t, made.CheckPayment(answer.Particulars(holder, asked), trade), bill.ErrBusinessChanged)
	require.ErrorIs(t, made.CheckPayment(same, bill.Trade{Range: asked.Range}), bill.ErrBusinessChanged)
	require.ErrorIs(t, made.CheckPayment(same, bill.Trade{Range: units(1, 1001), Interest: 4}), bill.ErrBusinessChanged)
}

func TestAStoredReviewKeepsItsFieldNames(t *testing.T) {
	var stored bill.Reviewed
	require.NoError(t, json.Unmarshal([]byte(`{"Business":{"No":3},"Account":"91","Asked":{"Ref":"T1"},"Takes":{"5":"7.00"},"Interest":"0.04"}`), &stored))
	assert.Equal(t, bill.Reviewed{
		Particulars: bill.Particulars{Business: bill.Business{No: 3}, Account: "91", Asked: bill.Asked{Ref: "T1"}},
		Takes:       map[bill.Number]money.Amount{"5": 700}, Interest: 4,
	}, stored)
}

func TestTheReviewerSeesWhoGetsWhatAtWhichPrice(t *testing.T) {
	assert.Subset(t, facts(discount.Facts(holder)),
		[]string{"Amount: 7.00", "Discounting bank: 示例面粉厂", "Other party’s account: 9100000001", "Yearly rate (%): 3.6", "Memo: 周转"})
	part, whole := portion(piece(1, 1000), 400, 3), portion(piece(1, 300), 300, 2)
	assert.Equal(t, []string{"Discount interest: 0.05", "Proceeds: 6.95"}, facts(discount.Terms.Price([]bill.Portion{part, whole})))
	assert.Contains(t, part.Summary().String(), "4.00 to be split from 10.00")
	assert.Contains(t, whole.Summary().String(), "all 3.00")

	early := bill.Present.Warnings([]bill.Portion{whole}, today)
	require.Len(t, early, 1)
	assert.Contains(t, early[0].String(), "60 days early")
	assert.Empty(t, bill.Present.Warnings([]bill.Portion{whole}, today+60))

	asked := with(request(bill.Discount), func(r *bill.Request) { r.Interest = 4 })
	assert.Subset(t, facts(asked.Facts()), []string{"Acceptor: 示例银行", "Can be transferred: Yes", "Discount interest: 0.04"})
	assert.Contains(t, asked.Payment("").String(), "pay 9.96 to 示例面粉厂")
	assert.Contains(t, asked.Payment("已扣款").String(), "No payout will be entered")
}

func TestSealsCoverWhatMovesBillsAndMoney(t *testing.T) {
	type sealed interface{ Content() seal.Content }
	p, r := piece(1, 100), request(bill.Discount)
	seen := map[string]bool{}
	for i, record := range []sealed{
		holder, with(holder, func(h *bill.Holder) { h.Account = "2" }),
		p, piece(2, 101), with(p, func(p *bill.Piece) { p.Holder++ }), with(p, func(p *bill.Piece) { p.Available-- }),
		with(p, func(p *bill.Piece) { p.Risk = bill.CourtFreeze }), with(p, func(p *bill.Piece) { p.Face.MaturesOn++ }),
		r, with(r, func(r *bill.Request) { r.From.Account = "2" }), with(r, func(r *bill.Request) { r.Interest++ }),
		bill.Trade{}, bill.Trade{Owing: true}, bill.Trade{Payout: ref.ID{1}}, bill.Trade{Range: p.Range},
	} {
		hash := string(record.Content().Hash())
		assert.False(t, seen[hash], i)
		seen[hash] = true
	}
}
