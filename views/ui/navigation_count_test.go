package ui

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestACreditInSuspenseCountsOnceInItsGroup(t *testing.T) {
	bank := menu{links: []destination{{path: "/discrepancies"}, {path: "/suspense"}}}
	require.Equal(t, 3, bank.count(map[string]int{"/discrepancies": 3, "/suspense": 1}))
}
