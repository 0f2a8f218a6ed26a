package admindb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// ChangePassword gives the actor a password of their own choosing, and ends their sessions.
func ChangePassword(ctx context.Context, tx *db.Tx, current, next string) error {
	own, err := lockOwn(ctx, tx, current)
	if err != nil {
		return err
	}
	if access.PasswordMatches(own.passwordHash, next) {
		return fault.Invalid("same_password", "Choose a password other than the current one.").On("password")
	}
	if own.passwordHash, err = access.HashPassword(next); err != nil {
		return err
	}
	own.IssuedAt = time.Time{}
	tx.Audit(AboutStaff(own.Login), "staff.password_changed", phrase.Say("Password changed."))
	return saveAndSignOut(ctx, tx, own)
}

// lockOwn asks for the password again, as a session may have been left open. Call
// CountOwnAttempt first.
func lockOwn(ctx context.Context, tx *db.Tx, secret string) (staffRow, error) {
	own, err := lockStaff(ctx, tx, tx.Actor.Name())
	if err != nil {
		return own, err
	}
	if !access.PasswordMatches(own.passwordHash, secret) {
		return own, fault.Forbidden("wrong_password", "This is not your current password.").On("current_password")
	}
	return own, forgetAttempts(ctx, tx, own.Login)
}

// CountOwnAttempt counts a try at the actor's password or code along with their
// sign-ins, and ends their sessions at one too many. It runs its own transaction,
// because a refusal must still be counted.
func CountOwnAttempt(ctx context.Context, d *db.DB, actor access.Actor) error {
	attempts, err := db.Write(ctx, d, actor, func(tx *db.Tx) (int, error) {
		own, err := lockStaff(ctx, tx, actor.Name())
		if err != nil {
			return 0, err
		}
		attempts, err := countAttempt(ctx, tx, own.Login)
		if err != nil || attempts <= access.MaxSignInAttempts {
			return attempts, err
		}
		tx.Audit(AboutStaff(own.Login), "staff.sessions_ended", phrase.Say("Signed out everywhere after too many attempts at the password."))
		return attempts, saveAndSignOut(ctx, tx, own)
	})
	if err == nil && attempts > access.MaxSignInAttempts {
		return errTooManyAttempts
	}
	return err
}

// ResetStaff lets a member in again: it enables the login, lifts a block, and issues a
// password that must be changed at the next sign-in.
func ResetStaff(ctx context.Context, tx *db.Tx, login, secret string, dropAuthenticator bool) error {
	member, err := lockStaff(ctx, tx, login)
	if err != nil {
		return err
	}
	if member.passwordHash, err = access.HashPassword(secret); err != nil {
		return err
	}
	member.Active, member.IssuedAt = true, tx.Now
	tx.Audit(AboutStaff(member.Login), "staff.password_issued", phrase.Say("A first password was issued."))
	if dropAuthenticator && member.HasAuthenticator {
		member.dropAuthenticator(tx)
	}
	if err := forgetAttempts(ctx, tx, member.Login); err != nil {
		return err
	}
	return saveAndSignOut(ctx, tx, member)
}
