package monitor_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/monitor"
)

func TestAlertsFollowFindingsByKindAndCause(t *testing.T) {
	stays, over := monitor.Finding{Kind: monitor.DeadLetter, Cause: "a"}, monitor.Finding{Kind: monitor.DeadLetter, Cause: "b"}
	fresh := monitor.Finding{Kind: monitor.LongInTransit, Cause: "a"}
	open := []monitor.Alert{{ID: 1, Finding: stays}, {ID: 2, Finding: over}}
	assert.Equal(t, monitor.Changes{Raise: []monitor.Finding{fresh}, Clear: open[1:]}, monitor.Compare(open, []monitor.Finding{fresh, stays}))
	assert.True(t, monitor.Compare(open, []monitor.Finding{over, stays}).None())
}

func TestEveryKindHasALabelAndOnlyPatternsAreNotices(t *testing.T) {
	for _, kind := range monitor.Kinds {
		assert.NotEmpty(t, kind.Label(), kind)
		assert.Equal(t, strings.Contains(string(kind), "paye"), kind.IsNotice(), kind)
	}
}
