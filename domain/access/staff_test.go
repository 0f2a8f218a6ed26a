package access_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/access"
	"bursar/domain/fault"
)

func TestALoginHasOneSpelling(t *testing.T) {
	assert.Equal(t, "clerk1", access.NormaliseLogin(" ＣＬＥＲＫ1\u3000"))
	for login, code := range map[string]string{
		"出纳": "", "a.b_c-d@e": "", strings.Repeat("a", 64): "",
		"": "invalid_login", "two words": "invalid_login", ".dot": "invalid_login", "a:b": "invalid_login", strings.Repeat("a", 65): "invalid_login",
	} {
		assert.Equal(t, code, fault.Code(access.CheckLogin(login, access.Clerk)), login)
	}
	assert.Equal(t, "invalid_role", fault.Code(access.CheckLogin("new", "owner")))
}

func TestAFirstPasswordLastsThreeDays(t *testing.T) {
	issued := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	member := access.Member{IssuedAt: issued}
	assert.False(t, member.PasswordExpired(issued.AddDate(0, 0, 3)))
	assert.True(t, member.PasswordExpired(issued.AddDate(0, 0, 3).Add(time.Second)))
	assert.False(t, access.Member{}.PasswordExpired(issued), "one's own password does not expire")
}

func TestOnlyAnEnabledAndIntactLoginIsUsable(t *testing.T) {
	assert.True(t, access.Member{Active: true}.Usable())
	assert.False(t, access.Member{}.Usable())
	assert.False(t, access.Member{Active: true, Broken: true}.Usable())
}

func TestNobodyPassesForAnotherByName(t *testing.T) {
	assert.Equal(t, map[string]string{"staff:a": "张三 (a)", "staff:b": "张三 (b)", "staff:c": "李四", "staff:d": "e (d)"},
		access.RealNames([]access.Member{
			{Login: "a", Name: "张三"}, {Login: "b", Name: "张三"}, {Login: "c", Name: "李四"},
			{Login: "d", Name: "e"}, {Login: "e"}, {Login: "f", Name: "王五", Broken: true},
		}))
}
