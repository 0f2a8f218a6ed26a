package evidence_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/evidence"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

func factsOf(c evidence.Recovery) map[phrase.Text][]string {
	facts := map[phrase.Text][]string{}
	for _, fact := range c.Content("示例").Facts {
		facts[fact.Label] = append(facts[fact.Label], fact.Value.String())
	}
	return facts
}

func TestTheReviewerSeesTheLargestDifferencesAndEveryClaim(t *testing.T) {
	c := complete()
	c.Banks = []evidence.BankEvidence{
		{Number: "idle", Idle: true, Difference: 999 * money.Yuan},
		{Number: "read", Seen: evidence.SeenBalance{Balance: 12 * money.Yuan, By: "staff:a"}},
	}
	for i := range money.Amount(20) {
		c.Banks = append(c.Banks, evidence.BankEvidence{Number: "over", Difference: i + 1})
	}
	c.Banks = append(c.Banks, evidence.BankEvidence{Number: "short", Difference: -5 * money.Yuan})

	facts := factsOf(c)
	require.Len(t, facts["Reconciled since"], 20)
	assert.Equal(t, []string{"short: a difference of -5.00", "over: a difference of 0.20"}, facts["Reconciled since"][:2])
	assert.Equal(t, []string{"read: 12.00"}, facts["Balance read by staff"], "though its difference is not among those shown")
	for _, label := range []phrase.Text{"Not at the bank’s portal, says the maker", "Receipt entered again", "Receipt void or unused"} {
		assert.Len(t, facts[label], 1, label)
	}
	assert.Empty(t, facts["Cash receipts"])

	c.Receipts.Lost = nil
	assert.Equal(t, []string{"Staff found none on paper that the books lack."}, factsOf(c)["Cash receipts"])
}
