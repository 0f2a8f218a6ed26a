package admindb

import (
	"context"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/review"
)

var errOwnLogin = fault.Forbidden("own_login", "This concerns your own login, so it is for others to decide.")

// DisableStaff ends a login's sessions and lets it start no more. It only takes away, so
// it needs no review.
func DisableStaff(ctx context.Context, tx *db.Tx, login, reason string) error {
	if err := fault.RequireText("reason", reason, review.MaxReasonLength); err != nil {
		return err
	}
	member, err := lockStaff(ctx, tx, login)
	if err != nil || !member.Active {
		return err
	}
	if member.Actor().Ref == tx.Actor.Ref {
		return errOwnLogin
	}
	member.Active = false
	why := phrase.Say("Login disabled: {0}", reason)
	tx.Audit(AboutStaff(member.Login), "staff.disabled", why)
	if err := reviewdb.Void(ctx, tx, why, AboutStaff(member.Login)); err != nil {
		return err
	}
	return saveAndSignOut(ctx, tx, member)
}
