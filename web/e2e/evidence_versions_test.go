package e2e_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/site"
	"bursar/web/webtest"
)

// keep copies a table's rows, and returns what puts those that fit a condition back.
func (s evidenceRig) keep(table, condition string) (putBack func()) {
	s.exec(`create table kept as select * from ` + table + ` where ` + condition)
	return func() {
		columns := webtest.Value[string](s.Site, `
			select string_agg(attname, ', ') from pg_attribute where attrelid = 'kept'::regclass and attnum > 0 and attname <> 'id'`)
		s.exec(`update ` + table + ` set (` + columns + `) = (select ` + columns + ` from kept) where ` + condition)
	}
}

func (s evidenceRig) discrepancies() int {
	return webtest.Value[int](s.Site, `select count(*) from discrepancies where kind = 'broken_seal'`)
}

func TestALoginsOldRowIsCaught(t *testing.T) {
	const secret = "correct horse"
	for name, c := range map[string]struct{ before, after string }{
		"alone": {`select`, `select`},
		"with its old audit record added again": {`select`, `
			insert into audit_records (institution_id, at, actor, subject, action, message, seal)
			select institution_id, at, actor, subject, action, message, seal from audit_records where subject = 'version:staff:spare' order by id limit 1`},
		"from a release that noted no versions": {`delete from audit_records where subject = 'version:staff:spare'`, `select`},
	} {
		t.Run(name, func(t *testing.T) {
			s := evidenceStart(t)
			s.Write(access.Admin, func(tx *db.Tx) error {
				_, err := admindb.AddStaff(t.Context(), tx, "spare", access.Supervisor, secret)
				return err
			})
			s.exec(c.before)
			signIn := func() error {
				_, err := admindb.SignIn(t.Context(), s.DB, admindb.Credentials{Login: "spare", Password: secret}, "here")
				return err
			}
			resume := func() error {
				return s.DB.Read(t.Context(), access.System(0), func(tx *db.Tx) error {
					_, err := admindb.ResumeSession(t.Context(), tx, admindb.Session{Login: "spare", Generation: 1})
					return err
				})
			}
			require.NoError(t, signIn())
			require.NoError(t, resume())
			putBack := s.keep("staff", `login = 'spare'`)
			s.Write(access.Admin, func(tx *db.Tx) error { return admindb.DisableStaff(t.Context(), tx, "spare", "left") })
			s.checkpoint()
			require.Empty(t, s.faults()+s.publicFaults())

			putBack()
			s.exec(c.after)
			require.Equal(t, "sign_in_refused", fault.Code(signIn()))
			require.ErrorIs(t, resume(), db.ErrNotFound)
			require.Contains(t, s.faults(), "login spare is broken, or an older row was put back")
			s.checkpoint()
			require.Equal(t, 1, s.discrepancies())
		})
	}
}

func TestALoginWithNoVersionGetsOneAtTheNextCheckpoint(t *testing.T) {
	s := evidenceStart(t)
	s.Write(access.Admin, func(tx *db.Tx) error {
		_, err := admindb.AddStaff(t.Context(), tx, "spare", access.Supervisor, "correct horse")
		return err
	})
	putBack := s.keep("staff", `login = 'spare'`)
	s.Write(access.Admin, func(tx *db.Tx) error { return admindb.DisableStaff(t.Context(), tx, "spare", "left") })
	s.exec(`delete from audit_records where subject = 'version:staff:spare'`)
	s.checkpoint()
	require.Empty(t, s.faults())

	putBack()
	require.Contains(t, s.faults(), "an older row was put back")
}

func TestAClientsOldRowIsCaughtByAServerThatRemembersIt(t *testing.T) {
	other, _, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	for name, change := range map[string]func(*testing.T, *db.Tx) error{
		"revoked": func(t *testing.T, tx *db.Tx) error { return admindb.RevokeClient(t.Context(), tx, "kiosk") },
		"rekeyed": func(t *testing.T, tx *db.Tx) error { return admindb.RekeyClient(t.Context(), tx, "kiosk", other) },
	} {
		t.Run(name, func(t *testing.T) {
			s := evidenceStart(t)
			public, private, err := ed25519.GenerateKey(nil)
			require.NoError(t, err)
			s.Write(access.Admin, func(tx *db.Tx) error {
				return admindb.AddClient(t.Context(), tx, site.Client{ID: "kiosk", PublicKey: public, May: []access.Scope{"read"}})
			})
			gate := admindb.NewClientGate(s.DB)
			call := func() error {
				now, nonce := strconv.FormatInt(time.Now().Unix(), 10), rand.Text()
				signature := ed25519.Sign(private, fmt.Appendf(nil, "GET\n/\n%s\n%s\n%x", now, nonce, sha256.Sum256(nil)))
				headers := map[string]string{
					"Bursar-Client": "kiosk", "Bursar-Nonce": nonce, "Bursar-Timestamp": now, "Bursar-Signature": base64.StdEncoding.EncodeToString(signature),
				}
				proof, err := access.ParseProof(func(name string) string { return headers[name] })
				require.NoError(t, err)
				_, err = gate.Admit(t.Context(), access.SignedRequest{Method: "GET", Target: "/"}, proof)
				return err
			}
			require.NoError(t, call())
			putBack := s.keep("api_clients", `id = 'kiosk'`)
			s.Write(access.Admin, func(tx *db.Tx) error { return change(t, tx) })
			require.Empty(t, s.faults())

			putBack()
			require.Equal(t, "client_broken_seal", fault.Code(call()))
			require.Contains(t, s.faults(), "API client kiosk was changed outside Bursar")
		})
	}
}

func TestAChannelsOldRowIsCaughtUntilItIsSavedAgain(t *testing.T) {
	s := evidenceStart(t)
	putBack := s.keep("channels", `code = 'farm'`)
	var save func(*db.Tx) error
	s.Write(access.Admin, func(tx *db.Tx) error {
		channel, err := payoutdb.Channel(t.Context(), tx, "farm")
		channel.Settings.BaseURL += "/moved"
		save = func(tx *db.Tx) error {
			_, err := payoutdb.SaveChannel(t.Context(), tx, channel)
			return err
		}
		return err
	})
	s.Write(access.Admin, save)
	putBack()
	require.Contains(t, s.faults(), "Channel farm was changed outside Bursar")
	s.Write(access.Admin, save)
	require.Empty(t, s.faults())
}
