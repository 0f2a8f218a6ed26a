package billdb_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/jobs/exchangesim"
)

func TestAPieceIsCutOnlyOnConfirmationAndWrittenOnOnlyOnceSigned(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{})
	piece := r.hold(1000)
	id := r.apply(application(bill.Endorse, supplier, piece, 300, exchangesim.Silent))
	assert.Equal(t, []string{"H01 receivable 1–1000 CS03 TF0301 700"}, r.shelf())
	r.approve(id)
	assert.Equal(t, []string{"H01 receivable 1–1000 CS03 TF0301 700"}, r.shelf())

	r.call()
	require.Equal(t, []string{"H01 receivable 1–300 CS03 TF0302 0", "H01 receivable 301–1000 CS03 TF0301 700"}, r.shelf())
	sent, kept := r.inStock()[0], r.inStock()[1]
	assert.Empty(t, r.back(sent))

	r.hear(bill.Message{Type: bill.TypeSigned, Trade: r.trades(id)[0].ID.String()})
	assert.Equal(t, []string{"H01 receivable 301–1000 CS03 TF0301 700"}, r.shelf())
	assert.Equal(t, bill.Done, r.state(id))
	assert.Equal(t, []string{"endorse 示例一厂→示例面料有限公司"}, r.back(sent))
	assert.Empty(t, r.back(kept))

	changes := read(r, func(ctx context.Context, tx *db.Tx) ([]bill.Change, error) { return billdb.PieceHistory(ctx, tx, sent) })
	assert.Equal(t, []bill.Event{bill.OnImport, bill.OnSplit, bill.OnBirth, bill.OnSend, bill.OnTransfer}, db.Map(changes, func(c bill.Change) bill.Event { return c.Event }))
	assert.Equal(t, "staff:clerk", changes[0].Actor)
	assert.Equal(t, id, changes[4].Business)
}

func TestARangeInTheMiddleTakesTwoSplitsAndLocksFollow(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{})
	piece := r.hold(1000)
	low := r.approve(r.apply(application(bill.Endorse, supplier, piece, 200, exchangesim.Lose+exchangesim.Refuse)))
	r.run(application(bill.Endorse, supplier, piece, 300, exchangesim.Silent))
	require.Equal(t, []string{
		"H01 receivable 1–200 CS03 TF0301 0", "H01 receivable 201–500 CS03 TF0302 0", "H01 receivable 501–1000 CS03 TF0301 500",
	}, r.shelf())
	assert.Len(t, r.pieces(billdb.PieceFilter{Stock: bill.SplitOut}), 2)

	r.wait(queryAfter)
	r.call()
	assert.Equal(t, bill.Undone, r.state(low))
	assert.Equal(t, "H01 receivable 1–200 CS03 TF0301 200", r.shelf()[0], "pieces are never merged")
}

func TestALockDividedByASplitIsSentAsTwoTrades(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{})
	piece := r.hold(1000)
	refused := r.approve(r.apply(application(bill.Endorse, supplier, piece, 200, exchangesim.Refuse)))
	middle := r.approve(r.apply(application(bill.Endorse, supplier, piece, 300, exchangesim.Lose)))
	r.call()
	require.Equal(t, bill.Undone, r.state(refused))
	require.Equal(t, []string{"H01 receivable 1–1000 CS03 TF0301 700"}, r.shelf(), "nothing is cut for a refusal")

	rest := r.apply(application(bill.Endorse, supplier, piece, 650, exchangesim.Silent))
	r.wait(queryAfter)
	r.call()
	require.Equal(t, bill.Done, r.state(middle))
	r.approve(rest)
	r.call()
	trades := r.trades(rest)
	require.Equal(t, []bill.Range{{Start: 1, End: 200}, {Start: 501, End: 950}}, db.Map(trades, func(t bill.Trade) bill.Range { return t.Range }))

	r.hear(bill.Message{Type: bill.TypeRejected, Trade: trades[0].ID.String()})
	r.hear(bill.Message{Type: bill.TypeSigned, Trade: trades[1].ID.String()})
	assert.Equal(t, bill.PartlyDone, r.state(rest))
	assert.Equal(t, []string{"H01 receivable 1–200 CS03 TF0301 200", "H01 receivable 951–1000 CS03 TF0301 50"}, r.shelf())
}

func TestWithdrawalRestoresOnlyOnceTheExchangeConfirms(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{})
	id := r.run(application(bill.Pledge, acceptor, r.hold(1000), 1000, exchangesim.Silent))
	require.NoError(t, r.withdraw(id))
	assert.Equal(t, []string{"H01 receivable 1–1000 CS03 TF0302 0"}, r.shelf())
	assert.Equal(t, "not_withdrawable", fault.Code(r.withdraw(id)))
	r.call()
	assert.Equal(t, []string{"H01 receivable 1–1000 CS03 TF0301 1000"}, r.shelf())
	assert.Equal(t, bill.Withdrawn, r.trades(id)[0].State)
}

func TestPledgeGuaranteeAndRelease(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{})
	piece := r.hold(1000)
	r.run(application(bill.Pledge, acceptor, piece, 1000, ""))
	r.run(application(bill.Guarantee, supplier, piece, 1000, ""))
	assert.Equal(t, []string{"H01 receivable 1–1000 CS03 TF0304 1000"}, r.shelf())
	_, err := r.tryApply(application(bill.Endorse, supplier, piece, 1, ""))
	assert.Equal(t, "bill_not_usable", fault.Code(err))
	r.run(application(bill.Release, acceptor, piece, 1000, ""))
	assert.Equal(t, []string{"H01 receivable 1–1000 CS03 TF0301 1000"}, r.shelf())
	assert.Equal(t, []string{"pledge 示例一厂→示例银行", "guarantee 示例一厂→示例面料有限公司", "release 示例一厂→示例银行"}, r.back(piece))
}

func (r *rig) issue(payee string) bill.Piece {
	r.run(bill.Application{Kind: bill.Issue, Holder: "H01", DraftAmount: 1000, Draft: bill.Face{
		Type: bill.BankAccepted, Payee: payee, Acceptor: acceptor.Name, MaturesOn: matures, Splittable: true, NoTransfer: true,
	}})
	return r.inStock()[0]
}

func TestIssueAcceptDeliverAndVoid(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{})
	voided := r.issue(supplier.Name)
	assert.True(t, voided.Face.Number.CheckDigitFits())
	r.run(application(bill.Void, bill.Party{}, voided, 1000, ""))
	assert.Len(t, r.pieces(billdb.PieceFilter{Status: bill.Terminated, Circulation: bill.Ended, Stock: bill.Out}), 1)

	drawn := r.issue(second.Name)
	assert.Equal(t, []string{"H01 payable 1–1000 CS01 TF0101 1000"}, r.shelf())
	r.run(application(bill.Accept, acceptor, drawn, 1000, ""))
	assert.Equal(t, []string{"H01 payable 1–1000 CS02 TF0101 1000"}, r.shelf())
	r.run(application(bill.Deliver, second, drawn, 1000, ""))
	r.answer(true)
	r.call()
	assert.Equal(t, []string{"H01 payable 1–1000 CS03 TF0303 1000", "H02 receivable 1–1000 CS03 TF0303 1000"}, r.shelf())
}

func TestATradeBetweenOurHoldersMakesTwoRecords(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{Repeat: 2, Shuffle: true})
	out := r.run(application(bill.Endorse, second, r.hold(1000), 400, ""))
	in := r.answer(true)
	r.call()
	assert.Equal(t, []string{"H02 receivable 1–400 CS03 TF0301 400", "H01 receivable 401–1000 CS03 TF0301 600"}, r.shelf())
	assert.Equal(t, []bill.BusinessState{bill.Done, bill.Done}, []bill.BusinessState{r.state(out), r.state(in)})
	assert.Equal(t, r.trades(out)[0].Bill, r.trades(in)[0].Bill)
	assert.Equal(t, []string{"endorse 示例一厂→示例二厂"}, r.back(r.inStock()[0]))

	out = r.run(application(bill.Endorse, second, r.inStock()[1], 600, ""))
	answering, err := r.tryAnswer(r.waiting()[0], true)
	require.NoError(t, err)
	require.NoError(t, r.withdraw(out))
	r.call()
	assert.Empty(t, r.waiting())
	assert.Equal(t, bill.Cancelled, r.state(answering))
	assert.Error(t, r.tryApprove(answering))
	assert.Empty(t, r.parked())
}

func TestARequestIsLockedByWhoeverAnswers(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{Repeat: 1})
	piece := r.hold(1000)
	r.run(application(bill.Endorse, supplier, piece, 400, ""))
	comeback := request(bill.Endorse, piece.Face, 101, 400)
	comeback.Terms.NoTransfer, comeback.Back = true, []bill.Endorsement{
		{Kind: bill.Endorse, From: first.Name, To: supplier.Name, On: today}, {Kind: bill.Guarantee, From: supplier.Name, To: acceptor.Name, On: today},
	}
	r.hear(comeback)
	r.hear(comeback)
	require.Len(t, r.waiting(), 1)

	declined, err := r.tryAnswer(r.waiting()[0], false)
	require.NoError(t, err)
	_, err = r.tryAnswer(r.waiting()[0], true)
	assert.Equal(t, "request_locked", fault.Code(err))
	require.NoError(t, r.decline(declined))

	r.answer(true)
	r.call()
	assert.Equal(t, "H01 receivable 101–400 CS03 TF0303 300", r.shelf()[0])
	assert.Equal(t, []string{"endorse 示例一厂→示例面料有限公司", "guarantee 示例面料有限公司→示例银行", "endorse 示例面料有限公司→示例一厂"}, r.back(r.inStock()[0]))

	r.hear(request(bill.Endorse, piece.Face, 1, 101))
	_, err = r.tryAnswer(r.waiting()[0], true)
	assert.Equal(t, "range_overlaps", fault.Code(err))
	refusal := r.answer(false)
	r.call()
	assert.Equal(t, bill.Done, r.state(refusal))
	assert.Len(t, r.inStock(), 2)
}

func TestSecurityIsHeldAndHandedBack(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{})
	face := r.face()
	for _, step := range []struct {
		kind  bill.Kind
		shelf []string
	}{{bill.Pledge, []string{"H01 security 1–500 CS03 TF0304 500"}}, {bill.Release, []string{}}} {
		r.hear(request(step.kind, face, 1, 500))
		r.answer(true)
		r.call()
		assert.Equal(t, step.shelf, r.shelf())
	}
}
