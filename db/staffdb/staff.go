// Package staffdb stores the logins of staff, and signs them in.
package staffdb

import (
	"context"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/seal"
)

// Member is a member of staff.
type Member struct {
	Institution access.InstitutionID
	Login       string
	Role        access.Role
	Active      bool
	// Generation is kept in each session. Raising it ends them all.
	Generation int
}

// Actor returns the member as the actor of a request.
func (m Member) Actor() access.Actor { return access.Staff(m.Institution, m.Login, m.Role) }

// Subject names the member in the audit trail.
func (m Member) Subject() db.Subject { return db.About("staff", m.Login) }

type row struct {
	Member
	PasswordHash string
	Seal         []byte
}

// content is sealed so that nobody can make themselves a supervisor, or set
// another's password, by editing the table.
func (r row) content() seal.Content {
	return seal.Of("staff/1").Int(int64(r.Institution)).Text(r.Login).Text(string(r.Role)).
		Text(strconv.FormatBool(r.Active)).Int(int64(r.Generation)).Text(r.PasswordHash)
}

func (r row) usable(tx *db.Tx) bool { return r.Active && tx.Keys.Check(r.content(), r.Seal) }

// byLogin looks in every institution: the login is what tells which one is meant.
func byLogin(ctx context.Context, tx *db.Tx, login string) (row, error) {
	return db.One[row](ctx, tx, `
		select institution_id, login, role, active, generation, password_hash, seal from staff where login = $1`, login)
}

func normalise(login string) string {
	return strings.ToLower(strings.TrimSpace(norm.NFKC.String(login)))
}

// Resume returns the member whom a session names, as they are now. If they may
// no longer use that session, it returns db.ErrNotFound.
func Resume(ctx context.Context, tx *db.Tx, login string, generation int) (Member, error) {
	found, err := byLogin(ctx, tx, login)
	if err != nil {
		return Member{}, err
	}
	if !found.usable(tx) || found.Generation != generation {
		return Member{}, db.ErrNotFound
	}
	return found.Member, nil
}
