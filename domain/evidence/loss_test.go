package evidence_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/evidence"
)

func TestTheGapSpansEveryLoss(t *testing.T) {
	early := found.Add(-48 * time.Hour)
	assert.Equal(t, evidence.Gap{From: early, To: later, Causes: []evidence.LossCause{evidence.Restored, evidence.Older}}, evidence.GapOf([]evidence.Loss{
		{Cause: evidence.Restored, KnownUntil: found.Add(-time.Hour), FoundAt: later},
		{Cause: evidence.Older, KnownUntil: early, FoundAt: found},
		{Cause: evidence.Restored, KnownUntil: found, FoundAt: soon},
	}))
	assert.Zero(t, evidence.GapOf(nil))
}

func TestALossIsNotAcceptedOrShortenedUnseen(t *testing.T) {
	for _, changed := range []evidence.Loss{{Sign: "a"}, {Cause: evidence.Copied}, {KnownUntil: found}, {FoundAt: found}, {Accepted: true}} {
		assert.NotEqual(t, evidence.Loss{}.Content(), changed.Content(), changed)
	}
}
