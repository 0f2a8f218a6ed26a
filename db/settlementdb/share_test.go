package settlementdb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/settlement"
)

func TestHeirsShareAnAccountToTheFen(t *testing.T) {
	r := setup(t)
	heir := func(account, amount string) settlement.Share {
		return settlement.Share{Payee: payout.Payee{Bank: "SCB", Account: account, Name: "示例继承人"}, Amount: money.MustParse(amount)}
	}
	among := func(others ...settlement.Share) settlement.Terms {
		return settlement.Terms{Kind: settlement.Death, Others: others}
	}
	for field, terms := range map[string]settlement.Terms{
		"amount_3":     among(heir("9300000001", "150"), heir("9300000002", "50")),
		"to_account_2": among(heir("9100-000001", "1")),
		"to_account_3": among(heir("9300000001", "1"), heir("none", "1")),
	} {
		_, err := r.request(terms)
		refusal, ok := fault.As(err)
		require.True(t, ok, field)
		require.Equal(t, field, refusal.Field)
	}

	done := r.settle(among(heir("9300000001", "66.67"), heir("9300000002", "66.67")))
	for i, want := range []string{"66.66", "66.67", "66.67"} {
		require.Equal(t, want, r.Transaction(done.Payouts()[i]).Amount.String())
	}
	require.Zero(t, r.Account("1").Book)
	r.cancel(done.Payouts()[2])
	require.Equal(t, "66.67", r.Account("1").Book.String())
}
