package day_test

import (
	"crypto/ed25519"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/day"
)

func TestASheetReadsBackOnlyAsItWasSigned(t *testing.T) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	public, _ := key.Public().(ed25519.PublicKey)
	_, figures, _ := twoDays()
	signed, err := day.Sheet{Figures: figures, Maker: "staff:a", Reviewer: "staff:b"}.Sign(1, key)
	require.NoError(t, err)
	assert.Equal(t, signed, day.ReadSheet(1, figures.Day, signed.Text, signed.Signature, public))

	assert.True(t, day.ReadSheet(1, figures.Day, strings.Replace(signed.Text, "10.00", "90.00", 1), signed.Signature, public).Broken)
	assert.True(t, day.ReadSheet(2, figures.Day, signed.Text, signed.Signature, public).Broken, "another institution's")
	assert.True(t, day.ReadSheet(1, figures.Day+1, signed.Text, signed.Signature, public).Broken, "another day's")
}

func TestAnEarlierSheetOfARunShowsOnlyWhatWasKnownByItsEnd(t *testing.T) {
	run := day.Standing{
		Banks: []day.Bank{{Number: "1"}}, Carried: []day.Carried{{Since: 1}, {Since: 2}}, Unreviewed: []day.UnreviewedAct{{Day: 1}, {Day: 2}},
	}
	assert.Equal(t, day.Standing{Carried: []day.Carried{{Since: 1}}, Unreviewed: []day.UnreviewedAct{{Day: 1}}}, run.On(1, 2))
	assert.Equal(t, day.Standing{Banks: run.Banks, Carried: run.Carried, Unreviewed: []day.UnreviewedAct{{Day: 2}}}, run.On(2, 2))
}
