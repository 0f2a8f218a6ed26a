package reconcile_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/discrepancy"
	"bursar/domain/money"
	"bursar/domain/reconcile"
)

func TestHeldLinesThatAddUpToWhatIsLeftOverExplainIt(t *testing.T) {
	held := make([]discrepancy.Discrepancy, 5)
	for i, amount := range []money.Amount{200, 200, 50, -70, 200} {
		held[i].Cause, held[i].Amount = fmt.Sprint("held:", i), amount
	}
	for leftOver, want := range map[money.Amount]int{0: 0, -50: 1, -400: 2, -180: 3, -580: 5, -1: 0} {
		counted := reconcile.WeighDuplicates(held, leftOver)
		assert.Len(t, counted, want, leftOver)
		for _, finding := range counted {
			leftOver -= finding.Unbooked
		}
		assert.True(t, want == 0 || leftOver == 0, "%s is still left over", leftOver)
	}
}
