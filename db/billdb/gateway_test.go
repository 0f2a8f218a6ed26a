package billdb_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/db/dbtest"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/jobs/exchangesim"
)

func TestSilenceKeepsTheLockAndAsksAgain(t *testing.T) {
	t.Parallel()
	for _, fate := range []string{exchangesim.Lose, exchangesim.Discard} {
		r := newRig(t, exchangesim.Options{})
		id := r.run(application(bill.Endorse, supplier, r.hold(1000), 300, fate))
		r.wait(queryAfter - time.Second)
		r.call()
		assert.Equal(t, []string{"H01 receivable 1–1000 CS03 TF0301 700"}, r.shelf(), fate)
		r.wait(time.Second)
		r.call()
		r.call() // an application that the exchange had lost is sent again
		assert.Equal(t, bill.Done, r.state(id), fate)
	}
}

func TestWorkQueuesWhileTheExchangeIsDown(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{})
	id := r.approve(r.apply(application(bill.Endorse, supplier, r.hold(1000), 300, "")))
	r.down.Store(true)
	require.Error(t, r.tryCall())
	assert.Contains(t, read(r, billdb.GetLink).Failure, "HTTP 503")
	assert.Equal(t, bill.Underway, r.state(id))

	r.down.Store(false)
	r.wait(time.Minute)
	r.call()
	assert.Equal(t, bill.Done, r.state(id))
	assert.Empty(t, read(r, billdb.GetLink).Failure)
}

func TestABadMessageIsParkedWithItsReasonAndChangesNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{Repeat: 1})
	piece := r.hold(1000)
	confirmed := r.trades(r.run(application(bill.Endorse, supplier, piece, 300, exchangesim.Silent)))[0].ID.String()
	before := r.shelf()

	changed := func(change func(*bill.Message)) bill.Message {
		m := request(bill.Endorse, r.face(), 1, 100)
		change(&m)
		return m
	}
	for says, m := range map[string]bill.Message{
		"not a type of message":  {Type: "telegram"},
		"We sent no trade":       {Type: bill.TypeSigned, Trade: dbtest.NewID().String()},
		"cannot be true":         {Type: bill.TypeRefused, Trade: confirmed},
		"not in our books":       {Type: bill.TypeFlag, Number: r.face().Number, Risk: bill.Disputed, At: start},
		"not a risk flag":        {Type: bill.TypeFlag, Number: piece.Face.Number, Risk: "RS99", At: start},
		"does not mature until":  {Type: bill.TypePaid, To: first, Number: piece.Face.Number, Range: bill.Range{Start: 301, End: 1000}, Amount: 700},
		"do not make up":         {Type: bill.TypePaid, To: first, Number: piece.Face.Number, Range: bill.Range{Start: 301, End: 400}, Amount: 100},
		"but the amount is 1.01": changed(func(m *bill.Message) { m.Amount++ }),
		"not a holder of ours":   changed(func(m *bill.Message) { m.To = supplier }),
		"not a bill number":      changed(func(m *bill.Message) { m.Bill.Number = "" }),
		"differs: Matures on":    changed(func(m *bill.Message) { m.Bill = piece.Face; m.Bill.MaturesOn++ }),
	} {
		count := len(r.parked())
		r.hear(m)
		require.Len(t, r.parked(), count+1, says)
		assert.Contains(t, r.parked()[0].Reason.String(), says)
	}
	for _, body := range []string{
		`7`, `{"type":"signed"}`, `{"id":"a\u0000"}`, `{"id":"b","amount":1.5}`, `{"id":"c","type":"risk","number":"\u0000","at":"2030-01-01T00:00:00Z"}`,
		`{"id":"d","type":"revoked","trade":"\u0000"}`, `{"id":"e","type":"\u0000"}`, `{"id":"f","type":"request","to":{"name":"\u0000"}}`,
		`{"id":"g","reason":"` + strings.Repeat("x", bill.MaxMessageBytes) + `"}`,
	} {
		count := len(r.parked())
		r.exchange.Deliver(member, []byte(body))
		r.call()
		require.Len(t, r.parked(), count+1, "%.60s", body)
	}
	assert.Equal(t, before, r.shelf())
	assert.Empty(t, r.waiting())
}

func TestAMessageThatCameEarlyIsHandledLater(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{})
	asked := request(bill.Endorse, r.face(), 1, 100)
	r.hear(bill.Message{Type: bill.TypeRevoked, Trade: asked.Trade})
	require.Len(t, r.parked(), 1)
	r.wait(time.Minute)
	r.hear(asked)
	assert.Empty(t, r.parked())
	assert.Empty(t, r.waiting())

	piece := r.hold(100)
	r.hear(bill.Message{Type: bill.TypeFlag, Number: piece.Face.Number, Risk: bill.NoRisk, At: start.Add(time.Second)})
	r.hear(bill.Message{Type: bill.TypeFlag, Number: piece.Face.Number, Risk: bill.CourtFreeze, At: start})
	assert.Equal(t, bill.NoRisk, r.inStock()[0].Risk, "the older flag arrived last")
}

func (r *rig) record(trade bill.Trade, outcome bill.MessageType) error {
	return r.try(r.Clerk, func(ctx context.Context, tx *db.Tx) error {
		return billdb.RecordPortalOutcome(ctx, tx, dbtest.NewID(), bill.Message{Type: outcome, Trade: trade.ID.String()})
	})
}

func TestInPortalModeAClerkRecordsTheAnswer(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	out := r.trades(r.run(application(bill.Endorse, second, r.hold(1000), 300, "")))[0]
	assert.Empty(t, read(r, billdb.OutgoingMessages), "nothing is ever sent")
	assert.Equal(t, "answer_in_house", fault.Code(r.record(out, bill.TypeSigned)))
	assert.Equal(t, "not_withdrawing", fault.Code(r.record(out, bill.TypeWithdrawn)))
	require.NoError(t, r.record(out, bill.TypeConfirmed))
	assert.Equal(t, "trade_contradicted", fault.Code(r.record(out, bill.TypeRefused)))

	require.NoError(t, r.record(r.trades(r.answer(true))[0], bill.TypeConfirmed))
	assert.Equal(t, []string{"H02 receivable 1–300 CS03 TF0301 300", "H01 receivable 301–1000 CS03 TF0301 700"}, r.shelf())
	assert.Empty(t, r.parked())
}

func TestTheExchangesAnswerCannotBeRecordedByHand(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{})
	id := r.approve(r.apply(application(bill.Endorse, supplier, r.hold(1000), 300, "")))
	assert.Equal(t, "not_by_portal", fault.Code(r.record(r.trades(id)[0], bill.TypeRefused)))
}
