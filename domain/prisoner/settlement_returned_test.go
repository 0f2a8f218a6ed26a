package prisoner_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/payout"
	"bursar/domain/prisoner"
)

func TestWhatIsLeftIsOfferedOnlyToItsOwnPayee(t *testing.T) {
	first, second := payout.Payee{Name: "示例一"}, payout.Payee{Name: "示例二"}
	to := func(payee payout.Payee, others ...prisoner.Share) prisoner.Settlement {
		return prisoner.Settlement{SettlementTerms: prisoner.SettlementTerms{Payee: payee, Others: others}}
	}
	back := func(payees ...payout.Payee) (returned prisoner.ReturnedShares) {
		for _, payee := range payees {
			var p payout.Payout
			p.Payee = payee
			returned = append(returned, p)
		}
		return returned
	}
	// Two heirs were paid, and the second's share has been paid out again.
	shared := []prisoner.Settlement{to(second), to(first, prisoner.Share{Payee: second})}

	assert.Equal(t, first, back(first).LikelyPayee(shared))
	assert.Zero(t, back(first, second).LikelyPayee(shared))
	assert.Zero(t, back().LikelyPayee(shared), "a late deposit belongs to both")
	assert.Equal(t, first, back().LikelyPayee([]prisoner.Settlement{to(first)}))
	assert.Zero(t, back().LikelyPayee(nil))
}
