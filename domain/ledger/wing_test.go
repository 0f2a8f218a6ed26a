package ledger_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/ledger"
)

func TestWingsSortAsTheyAreCounted(t *testing.T) {
	t.Parallel()
	counted := []string{"一监区", "二监区", "三监区", "七监区", "十监区", "十一监区", "二十监区", "二十三监区", "Wing 2", "Wing 10", "入监队"}
	assert.Equal(t, counted, slices.SortedFunc(slices.Values(slices.Sorted(slices.Values(counted))), ledger.CompareWings))
}
