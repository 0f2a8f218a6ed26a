package billdb_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/jobs/exchangesim"
)

const (
	clerks       = 4
	turnsEach    = 14
	unitsPerBill = 1000
)

var fates = []string{
	"", "", exchangesim.Refuse, exchangesim.Reject, exchangesim.Silent, exchangesim.Lose, exchangesim.Lose + exchangesim.Refuse, exchangesim.Discard,
}

// The seed fixes each clerk's choices and the exchange's shuffling. How the clerks
// interleave is the scheduler's, and the invariants must hold whichever way they do.
func TestConcurrentBusinessesLoseNoUnit(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			r := newRig(t, exchangesim.Options{Shuffle: true, Repeat: 2, Seed: seed})
			bills := []bill.Piece{r.hold(unitsPerBill), r.hold(unitsPerBill)}

			fateOf := make([]map[ref.ID]string, clerks)
			var working sync.WaitGroup
			for clerk := range fateOf {
				working.Go(func() { fateOf[clerk] = r.work(rand.New(rand.NewPCG(seed, uint64(clerk)))) })
			}
			working.Wait()
			for range 3 {
				r.wait(200 * queryAfter)
				r.call()
			}

			var signed []bill.Trade
			for _, fates := range fateOf {
				for id, fate := range fates {
					// The memo alone says how a business must end.
					want := bill.Undone
					if fate == "" || fate == exchangesim.Lose || fate == exchangesim.Discard {
						want, signed = bill.Done, append(signed, r.trades(id)...)
					}
					require.Equal(t, want, r.state(id), fate)
				}
			}
			require.NotEmpty(t, signed)
			assert.Empty(t, r.parked())
			for _, original := range bills {
				r.accountFor(original, signed)
			}
		})
	}
}

// work is one clerk's day. It returns the memo of each business that was approved.
func (r *rig) work(random *rand.Rand) map[ref.ID]string {
	approved, unreviewed := map[ref.ID]string{}, map[ref.ID]string{}
	var order []ref.ID
	review := func() {
		id := order[0]
		order = order[1:]
		if random.IntN(6) == 0 {
			assert.NoError(r.t, r.decline(id))
			return
		}
		assert.NoError(r.t, r.tryApprove(id))
		if approved[id] = unreviewed[id]; approved[id] == exchangesim.Silent {
			assert.NoError(r.t, r.withdraw(id))
		}
	}
	for range turnsEach {
		if usable := r.pieces(billdb.PieceFilter{For: bill.Endorse}); len(usable) > 0 {
			piece, fate := usable[random.IntN(len(usable))], fates[random.IntN(len(fates))]
			amount := min(piece.Available, money.Amount(1+random.IntN(150)))
			if id, err := r.tryApply(application(bill.Endorse, supplier, piece, amount, fate)); err == nil {
				unreviewed[id], order = fate, append(order, id)
			} else {
				assert.Contains(r.t, []string{"insufficient_bill", "bill_not_in_stock", "bill_not_usable"}, fault.Code(err), "another clerk was first")
			}
		}
		for len(order) > random.IntN(3) {
			review()
		}
		if random.IntN(3) == 0 {
			r.wait(queryAfter / 2)
			assert.NoError(r.t, r.tryCall())
		}
		assert.Empty(r.t, r.billFaults())
	}
	for len(order) > 0 {
		review()
	}
	return approved
}

// accountFor finds each unit of a bill exactly once: signed away, or free in stock.
func (r *rig) accountFor(original bill.Piece, signed []bill.Trade) {
	seen := make([]int, unitsPerBill)
	count := func(units bill.Range) {
		for unit := units.Start; unit <= units.End; unit++ {
			seen[unit-1]++
		}
	}
	for _, trade := range signed {
		if trade.Bill == original.Bill {
			count(trade.Range)
		}
	}
	for _, piece := range r.pieces(billdb.PieceFilter{Number: string(original.Face.Number), Stock: bill.InStock}) {
		assert.Equal(r.t, piece.Amount(), piece.Available)
		assert.Equal(r.t, bill.Negotiable, piece.Circulation)
		count(piece.Range)
	}
	assert.Equal(r.t, slices.Repeat([]int{1}, unitsPerBill), seen)
}

// BenchmarkProposeFrom10000Pieces reads the pieces from the database and runs every strategy.
func BenchmarkProposeFrom10000Pieces(b *testing.B) {
	r, random := newPortal(b), rand.New(rand.NewPCG(1, 1))
	rows := make([]bill.ImportRow, 10_000)
	for i := range rows {
		rows[i] = bill.ImportRow{Face: r.face(), Range: bill.Range{Start: 1, End: 100_000 + random.Int64N(50_000_000)}, State: bill.Fresh(bill.Received, bill.Negotiable)}
		rows[i].Face.MaturesOn, rows[i].Face.Splittable = today+calendar.Day(1+random.IntN(160)), i%5 > 0
	}
	require.NoError(b, r.try(r.Clerk, func(ctx context.Context, tx *db.Tx) error {
		_, err := billdb.Import(ctx, tx, "H01", bill.Receivable, rows)
		return err
	}))
	for b.Loop() {
		require.NotEmpty(b, read(r, func(ctx context.Context, tx *db.Tx) ([]bill.Proposal, error) {
			return billdb.Propose(ctx, tx, billdb.PieceFilter{For: bill.Endorse}, bill.Want{Amount: money.MustParse("3,456,789.01")})
		}))
	}
}
