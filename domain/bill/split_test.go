package bill_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/bill"
	"bursar/domain/money"
	"bursar/domain/ref"
)

func anyTrade(bill.Range) ref.ID { return ref.ID{9} }

func locked(t *testing.T, p bill.Piece, business byte, amount money.Amount) bill.Piece {
	t.Helper()
	p, err := p.Lock(ref.ID{business}, amount)
	require.NoError(t, err)
	return p
}

func of(business ref.ID) func(bill.Lock) bool {
	return func(lock bill.Lock) bool { return lock.Business == business }
}

func TestTheLowEndIsSent(t *testing.T) {
	p, sent := locked(t, piece(101, 100100), 1, 121*money.Yuan).PreSplit(ref.ID{1}, anyTrade)
	require.Len(t, sent, 1)
	assert.Equal(t, bill.Range{Start: 101, End: 100100}, p.Range, "pre-splitting cuts nothing")

	split, err := p.Split(p.NextCut(sent[0].Range))
	require.NoError(t, err)
	assert.Equal(t, bill.Range{Start: 101, End: 12200}, split.Low.Range)
	assert.Equal(t, bill.Range{Start: 12201, End: 100100}, split.High.Range)
	assert.Equal(t, bill.SplitOut, split.Parent.Stock)
	assert.Equal(t, []money.Amount{0, 0, 87900}, []money.Amount{split.Parent.Available, split.Low.Available, split.High.Available})
}

func TestAFreePartInFragmentsIsSentAsSeveralRanges(t *testing.T) {
	p, _ := locked(t, piece(1, 100), 1, 30).PreSplit(ref.ID{1}, anyTrade)
	p, _ = locked(t, p, 2, 40).PreSplit(ref.ID{2}, anyTrade)
	p = p.Unlock(of(ref.ID{1})).Unlock(of(ref.ID{1}))
	assert.EqualValues(t, 60, p.Available, "unlocking restores once")

	_, sent := locked(t, p, 3, 50).PreSplit(ref.ID{3}, anyTrade)
	require.Len(t, sent, 2)
	assert.Equal(t, []bill.Range{{Start: 1, End: 30}, {Start: 71, End: 90}}, []bill.Range{sent[0].Range, sent[1].Range})
}

func TestALockIsDividedOnlyIfItMustBe(t *testing.T) {
	split, err := locked(t, piece(1, 100), 1, 60).Split(31)
	require.NoError(t, err)
	assert.Equal(t, []money.Amount{0, 60}, []money.Amount{split.Low.Locked(), split.High.Locked()})

	split, err = locked(t, piece(1, 100), 1, 80).Split(31)
	require.NoError(t, err)
	assert.Equal(t, []money.Amount{30, 50}, []money.Amount{split.Low.Locked(), split.High.Locked()})
}

// The model is only what each business is owed; it knows nothing of ranges.
func TestRandomLocksAndSplitsLoseNoUnit(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		stock, owed := []bill.Piece{piece(101, 400)}, map[ref.ID]money.Amount{}
		for range 60 {
			at, business := random.IntN(len(stock)), ref.ID{byte(1 + random.IntN(6))}
			p := stock[at]
			switch random.IntN(5) {
			case 0, 1:
				amount := money.Amount(1 + random.IntN(70))
				next, err := p.Lock(business, amount)
				require.Equal(t, amount > p.Available, err != nil, "seed %d", seed)
				if stock[at] = next; err == nil {
					owed[business] += amount
				}
			case 2:
				stock[at], _ = p.PreSplit(business, anyTrade)
			case 3:
				stock[at] = p.Unlock(of(business))
				owed[business] -= stock[at].Available - p.Available
			default:
				if i := slices.IndexFunc(p.Locks, func(l bill.Lock) bool { return !l.Range.IsZero() && l.Range != p.Range }); i >= 0 {
					split, err := p.Split(p.NextCut(p.Locks[i].Range))
					require.NoError(t, err, "seed %d", seed)
					require.NoError(t, split.Parent.CheckChildren([]bill.Range{split.High.Range, split.Low.Range}))
					stock = slices.Replace(stock, at, at+1, split.Low, split.High)
				}
			}
			next, held := int64(101), map[ref.ID]money.Amount{}
			for _, p := range stock {
				require.NoError(t, p.Check(), "seed %d", seed)
				require.Equal(t, next, p.Range.Start, "seed %d", seed)
				next = p.Range.End + 1
				for _, lock := range p.Locks {
					held[lock.Business] += lock.Amount
				}
			}
			require.EqualValues(t, 401, next)
			for business, amount := range owed {
				require.Equal(t, amount, held[business], "seed %d", seed)
			}
		}
	}
}
