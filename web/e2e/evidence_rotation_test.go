package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/site"
	"bursar/web/webtest"
)

func TestALeakedKeyVouchesForNothingAfterARotation(t *testing.T) {
	s := evidenceStart(t)
	leaked := s.DB.Keys
	s.MustRun("keys", "rotate")
	s.Connect()
	require.Empty(t, s.faults()+s.publicFaults())

	// The thief runs a Bursar of their own with the old keys, so every seal, chain and audit record is well made.
	w := *s.Site
	thief := evidenceRig{Site: &w, t: t}
	thief.DB = s.DB.With(leaked)
	s.exec(`update installation set sealing_keys = 1`)
	require.NoError(t, thief.buy(webtest.Zhang))
	thief.Write(access.Admin, func(tx *db.Tx) error {
		_, err := admindb.AddStaff(t.Context(), tx, "thief", access.Supervisor, "correct horse")
		return err
	})
	thief.switchTo(site.OldSystem)
	require.Equal(t, "before_rotation", fault.Code(s.buy(webtest.Wang)), "the database's own word does not bring the old key back")
	s.exec(`update installation set sealing_keys = 2`)

	refused := func() {
		faults := s.faults()
		for _, want := range []string{"account’s balances", "entry 4", "transaction", "the login thief", "review", "audit record"} {
			require.Regexp(t, "The seal on (the )?"+want, faults)
		}
		_, err := admindb.SignIn(t.Context(), s.DB, admindb.Credentials{Login: "thief", Password: "correct horse"}, "here")
		require.Equal(t, "sign_in_refused", fault.Code(err))
	}
	refused()
	s.MustRun("keys", "rotate")
	s.Connect()
	refused()
}

func TestARotationMendsNoSealAndLeavesHistoryGuarded(t *testing.T) {
	s := evidenceStart(t)
	s.exec(`update entries set day = day - 1 where seq = 2 and account_id = ` + evidenceZhang)
	before := s.faults()
	s.MustRun("keys", "rotate")
	s.MustRun("keys", "rotate")
	require.Equal(t, before, s.faults())
	_, err := s.DB.Pool.Exec(t.Context(), `delete from entries`)
	require.ErrorContains(t, err, "append-only")
}

func TestBooksFromBeforeARotationAreTakenUpOnlyByTheOperator(t *testing.T) {
	s := evidenceStart(t)
	load := s.Dump()
	s.MustRun("keys", "rotate")

	s.Env["DATABASE_URL"] = load()
	require.Contains(t, s.Run("verify").Err, "bursar keys adopt")
	s.MustRun("keys", "adopt")
	require.Empty(t, s.faults())
}
