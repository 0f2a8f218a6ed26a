package admindb

import (
	"context"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Session is what a browser's session says of itself.
type Session struct {
	ID         ref.ID
	Login      string
	Generation int
}

// ResumeSession returns the member whom a session names, as they are now. If they may
// no longer use that session, it returns db.ErrNotFound.
func ResumeSession(ctx context.Context, tx *db.Tx, session Session) (access.Member, error) {
	found, err := db.Only(staffWhere(ctx, tx, `login = $1 and generation = $2 and not exists (select from sign_outs where session = $3)`,
		session.Login, session.Generation, session.ID))
	if err == nil && !found.Usable() {
		return access.Member{}, db.ErrNotFound
	}
	return found.Member, err
}

// SignOut ends one of the actor's sessions for good.
func SignOut(ctx context.Context, tx *db.Tx, session ref.ID) error {
	tx.Audit(AboutStaff(tx.Actor.Name()), "staff.signed_out", phrase.Say("Signed out."))
	_, err := tx.Exec(ctx, `insert into sign_outs (session, at) values ($1, now()) on conflict do nothing`, session)
	return err
}

func sweepSessions(ctx context.Context, tx *db.Tx) error {
	_, err := tx.Exec(ctx, `
		with expired as (delete from sessions where expiry < now())
		delete from sign_outs where at < now() - $1::interval`, access.SessionLife)
	return err
}
