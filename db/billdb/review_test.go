package billdb_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/db/dbtest"
	"bursar/db/payoutdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/review"
)

func (r *rig) review(id ref.ID) review.Review {
	return read(r, func(ctx context.Context, tx *db.Tx) ([]review.Review, error) {
		return reviewdb.Of(ctx, tx, billdb.AboutBusiness(id))
	})[0]
}

func TestWhoeverCopiedARequestDoesNotApproveItsSignature(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	owed := r.stock(bill.Payable, r.face(), 1000)
	r.Do(r.Supervisor, func(tx *db.Tx) error {
		return billdb.RecordPortalOutcome(t.Context(), tx, dbtest.NewID(), request(bill.Present, owed.Face, 1, 1000))
	})
	id, err := r.tryAnswer(r.waiting()[0], true)
	require.NoError(t, err)
	require.Equal(t, "own_request", fault.Code(r.tryApprove(id)), "the supervisor typed the account that is to be paid")

	own := dbtest.NewID()
	endorsement := application(bill.Endorse, supplier, r.hold(1000), 1000, "")
	r.Do(r.Supervisor, func(tx *db.Tx) error {
		_, err := billdb.Apply(t.Context(), tx, own, endorsement)
		return err
	})
	assert.Equal(t, "own_request", fault.Code(r.tryApprove(own)))

	r.Supervisor = access.Staff(r.Clerk.Institution, "other", access.Supervisor)
	assert.Equal(t, bill.Underway, r.state(r.approve(id)))
}

func TestADiscountIsNotApprovedOnceTheCalendarChangesItsInterest(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	r.DB.Clock = func() time.Time { return time.Date(2027, time.January, 6, 2, 0, 0, 0, time.UTC) }
	day, face := calendar.Date(2027, time.January, 6), r.face()
	face.IssuedOn, face.MaturesOn = day-10, calendar.Date(2027, time.February, 5)
	discount := application(bill.Discount, acceptor, r.stock(bill.Receivable, face, 100_000*money.Yuan), 100_000*money.Yuan, "")
	discount.Terms = bill.Terms{Rate: 36_000, DiscountOn: day} // 10.00 a day

	// The Spring Festival runs from 5 to 13 February, and Sunday the 14th is worked: 39 days.
	stale, worked := r.apply(discount), calendar.Date(2027, time.February, 14)
	assert.Contains(t, fmt.Sprint(r.review(stale).Facts), "Discount interest 390.00")
	r.Do(r.Clerk, func(tx *db.Tx) error {
		return billdb.SetHolidays(t.Context(), tx, bill.Holiday{Day: worked, Name: "示例假日"}, worked)
	})
	assert.ErrorContains(t, r.tryApprove(stale), "the interest would now be 400.00")
	assert.Empty(t, r.trades(stale))

	require.NoError(t, r.decline(stale))
	assert.Equal(t, 400*money.Yuan, r.trades(r.approve(r.apply(discount)))[0].Interest)
}

func TestACorrectionEndsTheReviewOfTheWrongPiecesPayment(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	wrong := r.hold(1000)
	r.waitUntil(matures)
	paid := r.ask(func(ctx context.Context, tx *db.Tx, id ref.ID) (review.Review, error) {
		return billdb.AskToMarkPaid(ctx, tx, id, wrong, "")
	})
	r.approve(r.ask(correcting(bill.Correction{Piece: wrong.ID, Holder: wrong.Holder, Side: bill.Payable, Face: wrong.Face})))
	assert.Equal(t, "already_decided", fault.Code(r.tryApprove(paid)), "it spoke of money coming in, and would erase a debt")
	assert.Equal(t, []string{"H01 payable 1–1000 CS03 TF0301 1000"}, r.shelf())
}

func TestALockedOrSplitPieceIsNotRemoved(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	piece := r.hold(1000)
	removal := r.ask(correcting(bill.Correction{Piece: piece.ID, Remove: true}))
	endorsing := r.apply(application(bill.Endorse, supplier, piece, 400, ""))
	assert.Equal(t, "bill_locked", fault.Code(r.tryApprove(removal)))
	r.portalSays(r.approve(endorsing), bill.TypeSigned)
	assert.Equal(t, "bill_used", fault.Code(r.tryApprove(removal)))
	_, err := r.tryAsk(correcting(bill.Correction{Piece: r.inStock()[0].ID, Remove: true}))
	assert.Equal(t, "bill_used", fault.Code(err))
	assert.Equal(t, 1, r.importFlag(piece, bill.NoRisk).Known, "an export from before the split")
	assert.Equal(t, []string{"H01 receivable 401–1000 CS03 TF0301 600"}, r.shelf())
}

func TestASecondSignatureForOneRangeIsPointedOut(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	face := r.face()
	require.NoError(t, r.fromPortal(request(bill.Endorse, face, 1, 1000)))
	once := r.answer(true)
	assert.Empty(t, r.review(once).Warnings)
	r.portalSays(once, bill.TypeConfirmed)
	r.portalSays(r.approve(r.apply(application(bill.Endorse, acceptor, r.inStock()[0], 1000, ""))), bill.TypeSigned)

	require.NoError(t, r.fromPortal(request(bill.Endorse, face, 1, 1000)))
	twice, err := r.tryAnswer(r.waiting()[0], true)
	require.NoError(t, err)
	require.Len(t, r.review(twice).Warnings, 1)
	assert.Contains(t, r.review(twice).Warnings[0].String(), "already signed")
}

func TestAWithdrawnRequestIsNeitherRecordedAgainNorLeftToBeSigned(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	asked := request(bill.Endorse, r.face(), 1, 1000)
	withdrawn := bill.Message{Type: bill.TypeRevoked, Trade: asked.Trade}
	require.NoError(t, r.fromPortal(asked))
	signing := r.answer(true)
	assert.Equal(t, "request_locked", fault.Code(r.fromPortal(withdrawn)), "its approved signature could still be confirmed")
	r.portalSays(signing, bill.TypeRefused)
	require.NoError(t, r.fromPortal(withdrawn))
	assert.Equal(t, "request_ended", fault.Code(r.fromPortal(asked)))
}

func TestARequestThatDiffersFromTheBooksIsNotSigned(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	face := r.face()
	mistyped := request(bill.Endorse, face, 1001, 2000)
	mistyped.Bill.MaturesOn++
	require.NoError(t, r.fromPortal(mistyped))
	r.stock(bill.Receivable, face, 1000)
	_, err := r.tryAnswer(r.waiting()[0], true)
	assert.Equal(t, "face_differs", fault.Code(err), "its confirmation could never be recorded")
}

func TestACancelledPayoutIsPaidOneWayOnly(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	r.openChannel()
	r.fund(5000)
	owed := r.stock(bill.Payable, r.face(), 1000)
	require.NoError(t, r.fromPortal(request(bill.Present, owed.Face, 1, 1000)))
	signed := r.answer(true)
	r.portalSays(signed, bill.TypeConfirmed)
	cancel := func() {
		id := r.trades(signed)[0].Payout
		r.Do(r.Clerk, func(tx *db.Tx) error { return payoutdb.Cancel(t.Context(), tx, id, "mistake") })
		assert.Equal(t, billdb.Tally{Count: 1, Amount: 1000}, read(r, billdb.GetBacklog).Owing)
	}
	otherwise := func(ctx context.Context, tx *db.Tx, id ref.ID) (review.Review, error) {
		return billdb.AskPaidOtherwise(ctx, tx, id, signed, "debited")
	}
	cancel()
	overtaken := r.ask(otherwise)
	require.NoError(t, r.payOwing(signed))
	assert.Equal(t, "already_decided", fault.Code(r.tryApprove(overtaken)))
	assert.Equal(t, money.Amount(4000), r.House(ledger.BillProceeds).Available())

	cancel()
	r.approve(r.ask(otherwise))
	assert.Equal(t, "nothing_owing", fault.Code(r.payOwing(signed)))
	assert.Equal(t, money.Amount(5000), r.House(ledger.BillProceeds).Available())
}
