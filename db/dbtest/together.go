package dbtest

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/fault"
)

// Together runs n calls at once and returns the code of each refusal, or "" for none.
func Together(t *testing.T, n int, call func(i int) error) map[string]int {
	t.Helper()
	var (
		group sync.WaitGroup
		mutex sync.Mutex
		codes = map[string]int{}
	)
	for i := range n {
		group.Go(func() {
			err := call(i)
			assert.Equal(t, err == nil, fault.Code(err) == "", "not a refusal: %v", err)
			mutex.Lock()
			defer mutex.Unlock()
			codes[fault.Code(err)]++
		})
	}
	group.Wait()
	return codes
}
