package bill_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/bill"
	"bursar/domain/fault"
)

func TestAMessageThatCannotBeRead(t *testing.T) {
	for body, want := range map[string]string{
		`{"id":"m1","type":"signed"}`:      "",
		`{"id":"m1","reason":"\\u0000"}`:   "",
		`{"id":"m1","trade":"\u0000"}`:     "unreadable_message",
		`{"type":"signed"}`:                "unreadable_message",
		`{"id":"m1"`:                       "unreadable_message",
		`{"id":"m1","terms":{"rate":"0"}}`: "invalid_rate",
	} {
		_, err := bill.DecodeMessage([]byte(body))
		assert.Equal(t, want, fault.Code(err), body)
	}
	_, err := bill.DecodeMessage([]byte(`{"id":"m1"}` + strings.Repeat(" ", bill.MaxMessageBytes)))
	assert.Equal(t, "unreadable_message", fault.Code(err))
	assert.Equal(t, bill.Envelope{ID: "m1", Type: bill.TypeSigned}, bill.ReadEnvelope([]byte(`{"id":"m1","type":"signed","trade":"\u0000","amount":[]}`)))
}

func TestAMessageMakesARequestOfItsRangeAndAmount(t *testing.T) {
	want := with(request(bill.Endorse), func(r *bill.Request) { r.ID = 0 })
	m := bill.Message{Trade: "T1", Kind: bill.Endorse, From: supplier, Bill: want.Face, Range: units(1, 1000), Amount: 1000}
	got, err := m.AsRequest(holder.ID)
	require.NoError(t, err)
	assert.Equal(t, want, got)

	m.Range = bill.Range{}
	whole, err := m.AsRequest(holder.ID)
	require.NoError(t, err)
	assert.Equal(t, units(1, 1000), whole.Range)
	assert.False(t, whole.Face.Splittable)
	assert.True(t, got.Repeats(want))
	assert.False(t, got.Repeats(whole))

	m.Range = units(1, 999)
	_, err = m.AsRequest(holder.ID)
	assert.Equal(t, "range_mismatch on range", refusal(err))
}

func TestAMessageThatMayBeEarlyIsRetriedForAboutTwoHours(t *testing.T) {
	var waits []time.Duration
	var total time.Duration
	for tries := range 100 {
		if wait, retry := (bill.StoredMessage{Tries: tries}).RetryAfter(fault.NotFound("unknown_bill", "Early.")); retry {
			waits, total = append(waits, wait), total+wait
		}
	}
	assert.Equal(t, []time.Duration{2 * time.Second, 4 * time.Second, 8 * time.Second}, waits[:3])
	assert.Equal(t, (254+23*256)*time.Second, total, "seven doublings, then 23 of the longest wait")

	_, retry := bill.StoredMessage{}.RetryAfter(fault.Invalid("unknown_message", "Wrong."))
	assert.False(t, retry)
}

func TestWhatStaffMayRecordOfATrade(t *testing.T) {
	portal := bill.Business{Kind: bill.Endorse, ByPortal: true}
	for _, b := range []bill.Business{portal, {Kind: bill.Endorse, ByPortal: true, Withdrawing: true}, {Kind: bill.Issue, ByPortal: true}} {
		outcomes := bill.PortalOutcomes(b)
		assert.Equal(t, b.Withdrawing, slices.Contains(outcomes, bill.TypeWithdrawn))
		for _, outcome := range outcomes {
			require.NoError(t, b.CheckRecordable(outcome, false))
		}
	}
	require.NoError(t, portal.CheckRecordable(bill.TypeConfirmed, true))
	assert.Equal(t, "answer_in_house on outcome", refusal(portal.CheckRecordable(bill.TypeSigned, true)))
	assert.Equal(t, "not_withdrawing on outcome", refusal(portal.CheckRecordable(bill.TypeWithdrawn, false)))
	assert.Equal(t, "not_by_portal", refusal(portal.CheckRecordable(bill.TypeRevoked, false)))
	assert.Equal(t, "not_by_portal", refusal(bill.Business{Kind: bill.Endorse}.CheckRecordable(bill.TypeSigned, false)))
}

func TestWithAnExchangeStaffRecordOnlyWhatARestoreHasLost(t *testing.T) {
	linked := bill.Link{BaseURL: "https://exchange.example"}
	require.NoError(t, bill.Link{}.CheckRecordable(bill.TypeRequest, false))
	require.NoError(t, linked.CheckRecordable(bill.TypeRequest, true))
	assert.Equal(t, "not_by_portal", refusal(linked.CheckRecordable(bill.TypeRequest, false)))
	assert.Equal(t, "not_by_portal", refusal(linked.CheckRecordable(bill.TypeSigned, true)), "the exchange can be asked")
}
