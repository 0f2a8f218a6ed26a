package access_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/access"
)

func TestAnAuditorOnlyReads(t *testing.T) {
	for _, permission := range access.Auditor.Permissions() {
		require.True(t, strings.HasPrefix(string(permission), "read_") || permission == access.UseOwnLogin, permission)
	}
}

func TestAnAdminTouchesNoMoney(t *testing.T) {
	admin := access.Staff(1, "admin", access.Admin)
	for _, permission := range []access.Permission{access.ReadBooks, access.Purchase, access.PayOut, access.Review} {
		require.Error(t, admin.Require(permission))
	}
}

func TestTheDefaultIsNo(t *testing.T) {
	require.False(t, access.Actor{}.May(access.ReadBooks))
	require.False(t, access.Staff(1, "supervisor", access.Supervisor).May("unlisted"))
	till := access.ClientActor(1, "till", []access.Scope{"purchases"})
	require.True(t, till.May(access.Purchase))
	require.False(t, till.May(access.PayOut))
}
