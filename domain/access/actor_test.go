package access_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/access"
)

func TestAnActorIsNamedByItsStoredRef(t *testing.T) {
	for name, actor := range map[string]access.Actor{
		"clerk1": access.Staff(1, "clerk1", access.Clerk), "API client till": till().Actor(),
		"Server operator": access.Operator(1), "Bursar itself": access.System(1),
	} {
		assert.Equal(t, name, access.Who(actor.Ref).String())
		assert.Equal(t, name == "clerk1", actor.IsStaff(), name)
		assert.Equal(t, name == "clerk1", access.IsStaffRef(actor.Ref), name)
	}
}

func TestOnlyASupervisorReviewsMoney(t *testing.T) {
	require.NoError(t, access.Staff(1, "a", access.Supervisor).Require(access.Review))
	everyScope := access.ClientActor(1, "a", []access.Scope{"read", "purchases", "payouts", "bills"})
	for _, actor := range []access.Actor{
		access.Staff(1, "a", access.Clerk), access.Staff(1, "a", access.Auditor), access.Staff(1, "a", access.Admin),
		access.Operator(1), access.System(1), everyScope,
	} {
		assert.EqualError(t, actor.Require(access.Review), "You do not have this permission: Review money matters.", actor.Ref)
	}
	assert.False(t, access.Operator(1).May(access.PayOut))
}

func TestScopesAreSaidByWhatTheyAllow(t *testing.T) {
	assert.Equal(t, "Read the books, Enter payouts", access.SayScopes([]access.Scope{"read", "payouts"}).String())
}
