package staffdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/password"
	"bursar/domain/phrase"
)

// IssuedPasswordLife is how long a password that others set can be signed in with.
const IssuedPasswordLife = 72 * time.Hour

// ChangePassword gives the actor a password of their own choosing, and ends their sessions.
func ChangePassword(ctx context.Context, tx *db.Tx, current, next string) error {
	own, err := lockOwn(ctx, tx, current)
	if err != nil {
		return err
	}
	if password.Matches(own.passwordHash, next) {
		return fault.Invalid("same_password", "Choose a password other than the current one.").On("password")
	}
	if own.passwordHash, err = password.Hash(next); err != nil {
		return err
	}
	own.IssuedAt = time.Time{}
	tx.Audit(own.Subject(), "staff.password_changed", phrase.Say("Password changed."))
	return saveAndSignOut(ctx, tx, own)
}

// lockOwn asks for the password again, as a session may have been left open.
func lockOwn(ctx context.Context, tx *db.Tx, secret string) (row, error) {
	own, err := lock(ctx, tx, tx.Actor.Name())
	if err == nil && !password.Matches(own.passwordHash, secret) {
		err = fault.Forbidden("wrong_password", "This is not your current password.").On("current_password")
	}
	return own, err
}

// Reset lets a member in again: it enables the login, lifts a block, and issues a
// password that must be changed at the next sign-in.
func Reset(ctx context.Context, tx *db.Tx, login, secret string, dropAuthenticator bool) error {
	member, err := lock(ctx, tx, login)
	if err != nil {
		return err
	}
	if member.passwordHash, err = password.Hash(secret); err != nil {
		return err
	}
	member.Active, member.IssuedAt = true, tx.Now
	tx.Audit(member.Subject(), "staff.password_issued", phrase.Say("A first password was issued."))
	if dropAuthenticator && member.HasAuthenticator {
		member.dropAuthenticator(tx)
	}
	if err := forgetAttempts(ctx, tx, member.Login); err != nil {
		return err
	}
	return saveAndSignOut(ctx, tx, member)
}
