package staffdb_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/auditdb"
	"bursar/db/booktest"
	"bursar/db/staffdb"
	"bursar/domain/access"
	"bursar/domain/fault"
)

const secret = "correct horse"

func setup(t *testing.T) (*booktest.Books, func(login string, role access.Role, secret string) error) {
	t.Helper()
	t.Parallel()
	books := booktest.New(t)
	add := func(login string, role access.Role, secret string) error {
		return books.DB.Write(t.Context(), books.Clerk, func(tx *db.Tx) error {
			_, err := staffdb.Add(t.Context(), tx, login, role, secret)
			return err
		})
	}
	require.NoError(t, add("Clerk1", access.Clerk, secret))
	return books, add
}

func TestAddRefusesBadLogins(t *testing.T) {
	_, add := setup(t)
	assert.Equal(t, "duplicate_login", fault.Code(add("ＣＬＥＲＫ1", access.Clerk, secret)))
	assert.Equal(t, "duplicate_login", fault.Code(add("system", access.Clerk, secret)))
	assert.Equal(t, "invalid_login", fault.Code(add("two words", access.Clerk, secret)))
	assert.Equal(t, "invalid_role", fault.Code(add("new", "owner", secret)))
	assert.Equal(t, "weak_password", fault.Code(add("new", access.Clerk, "short")))
	assert.NoError(t, add("出纳", access.Clerk, secret))
}

func TestSignInIsAudited(t *testing.T) {
	books, _ := setup(t)
	_, unknown := staffdb.SignIn(t.Context(), books.DB, staffdb.Credentials{Login: "nobody", Password: secret}, "127.0.0.1")
	_, wrong := staffdb.SignIn(t.Context(), books.DB, staffdb.Credentials{Login: "clerk1", Password: "wrong horse"}, "127.0.0.1")
	assert.Equal(t, "sign_in_refused", fault.Code(wrong))
	assert.Equal(t, unknown, wrong)

	member, err := staffdb.SignIn(t.Context(), books.DB, staffdb.Credentials{Login: " CLERK1", Password: secret}, "127.0.0.1")
	require.NoError(t, err)
	assert.Equal(t, access.Staff(books.Clerk.Institution, "clerk1", access.Clerk), member.Actor())
	require.NoError(t, books.DB.Read(t.Context(), member.Actor(), func(tx *db.Tx) error {
		_, err := staffdb.Resume(t.Context(), tx, staffdb.Session{ID: tx.DerivedID("session"), Login: member.Login, Generation: member.Generation - 1})
		assert.ErrorIs(t, err, db.ErrNotFound)
		events, err := auditdb.Timeline(t.Context(), tx, member.Subject())
		assert.Equal(t, []string{"staff.added", "staff.sign_in_refused", "staff.signed_in"},
			db.Map(events, func(e auditdb.Event) string { return e.Action }))
		return err
	}))
}

func TestGuessingIsThrottledForAWhile(t *testing.T) {
	books, _ := setup(t)
	start := time.Now()
	signIn := func(after time.Duration, secret string) error {
		_, err := staffdb.SignIn(t.Context(), books.DB.At(start.Add(after)), staffdb.Credentials{Login: "clerk1", Password: secret}, "127.0.0.1")
		return err
	}
	for range staffdb.MaxAttempts {
		assert.Equal(t, "sign_in_refused", fault.Code(signIn(0, "wrong horse")))
	}
	assert.Equal(t, "too_many_attempts", fault.Code(signIn(staffdb.AttemptWindow-time.Second, secret)))
	assert.NoError(t, signIn(staffdb.AttemptWindow, secret))
}
