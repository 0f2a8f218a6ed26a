package accuracy

import (
	"flag"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db/dbtest"
	"bursar/domain/ledger"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed")
	seeds     = flag.Uint64("seeds", 1, "how many seeds to play")
	lines     = flag.Int("lines", 2000, "about how many bank lines each seed has")
	examples  = flag.Int("examples", 3, "how many lines to show of each kind of miss")
)

// The aims, in per cent.
const (
	aimBooked = 99
	aimFirst  = 95
)

func TestAccuracy(t *testing.T) {
	verdicts, faults := make([][]verdict, *seeds), make([][]string, *seeds)
	played := t.Run("seed", func(t *testing.T) {
		for i := range *seeds {
			t.Run(fmt.Sprint(*firstSeed+i), func(t *testing.T) {
				t.Parallel()
				story := Generate(*firstSeed+i, *lines)
				verdicts[i], faults[i] = play(t, story).judge(story)
			})
		}
	})
	require.True(t, played, "a story could not be played to its end")

	r := report{kinds: map[string]*tally{}, misses: map[string][]string{}}
	for i := range *seeds {
		r.add(*firstSeed+i, verdicts[i], faults[i])
	}
	r.write(t.Output(), *examples)

	assert.Zero(t, r.all.outcomes[wrong], "lines booked wrongly")
	assert.Zero(t, r.all.guessed, "lines booked on suggestion alone")
	assert.Zero(t, len(r.faults), "wrong payouts and balances")
	assert.True(t, r.all.identified.reaches(aimBooked), "identified lines booked unaided: %s", r.all.identified)
	assert.True(t, r.all.ranked.reaches(aimFirst), "waiting lines with the right candidate first: %s", r.all.ranked)
}

func TestJudgeSeesMoneyMovedBehindTheLines(t *testing.T) {
	t.Parallel()
	story := Generate(1, 0)
	p := play(t, story)
	_, before := p.judge(story)
	p.MustPost(ledger.Transfer{ID: dbtest.NewID(), Kind: ledger.KindPurchase, From: p.accounts["4401000001"], To: p.House(ledger.Canteen).ID, Amount: 1})
	_, after := p.judge(story)
	assert.Equal(t, append(before, "prisoner 4401000001 has 4999.99 and should have 5000.00"), after)
}
