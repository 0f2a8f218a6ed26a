package phrase_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/phrase"
)

func TestPlurals(t *testing.T) {
	require.Equal(t, "1 line", phrase.Say("{0|line|lines}", 1).String())
	require.Equal(t, "0 lines", phrase.Say("{0|line|lines}", 0).String())
}

func TestUsersWordsAreNeitherTranslatedNorExpanded(t *testing.T) {
	stored, err := json.Marshal(phrase.Say("{0} by {1}", phrase.Text("paid"), "paid {0}"))
	require.NoError(t, err)
	var message phrase.Message
	require.NoError(t, json.Unmarshal(stored, &message))

	shout := func(text phrase.Text) string { return strings.ToUpper(string(text)) }
	require.Equal(t, "PAID BY paid {0}", message.Render(shout))
}
