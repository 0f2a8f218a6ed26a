package accuracy

import (
	"go/build"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGeneratorSharesNoCodeWithBursar(t *testing.T) {
	generator, err := build.ImportDir(".", 0)
	require.NoError(t, err)
	for _, path := range generator.Imports {
		assert.NotContains(t, path, "bursar/")
	}
}

func TestOneSeedGivesOneStory(t *testing.T) {
	bank := func(seed uint64) (files []byte) {
		for _, step := range Generate(seed, 500).Steps {
			if file, ok := step.Event.(Statement); ok {
				files = append(files, file.Bytes()...)
			}
		}
		return files
	}
	first, again, other := bank(1), bank(1), bank(2)
	assert.Equal(t, first, again)
	assert.NotEqual(t, first, other)
}

func TestAboutOnePrisonerInTenHasANamesake(t *testing.T) {
	prisoners, bearers, namesakes := Generate(1, 0).Prisoners, map[string]int{}, 0
	for _, p := range prisoners {
		bearers[p.Name]++
	}
	for _, p := range prisoners {
		if bearers[p.Name] > 1 {
			namesakes++
		}
	}
	assert.InDelta(t, Prisoners/10, namesakes, Prisoners/50)
}
