package site_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/payout"
	"bursar/domain/site"
)

func TestALoadChangesOnlyWhatTheFileChanged(t *testing.T) {
	before := payout.Settings{BaseURL: "https://farm.example", Callbacks: true, MaxAttempts: 3, PullEvery: time.Hour, Currency: "THB"}
	inForce, after := before, before
	inForce.MaxAttempts, inForce.BaseURL = 9, "https://staff.example"
	after.BaseURL, after.Callbacks, after.PullEvery = "https://file.example", false, 0
	after.Currency = ""
	asJSON := func(s payout.Settings) []byte {
		text, err := json.Marshal(s)
		require.NoError(t, err)
		return text
	}

	merged, err := site.Merge(inForce, asJSON(before), asJSON(after))
	require.NoError(t, err)
	assert.Equal(t, payout.Settings{BaseURL: "https://file.example", MaxAttempts: 9}, merged)

	_, err = site.Merge(inForce, []byte("{"), asJSON(after))
	assert.Error(t, err)
}
