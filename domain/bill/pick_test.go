package bill_test

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/money"
)

// stock makes divisible pieces, numbered from 1, that mature in that order.
func stock(amounts ...money.Amount) []bill.Candidate {
	candidates := make([]bill.Candidate, len(amounts))
	for i, amount := range amounts {
		candidates[i] = bill.Candidate{Piece: bill.PieceID(i + 1), Amount: amount, Available: amount, Matures: calendar.Day(i + 1), Divisible: true}
	}
	return candidates
}

type taken = map[bill.PieceID]money.Amount

func by(strategy bill.Strategy, proposals []bill.Proposal) taken {
	for _, proposal := range proposals {
		if slices.Contains(proposal.Strategies, strategy) {
			amounts := taken{}
			for _, p := range proposal.Picks {
				amounts[p.Piece] = p.Take
			}
			return amounts
		}
	}
	return nil
}

func TestStrategies(t *testing.T) {
	candidates := stock(30, 45, 500, 120, 70, 20)

	proposals := bill.Propose(candidates, bill.Want{Amount: 100})
	assert.Nil(t, by(bill.Exact, proposals))
	assert.Equal(t, taken{4: 100}, by(bill.Fewest, proposals), "the smallest bill that is enough")
	assert.Equal(t, taken{1: 30, 5: 70}, by(bill.Whole, proposals))
	assert.Equal(t, taken{1: 30, 2: 45, 3: 25}, by(bill.Nearest, proposals))
	assert.Equal(t, taken{6: 20, 5: 70, 4: 10}, by(bill.Farthest, proposals))

	assert.Equal(t, []bill.Strategy{bill.Exact, bill.Fewest, bill.Whole}, bill.Propose(candidates, bill.Want{Amount: 70})[0].Strategies)
	assert.Equal(t, taken{1: 30, 3: 70}, by(bill.Nearest, bill.Propose(candidates, bill.Want{Amount: 100, MaxCount: 2})))
	assert.Equal(t, taken{3: 100}, by(bill.Fewest, bill.Propose(candidates, bill.Want{Amount: 100, MinRemainder: 21})))
	assert.Empty(t, bill.Propose(candidates, bill.Want{Amount: 786}))
	assert.Empty(t, bill.Propose(nil, bill.Want{Amount: 1}))
}

// fewestByBruteForce tries every subset, and returns 0 if none will do.
func fewestByBruteForce(candidates []bill.Candidate, want bill.Want) int {
	fewest := 0
	for subset := uint(1); subset < 1<<len(candidates); subset++ {
		excess, largestDivisible := -want.Amount, money.Amount(0)
		for i, c := range candidates {
			if subset>>i&1 == 1 {
				if excess += c.Available; c.Divisible {
					largestDivisible = max(largestDivisible, c.Available)
				}
			}
		}
		count := bits.OnesCount(subset)
		fits := excess == 0 || excess > 0 && excess >= want.MinRemainder && excess < largestDivisible
		if fits && count <= want.MaxCount && (fewest == 0 || count < fewest) {
			fewest = count
		}
	}
	return fewest
}

func TestAgreesWithBruteForce(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		candidates := stock(make([]money.Amount, 1+random.IntN(8))...)
		for i := range candidates {
			c := &candidates[i]
			c.Available, c.Divisible = money.Amount(1+random.IntN(60)), random.IntN(3) > 0
			if c.Amount = c.Available; c.Divisible && random.IntN(4) == 0 {
				c.Amount += 5
			}
		}
		want := bill.Want{Amount: money.Amount(1 + random.IntN(150)), MaxCount: 1 + random.IntN(5), MinRemainder: money.Amount(random.IntN(15))}
		proposals, fewest := bill.Propose(candidates, want), fewestByBruteForce(candidates, want)

		require.Len(t, by(bill.Fewest, proposals), fewest, "seed %d", seed)
		require.Equal(t, fewest > 0, by(bill.Nearest, proposals) != nil, "seed %d", seed)
		for _, proposal := range proposals {
			sum, splits := money.Amount(0), 0
			for _, p := range proposal.Picks {
				require.True(t, p.Take > 0 && (p.Left() == 0 || p.Divisible && p.Left() >= max(1, want.MinRemainder)), "seed %d", seed)
				if sum += p.Take; p.Splits() {
					splits++
				}
			}
			require.Equal(t, want.Amount, sum, "seed %d", seed)
			require.LessOrEqual(t, len(proposal.Picks), want.MaxCount)
			require.False(t, splits > 1 && slices.Contains(proposal.Strategies, bill.Whole), "seed %d", seed)
		}
	}
}

// hopeless has only even amounts that cannot be split, so no search for an odd
// one can succeed or be cut short.
func hopeless(count int) []bill.Candidate {
	random := rand.New(rand.NewPCG(1, 2))
	candidates := stock(make([]money.Amount, count)...)
	for i := range candidates {
		amount := money.Amount(2 * (1 + random.IntN(50_000_000)))
		candidates[i].Amount, candidates[i].Available, candidates[i].Divisible = amount, amount, false
		candidates[i].Matures = calendar.Day(random.IntN(180))
	}
	return candidates
}

func TestTheSearchIsBounded(t *testing.T) {
	assert.Empty(t, bill.Propose(hopeless(1000), bill.Want{Amount: 3_000_000_001}))
}

func BenchmarkProposeWithNoAnswerFrom10000(b *testing.B) {
	candidates := hopeless(10_000)
	for b.Loop() {
		require.Empty(b, bill.Propose(candidates, bill.Want{Amount: 3_000_000_001}))
	}
}
