package bill_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/bill"
	"bursar/domain/money"
	"bursar/domain/ref"
)

func TestARequestThatCannotBeTrue(t *testing.T) {
	entry := bill.Endorsement{Kind: bill.Endorse, From: "甲", To: "乙", On: today}
	discounted := func(interest money.Amount) func(*bill.Request) {
		return func(r *bill.Request) { r.Kind, r.Terms, r.Interest = bill.Discount, discount.Terms, interest }
	}
	for i, c := range []struct {
		change func(*bill.Request)
		want   string
	}{
		{func(r *bill.Request) { r.Back = []bill.Endorsement{entry} }, ""},
		{func(r *bill.Request) { r.Back = slices.Repeat([]bill.Endorsement{entry}, 501) }, "invalid_bill"},
		{func(r *bill.Request) { r.Back = []bill.Endorsement{{Kind: bill.Present, On: today}} }, "invalid_bill"},
		{func(r *bill.Request) { r.Kind = bill.Void }, "invalid_kind on kind"},
		{func(r *bill.Request) { r.Ref = "" }, "required on ref"},
		{func(r *bill.Request) { r.Interest = 1 }, "invalid_terms"},
		{discounted(999), ""},
		{discounted(1000), "invalid_terms"},
		{discounted(-1), "invalid_terms"},
	} {
		assert.Equal(t, c.want, refusal(with(request(bill.Endorse), c.change).Check()), i)
	}
}

func TestARequestHasOneAnswer(t *testing.T) {
	r, sign := request(bill.Present), bill.Reply{Signs: true, PaidHow: "已扣款"}
	answer, err := r.Answer(ref.ID{1}, sign)
	require.NoError(t, err)
	assert.Equal(t, bill.Business{
		ID: ref.ID{1}, Holder: holder.ID, Kind: bill.Present, Counterparty: supplier, Amount: 1000, Request: r.ID, Signs: true, PaidHow: "已扣款",
	}, answer)
	unpaid, err := request(bill.Endorse).Answer(ref.ID{1}, sign)
	require.NoError(t, err)
	assert.Empty(t, unpaid.PaidHow)

	_, err = r.Answer(ref.ID{1}, bill.Reply{})
	assert.Equal(t, "required on memo", refusal(err), "a rejection says why")
	r.Business = ref.ID{1}
	require.NoError(t, r.CheckOpen(ref.ID{1}))
	assert.Equal(t, "request_locked", refusal(r.CheckOpen(ref.ID{2})))
	r.State = bill.RequestWithdrawn
	assert.Equal(t, "request_ended", refusal(r.CheckOpen(ref.ID{1})))
}

func TestNobodySignsForAFlaggedBillOrIsEndorsedAMaturedOne(t *testing.T) {
	due := piece(1, 1).Face.MaturesOn
	require.NoError(t, request(bill.Endorse).CheckSignable(bill.NoRisk, due-1))
	require.NoError(t, request(bill.Present).CheckSignable(bill.NoRisk, due))
	assert.Equal(t, "bill_matured", refusal(request(bill.Endorse).CheckSignable(bill.NoRisk, due)))
	assert.Equal(t, "bill_at_risk", refusal(request(bill.Present).CheckSignable(bill.ReportedLost, due)))
}

func TestWhatSigningDoesToOurBooks(t *testing.T) {
	drawer := bill.Holder{Party: party("示例纺织厂")}
	restricted := with(request(bill.Endorse), func(r *bill.Request) { r.Terms.NoTransfer = true })
	pays := bill.Effect{Moves: bill.Payable, By: bill.OnPay}
	for name, c := range map[string]struct {
		request bill.Request
		holder  bill.Holder
		want    bill.Effect
	}{
		"an endorsement":          {request(bill.Endorse), holder, bill.Effect{Gains: bill.Receivable, As: bill.Fresh(bill.Received, bill.Negotiable)}},
		"one not to be passed on": {restricted, holder, bill.Effect{Gains: bill.Receivable, As: bill.Fresh(bill.Received, bill.NotTransferable)}},
		"accepting":               {request(bill.Accept), holder, bill.Effect{Gains: bill.Payable, As: bill.Fresh(bill.Accepted, bill.AwaitingReceipt)}},
		"accepting our own":       {request(bill.Accept), drawer, bill.Effect{}},
		"recourse on an endorser": {request(bill.Recourse), holder, bill.Effect{Gains: bill.Receivable, As: bill.Fresh(bill.Matured, bill.InCollection)}},
		"recourse on the drawer":  {request(bill.Recourse), drawer, pays},
	} {
		assert.Equal(t, c.want, c.request.Effect(c.holder), name)
	}

	require.NoError(t, pays.Permits(piece(1, 100)))
	for want, change := range map[string]func(*bill.Piece){
		"bill_at_risk": func(p *bill.Piece) { p.Risk = bill.CourtFreeze },
		"bill_state":   func(p *bill.Piece) { p.State = bill.Fresh(bill.Issued, bill.AwaitingReceipt) },
	} {
		assert.Equal(t, want, refusal(pays.Permits(with(piece(1, 100), change))))
	}
	assert.True(t, piece(1000, 1100).ComesBy(request(bill.Endorse)))
	assert.False(t, piece(1001, 1100).ComesBy(request(bill.Endorse)))
	assert.False(t, piece(1, 1000).ComesBy(request(bill.Pledge)), "that brings security")
}

func TestEachKnownEntryCancelsOneOnTheBack(t *testing.T) {
	out, home := bill.Endorsement{Kind: bill.Endorse, From: "甲", To: "乙"}, bill.Endorsement{Kind: bill.Endorse, From: "乙", To: "甲"}
	assert.Equal(t, []bill.Endorsement{home, out}, bill.Request{Back: []bill.Endorsement{out, home, out}}.BackBeyond([]bill.Endorsement{out}))
}
