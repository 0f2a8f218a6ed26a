package billdb_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/db/dbtest"
	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/fault"
)

func (r *rig) flag(piece bill.Piece, risk bill.Risk) {
	require.NoError(r.t, r.try(r.Clerk, func(ctx context.Context, tx *db.Tx) error {
		return billdb.FlagBill(ctx, tx, piece.Face.Number, risk, tx.Now, "court order")
	}))
}

func TestARefusedApplicationLeavesNoLock(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	good, frozen := r.hold(1000), r.hold(1000)
	r.flag(frozen, bill.CourtFreeze)
	lines := map[string]bill.Line{
		"bill_at_risk": {Piece: frozen.ID, Amount: 1},
		"unknown_bill": {Piece: 9999, Amount: 1},
	}
	before := r.shelf()
	for code, bad := range lines {
		a := application(bill.Endorse, supplier, good, 500, "")
		a.Lines = append(a.Lines, bad)
		_, err := r.tryApply(a)
		assert.Equal(t, code, fault.Code(err))
	}
	assert.Equal(t, before, r.shelf())
}

func TestEachKindIsOfferedExactlyWhatItMayUse(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	old := r.face()
	old.MaturesOn = today
	r.stock(bill.Receivable, old, 100)
	r.stock(bill.Payable, r.face(), 100)
	r.flag(r.hold(100), bill.Disputed)
	r.apply(application(bill.Endorse, supplier, r.hold(100), 40, ""))
	require.NoError(t, r.record(r.trades(r.run(application(bill.Pledge, acceptor, r.hold(100), 30, "")))[0], bill.TypeSigned))
	require.NoError(t, r.record(r.trades(r.run(application(bill.Endorse, supplier, r.hold(100), 30, "")))[0], bill.TypeConfirmed))

	for _, flow := range bill.Flows {
		var allowed []bill.Piece
		for _, piece := range r.pieces(billdb.PieceFilter{}) {
			if flow.Allows(piece, piece.Available, today) == nil {
				allowed = append(allowed, piece)
			}
		}
		assert.Equal(t, allowed, r.pieces(billdb.PieceFilter{For: flow.Kind}), flow.Kind)
	}
	assert.Len(t, r.pieces(billdb.PieceFilter{For: bill.Endorse, Acceptor: " 示例银行"}), 3)
	assert.Empty(t, r.pieces(billdb.PieceFilter{Acceptor: "示例"}), "an acceptor is matched whole")
}

func TestApprovalChecksTheRulesAgain(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	piece := r.hold(1000)
	id := r.apply(application(bill.Endorse, supplier, piece, 300, ""))
	r.flag(piece, bill.ReportedLost)
	assert.Equal(t, "bill_at_risk", fault.Code(r.tryApprove(id)))

	unflag := dbtest.NewID()
	require.NoError(t, r.try(r.Clerk, func(ctx context.Context, tx *db.Tx) error {
		_, err := billdb.AskToUnflag(ctx, tx, unflag, r.inStock()[0], "found")
		return err
	}))
	assert.Equal(t, bill.ReportedLost, r.inStock()[0].Risk)
	r.approve(unflag)

	r.exec(`update bill_businesses set counterparty = jsonb_set(counterparty, '{account}', '"1234"')`)
	assert.Equal(t, "business_changed", fault.Code(r.tryApprove(id)))
	r.exec(`update bill_businesses set counterparty = jsonb_set(counterparty, '{account}', '"8800000001"')`)
	r.waitUntil(matures)
	assert.Equal(t, "bill_matured", fault.Code(r.tryApprove(id)))

	require.NoError(t, r.decline(id))
	assert.Equal(t, bill.Declined, r.state(id))
	assert.EqualValues(t, 1000, r.inStock()[0].Available)
}

func TestImportSkipsWhatIsKnownAndRefusesWhatOverlaps(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	piece := r.hold(1000)
	require.NoError(t, r.record(r.trades(r.run(application(bill.Endorse, supplier, piece, 300, "")))[0], bill.TypeSigned))

	for _, known := range []bill.Range{{Start: 1, End: 1000}, {Start: 1, End: 300}, {Start: 301, End: 1000}} {
		imported, err := r.tryImport("H01", bill.Receivable, piece.Face, known)
		require.NoError(t, err)
		assert.Equal(t, bill.Imported{Rows: 1, Known: 1, Flags: map[bill.Number]bill.Risk{}}, imported)
	}
	_, err := r.tryImport("H01", bill.Receivable, piece.Face, bill.Range{Start: 1000, End: 1100})
	assert.EqualError(t, err, "Row 2: The range 1000–1100 overlaps 301–1000, which is in stock.")
	_, err = r.tryImport("H02", bill.Receivable, piece.Face, bill.Range{Start: 301, End: 1000})
	assert.Equal(t, "range_overlaps", fault.Code(err))
	other := piece.Face
	other.IssuedOn = calendar.Date(2030, 1, 1)
	_, err = r.tryImport("H01", bill.Receivable, other, bill.Range{Start: 2000, End: 2100})
	assert.Equal(t, "face_differs", fault.Code(err))
	assert.Len(t, r.inStock(), 1)
}

func TestAnotherInstitutionCannotUseOurBills(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	piece := r.hold(1000)
	other := &rig{Books: r.Another("P02", "2000000002"), t: t}
	other.Do(other.System, func(tx *db.Tx) error {
		return billdb.AddHolder(t.Context(), tx, bill.Holder{Code: "H01", Party: bill.Party{Name: first.Name, Account: "2000000002"}})
	})
	assert.Empty(t, other.inStock())
	_, err := other.tryApply(application(bill.Endorse, supplier, piece, 1, ""))
	assert.Equal(t, "unknown_bill", fault.Code(err))
}

func (r *rig) exec(sql string) {
	_, err := r.DB.Pool.Exec(r.t.Context(), sql)
	require.NoError(r.t, err)
}

func TestTheDatabaseRefusesOverlap(t *testing.T) {
	t.Parallel()
	r := newPortal(t)
	r.run(application(bill.Endorse, supplier, r.hold(1000), 300, ""))
	for constraint, sql := range map[string]string{
		"bill_locks_no_overlap": `insert into bill_locks (piece_id, business_id, amount, range_start, range_end, trade_id, made_at)
			select piece_id, business_id, 2, 300, 301, gen_random_uuid(), made_at from bill_locks limit 1`,
		"bill_pieces_no_overlap": `insert into bill_pieces (institution_id, bill_id, holder_id, side, range_start, range_end, available, status, circulation, risk, stock, seal)
			select institution_id, bill_id, 3 - holder_id, side, 1000, 1001, 2, status, circulation, risk, stock, seal from bill_pieces`,
		"append-only": `update bill_history set reason = ''`,
	} {
		_, err := r.DB.Pool.Exec(t.Context(), sql)
		assert.ErrorContains(t, err, constraint)
	}
}

func TestVerifyNamesEachDamage(t *testing.T) {
	t.Parallel()
	for says, sql := range map[string]string{
		"do not make 7.00":         `update bill_pieces set available = available + 1 where range_start = 301`,
		"do not make it up":        `update bill_pieces set range_start = 302, available = available - 1 where range_start = 301`,
		"its history ends in":      `update bill_pieces set risk = 'RS05' where range_start = 301`,
		"but a lock remains":       `update bill_businesses set state = 'done'`,
		"do not add up":            `update bill_businesses set amount = amount + 1`,
		"does not match the piece": `update bill_trades set state = 'sent'`,
	} {
		t.Run(says, func(t *testing.T) {
			t.Parallel()
			r := newPortal(t)
			piece := r.hold(1000)
			r.apply(application(bill.Endorse, supplier, piece, 100, ""))
			require.NoError(t, r.record(r.trades(r.run(application(bill.Endorse, supplier, piece, 300, "")))[0], bill.TypeConfirmed))
			require.Empty(t, r.billFaults())
			r.Tampered = true
			r.exec(sql)
			require.NotEmpty(t, r.billFaults())
			assert.Contains(t, strings.Join(r.billFaults(), "\n"), says)
		})
	}
}
