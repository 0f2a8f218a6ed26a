package server

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestADiskWithTooLittleRoomIsNamed(t *testing.T) {
	t.Parallel()
	dataDir := t.TempDir()
	require.NoError(t, checkRoom(dataDir, 1))
	require.ErrorContains(t, checkRoom(dataDir, math.MaxUint64), dataDir+" has room for")
}
