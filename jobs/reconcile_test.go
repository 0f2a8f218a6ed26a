package jobs

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestABankAccountHasOneRunAtATimeAndRestsAfterIt(t *testing.T) {
	w := newReconcileWorker(Site{})
	assert.Negative(t, w.takeTurn(1))
	assert.Positive(t, w.takeTurn(1), "a run is under way")
	assert.Negative(t, w.takeTurn(2), "another bank account need not wait")

	w.rest(1, time.Now().Add(-time.Hour))
	wait := w.takeTurn(1)
	assert.Positive(t, wait)
	assert.LessOrEqual(t, wait, longestRest)

	w.restUntil[1] = time.Now().Add(-time.Second)
	assert.Negative(t, w.takeTurn(1))
}
