package web_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/web/webtest"
)

func TestVerifyNamesAnAccountThatWasEditedBehindTheBooks(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	require.Contains(t, site.MustRun("verify", "--json"), `"ok":true,"faults":[]`)

	_, err := site.DB.Pool.Exec(t.Context(), `update accounts set personal = personal + 1, book = book + 1 where number = $1`, webtest.Li)
	require.NoError(t, err)
	result := site.Run("verify", "--json")
	require.Equal(t, 1, result.Status)
	var report struct {
		OK     bool
		Faults []struct{ Account, Message string }
	}
	require.NoError(t, json.Unmarshal([]byte(result.Out), &report))
	require.False(t, report.OK)
	require.Equal(t, webtest.Li, report.Faults[0].Account)
	require.Contains(t, site.Run("verify").Out, "T01 "+webtest.Li+": "+report.Faults[0].Message)
}
