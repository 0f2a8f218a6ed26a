package billdb_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/ref"
	"bursar/domain/review"
)

// exported is a portal's export of one receivable piece of H01.
func exported(p bill.Piece, circulation bill.Circulation, risk bill.Risk) billdb.ImportFile {
	f := p.Face
	return billdb.ImportFile{Holder: "H01", Side: bill.Receivable, Data: fmt.Appendf(nil,
		"票据号码,子票区间,票面金额,出票日期,到期日,出票人,收款人,承兑人,流通标志,风险状态\n%s,%d-%d,%s,%s,%s,%s,%s,%s,%s,%s\n",
		f.Number, p.Range.Start, p.Range.End, p.Amount(), f.IssuedOn, f.MaturesOn, f.Drawer, f.Payee, f.Acceptor, circulation, risk)}
}

func (r *rig) importFile(file billdb.ImportFile) (imported bill.Imported, err error) {
	err = r.try(r.Clerk, func(ctx context.Context, tx *db.Tx) error {
		imported, err = file.Import(ctx, tx)
		return err
	})
	return imported, err
}

func (r *rig) importFlag(p bill.Piece, risk bill.Risk) bill.Imported {
	r.t.Helper()
	imported, err := r.importFile(exported(p, bill.Negotiable, risk))
	require.NoError(r.t, err)
	return imported
}

func (r *rig) unflag(piece bill.PieceID) {
	r.t.Helper()
	r.approve(r.ask(func(ctx context.Context, tx *db.Tx, id ref.ID) (review.Review, error) {
		now, err := billdb.GetPiece(ctx, tx, piece)
		require.NoError(r.t, err)
		return billdb.AskToUnflag(ctx, tx, id, now, "lifted")
	}))
}

func (r *rig) portalSays(business ref.ID, outcome bill.MessageType) {
	r.t.Helper()
	require.NoError(r.t, r.fromPortal(bill.Message{Type: outcome, Trade: r.trades(business)[0].ID.String()}))
}

func TestAnOlderExportNeverLightensAFlag(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	piece := r.hold(1000)
	r.importFlag(piece, bill.ReportedLost)
	r.importFlag(piece, bill.CourtFreeze)
	assert.Empty(t, r.importFlag(piece, bill.ReportedLost).Flags)
	piece.Range = bill.Range{Start: 1001, End: 2000}
	r.importFlag(piece, bill.ReportedLost)
	assert.Equal(t, []bill.Risk{bill.CourtFreeze, bill.CourtFreeze}, db.Map(r.inStock(), func(p bill.Piece) bill.Risk { return p.Risk }))
}

func TestAFlagOutlivesTheRemovalOfItsBill(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	piece := r.hold(1000)
	r.importFlag(piece, bill.CourtFreeze)
	removeAndImport := func(id bill.PieceID) bill.Piece {
		r.approve(r.ask(correcting(bill.Correction{Piece: id, Remove: true})))
		r.importFlag(piece, bill.NoRisk)
		return r.inStock()[0]
	}
	again := removeAndImport(piece.ID)
	require.Equal(t, bill.CourtFreeze, again.Risk)
	r.unflag(again.ID)
	assert.Equal(t, bill.NoRisk, removeAndImport(again.ID).Risk)
}

func TestAFlagIsClearedThoughNoPieceIsInStock(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	piece := r.hold(1000)
	r.importFlag(piece, bill.CourtFreeze)
	r.unflag(piece.ID)
	r.portalSays(r.approve(r.apply(application(bill.Endorse, supplier, piece, 1000, ""))), bill.TypeSigned)

	r.importFlag(piece, bill.CourtFreeze) // the old file again
	require.NoError(t, r.fromPortal(request(bill.Endorse, piece.Face, 1, 1000)))
	_, err := r.tryAnswer(r.waiting()[0], true)
	require.Equal(t, "bill_at_risk", fault.Code(err))
	r.unflag(piece.ID)
	r.portalSays(r.answer(true), bill.TypeConfirmed)
	assert.Equal(t, []string{"H01 receivable 1–1000 CS03 TF0301 1000"}, r.shelf())
}

func TestAnExportFlagsAKnownBillInTheMiddleOfATrade(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	piece := r.hold(1000)
	r.portalSays(r.approve(r.apply(application(bill.Endorse, supplier, piece, 1000, ""))), bill.TypeConfirmed)
	_, err := r.importFile(exported(piece, bill.Locked, bill.CourtFreeze))
	require.NoError(t, err)
	assert.Equal(t, bill.CourtFreeze, r.inStock()[0].Risk)

	piece.Face = r.face()
	_, err = r.importFile(exported(piece, bill.Locked, bill.NoRisk))
	assert.ErrorContains(t, err, "middle of a trade")
}

func TestABillThatIsBeingSignedForIsNotAlsoImported(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	coming := bill.Piece{Face: r.face(), Range: bill.Range{Start: 1, End: 1000}}
	require.NoError(t, r.fromPortal(request(bill.Endorse, coming.Face, 1, 1000)))
	signing := r.answer(true)
	_, err := r.importFile(exported(coming, bill.Negotiable, bill.NoRisk))
	require.Equal(t, "range_requested", fault.Code(err), "imported and passed on, it would arrive a second time")
	r.portalSays(signing, bill.TypeConfirmed)
	assert.Equal(t, 1, r.importFlag(coming, bill.NoRisk).Known)
	assert.Equal(t, []string{"H01 receivable 1–1000 CS03 TF0301 1000"}, r.shelf())
}
