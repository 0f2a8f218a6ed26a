package settlement_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/payout"
	"bursar/domain/settlement"
)

func TestWhatIsLeftIsOfferedOnlyToItsOwnPayee(t *testing.T) {
	first, second := payout.Payee{Name: "示例一"}, payout.Payee{Name: "示例二"}
	to := func(payee payout.Payee, others ...settlement.Share) settlement.Settlement {
		return settlement.Settlement{Terms: settlement.Terms{Payee: payee, Others: others}}
	}
	back := func(payees ...payout.Payee) (returned settlement.Returned) {
		for _, payee := range payees {
			var p payout.Payout
			p.Payee = payee
			returned = append(returned, p)
		}
		return returned
	}
	// Two heirs were paid, and the second's share has been paid out again.
	shared := []settlement.Settlement{to(second), to(first, settlement.Share{Payee: second})}

	assert.Equal(t, first, back(first).LikelyPayee(shared))
	assert.Zero(t, back(first, second).LikelyPayee(shared))
	assert.Zero(t, back().LikelyPayee(shared), "a late deposit belongs to both")
	assert.Equal(t, first, back().LikelyPayee([]settlement.Settlement{to(first)}))
	assert.Zero(t, back().LikelyPayee(nil))
}
