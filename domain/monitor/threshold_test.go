package monitor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/monitor"
)

func TestOnlyThresholdsThatDifferAndAreInRangeChange(t *testing.T) {
	inForce := monitor.Thresholds{"transit_hours": 48}
	changed, facts, err := inForce.Changes(monitor.Thresholds{"transit_hours": 24, "timeout_percent": 0, "unclosed_days": 3})
	require.NoError(t, err)
	assert.Equal(t, monitor.Thresholds{"transit_hours": 24, "timeout_percent": 0}, changed)
	assert.Equal(t, "24, in place of 48", facts[0].Value.String())
	assert.Zero(t, changed.Of(monitor.Threshold{Name: "timeout_percent", Default: 10}), "zero is a choice")

	for hours, code := range map[int]string{0: "invalid_setting", 1: "", 48: "no_change", 720: "", 721: "invalid_setting"} {
		_, _, err := inForce.Changes(monitor.Thresholds{"transit_hours": hours})
		assert.Equal(t, code, fault.Code(err), hours)
	}
}
