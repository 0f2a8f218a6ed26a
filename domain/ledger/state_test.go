package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

func TestMoneyIsInTransitUntilTheOutcomeIsKnown(t *testing.T) {
	assert.Equal(t, []ledger.State{"pending", "bank_submitted", "timeout"}, ledger.StatesThat(ledger.State.InTransit))
	assert.Equal(t, []ledger.State{"created", "pending", "bank_submitted", "timeout"}, ledger.StatesThat(ledger.State.Unfinished))
	assert.Equal(t, []ledger.State{"success", "failed"}, ledger.StatesThat(ledger.Timeout.CanBecome), "an unknown outcome is never sent again")
	assert.Empty(t, ledger.StatesThat(ledger.Failed.CanBecome))
}

func labelled[V interface{ Label() phrase.Text }](t *testing.T, values []V) {
	t.Helper()
	for _, value := range values {
		assert.NotEmpty(t, value.Label(), "%v", value)
	}
}

func TestEveryValueHasALabel(t *testing.T) {
	labelled(t, ledger.States)
	labelled(t, ledger.Kinds)
	labelled(t, ledger.Heads)
	labelled(t, ledger.ListedHoldReasons)
	labelled(t, ledger.ReceiptStates)
}
