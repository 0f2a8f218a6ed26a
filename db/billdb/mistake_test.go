package billdb_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/db/dbtest"
	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/review"
	"bursar/jobs/exchangesim"
)

type asking func(context.Context, *db.Tx, ref.ID) (review.Review, error)

func (r *rig) tryAsk(ask asking) (ref.ID, error) {
	id := dbtest.NewID()
	return id, r.try(r.Clerk, func(ctx context.Context, tx *db.Tx) error {
		_, err := ask(ctx, tx, id)
		return err
	})
}

func (r *rig) ask(ask asking) ref.ID {
	r.t.Helper()
	id, err := r.tryAsk(ask)
	require.NoError(r.t, err)
	return id
}

func (r *rig) fromPortal(m bill.Message) error {
	return r.try(r.Clerk, func(ctx context.Context, tx *db.Tx) error {
		return billdb.RecordPortalOutcome(ctx, tx, dbtest.NewID(), m)
	})
}

func correcting(c bill.Correction) asking {
	c.Reason = "mistyped"
	return func(ctx context.Context, tx *db.Tx, id ref.ID) (review.Review, error) {
		return billdb.AskToCorrect(ctx, tx, id, c)
	}
}

func TestANewerExportFlagsABillAndRevivesNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{})
	piece := r.hold(1000)
	r.run(application(bill.Endorse, supplier, piece, 400, ""))
	_, err := r.tryImport("H01", bill.Receivable, piece.Face, bill.Range{Start: 1, End: 100})
	assert.Equal(t, "range_gone", fault.Code(err))

	row := bill.ImportRow{Face: piece.Face, Range: bill.Range{Start: 401, End: 1000}, State: piece.State}
	for _, row.State.Risk = range []bill.Risk{bill.CourtFreeze, bill.NoRisk} {
		require.NoError(t, r.try(r.Clerk, func(ctx context.Context, tx *db.Tx) error {
			_, err := billdb.Import(ctx, tx, "H01", bill.Receivable, []bill.ImportRow{row})
			return err
		}))
		assert.Equal(t, bill.CourtFreeze, r.inStock()[0].Risk, "only a review clears a flag")
	}
	assert.Zero(t, r.inStock()[0].Usable())
	assert.Empty(t, r.pieces(billdb.PieceFilter{MinAvailable: 1}))

	ahead := r.face()
	ahead.IssuedOn = today + 1
	_, err = r.tryImport("H01", bill.Receivable, ahead, piece.Range)
	assert.ErrorContains(t, err, "has not come yet")
}

func TestAnUnusedPieceIsCorrectedOrRemovedUnderReview(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{})
	wrong := r.hold(1000)
	other, _ := read(r, billdb.ListHolders).ByCode("H02")
	c := bill.Correction{Piece: wrong.ID, Holder: other.ID, Side: bill.Payable, Face: wrong.Face}
	c.Face.MaturesOn++
	asked := r.ask(correcting(c))
	assert.Equal(t, []bill.Piece{wrong}, r.inStock())
	r.approve(asked)
	assert.Equal(t, []string{"H02 payable 1–1000 CS03 TF0301 1000"}, r.shelf())
	assert.Equal(t, matures+1, r.inStock()[0].Face.MaturesOn)
	assert.Equal(t, matures, r.pieces(billdb.PieceFilter{Stock: bill.Removed})[0].Face.MaturesOn, "the mistake stays on record")

	r.approve(r.ask(correcting(bill.Correction{Piece: r.inStock()[0].ID, Remove: true})))
	_, err := r.tryImport("H01", bill.Receivable, wrong.Face, wrong.Range)
	require.NoError(t, err)
	again := r.inStock()[0]

	late := r.ask(correcting(bill.Correction{Piece: again.ID, Remove: true}))
	r.run(application(bill.Pledge, acceptor, again, 1000, ""))
	assert.Equal(t, "bill_used", fault.Code(r.tryApprove(late)))
}

func TestARequestIsCopiedFromThePortalOnce(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	asked := request(bill.Endorse, r.face(), 1, 1000)
	require.NoError(t, r.fromPortal(asked))
	require.NoError(t, r.fromPortal(asked))
	mended := asked
	mended.From.Account = "8800000009"
	assert.Equal(t, "request_differs", fault.Code(r.fromPortal(mended)))
	mended.Trade = "portal-2"
	assert.Equal(t, "request_repeated", fault.Code(r.fromPortal(mended)))
	require.NoError(t, r.fromPortal(bill.Message{Type: bill.TypeRevoked, Trade: asked.Trade}))
	require.NoError(t, r.fromPortal(mended))
	require.Len(t, r.waiting(), 1)
	assert.Equal(t, mended.From, r.waiting()[0].From)

	ahead := request(bill.Endorse, r.face(), 1, 1000)
	ahead.Bill.IssuedOn = today + 1
	assert.ErrorContains(t, r.fromPortal(ahead), "has not come yet")
}

func TestAnIssueTakesThePortalsDate(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	id := r.apply(bill.Application{Kind: bill.Issue, Holder: "H01", DraftAmount: 1000, Draft: r.face()})
	r.waitUntil(today + 1)
	confirm := func(day calendar.Day) error {
		return r.fromPortal(bill.Message{Type: bill.TypeConfirmed, Trade: r.trades(id)[0].ID.String(), Number: bill.NewNumber(bill.BankAccepted, "999", day, 1)})
	}
	r.approve(id)
	assert.Equal(t, "invalid_bill_number", fault.Code(confirm(today+2)))
	require.NoError(t, confirm(today+1))
	drawn := r.inStock()[0]
	assert.Equal(t, today+1, drawn.Face.IssuedOn)

	drawn.Face.Number = bill.NewNumber(bill.BankAccepted, "999", today+1, 2)
	r.approve(r.ask(correcting(bill.Correction{Piece: drawn.ID, Holder: drawn.Holder, Side: drawn.Side, Face: drawn.Face})))
	assert.Equal(t, drawn.Face, r.trades(id)[0].Face)
}

func TestAReleaseGoesToThePledgeeAndAnEarlyPresentationIsPointedOut(t *testing.T) {
	t.Parallel()
	r := newRig(t, exchangesim.Options{})
	piece := r.hold(1000)
	r.run(application(bill.Pledge, acceptor, piece, 1000, ""))
	assert.Zero(t, r.inStock()[0].Usable())
	_, err := r.tryApply(application(bill.Release, supplier, piece, 1000, ""))
	assert.Equal(t, "invalid_counterparty", fault.Code(err))
	r.run(application(bill.Release, bill.Party{Bank: acceptor.Bank, Account: acceptor.Account}, piece, 1000, ""))
	assert.Equal(t, money.Amount(1000), r.inStock()[0].Usable())

	early := r.apply(application(bill.Present, acceptor, piece, 1000, ""))
	require.Len(t, r.review(early).Warnings, 1)
	assert.Contains(t, r.review(early).Warnings[0].String(), "89 days early")
}

func TestSecurityIsClosedAtMaturityUnderReview(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	require.NoError(t, r.fromPortal(request(bill.Pledge, r.face(), 1, 1000)))
	require.NoError(t, r.fromPortal(bill.Message{Type: bill.TypeConfirmed, Trade: r.trades(r.answer(true))[0].ID.String()}))
	held := r.inStock()[0]
	paid := func(ctx context.Context, tx *db.Tx, id ref.ID) (review.Review, error) {
		return billdb.AskToMarkPaid(ctx, tx, id, held, "")
	}
	_, err := r.tryAsk(paid)
	assert.Equal(t, "bill_not_matured", fault.Code(err))

	r.waitUntil(matures)
	assert.Equal(t, "review_needed", fault.Code(r.fromPortal(bill.AtMaturity(bill.Holder{Party: first}, held, bill.TypePaid, ""))))
	asked := r.ask(paid)
	assert.Len(t, r.inStock(), 1)
	assert.Empty(t, r.expected())
	r.approve(asked)
	assert.Empty(t, r.inStock())
	assert.Len(t, r.expected(), 1)
}

// passedOn returns a piece of H01 that has been endorsed away, and that business.
func (r *rig) passedOn() (bill.Piece, ref.ID) {
	piece := r.hold(1000)
	endorsed := r.approve(r.apply(application(bill.Endorse, supplier, piece, 1000, "")))
	r.portalSays(endorsed, bill.TypeSigned)
	return piece, endorsed
}

// signFor takes a request from the portal into stock.
func (r *rig) signFor(asked bill.Message) ref.ID {
	require.NoError(r.t, r.fromPortal(asked))
	signed := r.answer(true)
	r.portalSays(signed, bill.TypeConfirmed)
	return signed
}

func TestABillThatCameBackCanBeCorrected(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	gone, _ := r.passedOn()
	mistaken := request(bill.Endorse, r.face(), 1, 1000)
	mistaken.To = second
	r.signFor(mistaken)
	correctTo := func(holder bill.HolderID) {
		r.approve(r.ask(correcting(bill.Correction{Piece: r.inStock()[0].ID, Holder: holder, Side: gone.Side, Face: gone.Face})))
	}
	correctTo(r.inStock()[0].Holder)
	correctTo(gone.Holder)
	assert.Equal(t, []string{"H01 receivable 1–1000 CS03 TF0301 1000"}, r.shelf())

	other, _ := r.passedOn()
	_, err := r.tryAsk(correcting(bill.Correction{Piece: r.hold(1000).ID, Holder: other.Holder, Side: other.Side, Face: other.Face}))
	assert.Equal(t, "bill_known", fault.Code(err), "an import brings nothing back, even by way of a correction")
}

func TestACorrectedNumberReachesOnlyTheVoucherThatBroughtTheBill(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	r.openChannel()
	r.fund(1000)
	gone, endorsed := r.passedOn()
	mistyped := request(bill.Discount, gone.Face, 1, 1000)
	mistyped.Terms, mistyped.Interest = bill.Terms{Rate: 36_000, DiscountOn: today}, 9
	bought := r.signFor(mistyped)
	require.False(t, r.trades(bought)[0].Payout.IsZero())

	right := r.face()
	r.approve(r.ask(correcting(bill.Correction{Piece: r.inStock()[0].ID, Holder: gone.Holder, Side: gone.Side, Face: right})))
	assert.Equal(t, right.Number, r.trades(bought)[0].Face.Number)
	assert.Equal(t, gone.Face.Number, r.trades(endorsed)[0].Face.Number)
}
