package payout_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/payout"
)

func TestAMoveNeedsTheNewAddressToKnowWhatIsUnderWay(t *testing.T) {
	has := func(id string) payout.Answer { return payout.Answer{Status: 200, Task: &payout.Task{ID: id}} }
	lacks := payout.Answer{Status: 404}
	taken, unanswered := payout.Trace{Key: "a", TaskID: "1"}, payout.Trace{Key: "a"}
	for name, c := range map[string]struct {
		trace   payout.Trace
		shown   payout.Shown
		refusal string
	}{
		"known":                        {taken, payout.Shown{"a": has("1")}, ""},
		"another task under the key":   {taken, payout.Shown{"a": has("2")}, "which Farm has"},
		"forgotten":                    {taken, payout.Shown{"a": lacks, "z": has("9")}, "which Farm has"},
		"a wrong key":                  {taken, payout.Shown{"a": {Status: 401}}, "HTTP 401"},
		"unanswered, and arrived":      {unanswered, payout.Shown{"a": has("1"), "z": lacks}, ""},
		"unanswered, at the same Farm": {unanswered, payout.Shown{"a": lacks, "z": has("9")}, ""},
		"unanswered, at another":       {unanswered, payout.Shown{"a": lacks, "z": lacks}, "nothing shows"},
	} {
		t.Run(name, func(t *testing.T) {
			move := payout.Move{UnderWay: []payout.Trace{c.trace}, Latest: payout.Trace{Key: "z", TaskID: "9"}}
			require.Empty(t, move.Unasked(c.shown))
			if c.refusal == "" {
				require.NoError(t, move.Check(c.shown))
			} else {
				require.ErrorContains(t, move.Check(c.shown), c.refusal)
			}

			move.UnderWay = append(move.UnderWay, payout.Trace{Key: "started meanwhile", TaskID: "3"})
			require.Equal(t, []string{"started meanwhile"}, move.Unasked(c.shown))
			require.Error(t, move.Check(c.shown))
		})
	}
}
