package admindb_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/dbtest"
	"bursar/db/evidencedb"
	"bursar/domain/access"
	"bursar/domain/fault"
)

const secret = "correct horse"

func setup(t *testing.T) (*dbtest.Books, func(login string, role access.Role, secret string) error) {
	t.Helper()
	t.Parallel()
	books := dbtest.NewBooks(t)
	add := func(login string, role access.Role, secret string) error {
		return books.DB.Write(t.Context(), books.Clerk, func(tx *db.Tx) error {
			_, err := admindb.AddStaff(t.Context(), tx, login, role, secret)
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
	assert.Equal(t, "weak_password", fault.Code(add("new", access.Clerk, "short")))
	assert.NoError(t, add("出纳", access.Clerk, secret))
}

func TestSignInIsAudited(t *testing.T) {
	books, _ := setup(t)
	_, unknown := admindb.SignIn(t.Context(), books.DB, admindb.Credentials{Login: "nobody", Password: secret}, "127.0.0.1")
	_, wrong := admindb.SignIn(t.Context(), books.DB, admindb.Credentials{Login: "clerk1", Password: "wrong horse"}, "127.0.0.1")
	assert.Equal(t, "sign_in_refused", fault.Code(wrong))
	assert.Equal(t, unknown, wrong)

	member, err := admindb.SignIn(t.Context(), books.DB, admindb.Credentials{Login: " CLERK1", Password: secret}, "127.0.0.1")
	require.NoError(t, err)
	assert.Equal(t, access.Staff(books.Clerk.Institution, "clerk1", access.Clerk), member.Actor())
	require.NoError(t, books.DB.Read(t.Context(), member.Actor(), func(tx *db.Tx) error {
		_, err := admindb.ResumeSession(t.Context(), tx, admindb.Session{ID: tx.DerivedID("session"), Login: member.Login, Generation: member.Generation - 1})
		assert.ErrorIs(t, err, db.ErrNotFound)
		events, err := evidencedb.Timeline(t.Context(), tx, admindb.AboutStaff(member.Login))
		assert.Equal(t, []string{"staff.added", "staff.sign_in_refused", "staff.signed_in"},
			db.Map(events, func(e evidencedb.Event) string { return e.Action }))
		return err
	}))
}

func TestGuessingIsThrottledForAWhile(t *testing.T) {
	books, _ := setup(t)
	start := time.Now()
	signIn := func(after time.Duration, secret string) error {
		_, err := admindb.SignIn(t.Context(), books.DB.At(start.Add(after)), admindb.Credentials{Login: "clerk1", Password: secret}, "127.0.0.1")
		return err
	}
	for range access.MaxSignInAttempts {
		assert.Equal(t, "sign_in_refused", fault.Code(signIn(0, "wrong horse")))
	}
	assert.Equal(t, "too_many_attempts", fault.Code(signIn(access.SignInWindow-time.Second, secret)))
	assert.NoError(t, signIn(access.SignInWindow, secret))
}
