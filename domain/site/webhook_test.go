package site

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/domain/phrase"
)

func TestADeliveryIsGivenUpAfterThreeDays(t *testing.T) {
	start := time.Date(2025, time.March, 3, 12, 0, 0, 0, time.UTC)
	d := Delivery{State: DeliveryWaiting, DueAt: start}
	for d.State == DeliveryWaiting {
		d.Tries++
		d = d.After(d.DueAt, false, phrase.Message{})
	}
	require.Equal(t, DeliveryFailed, d.State)
	require.Equal(t, 11, d.Tries)
	require.Equal(t, 75*time.Hour, d.DueAt.Sub(start).Truncate(time.Hour))
}
