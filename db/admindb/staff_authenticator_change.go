package admindb

import (
	"context"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

func totpKey(tx *db.Tx) []byte { return tx.Keys.Secret("totp") }

// AddAuthenticator makes the actor's sign-ins need a code, once they have shown one.
func AddAuthenticator(ctx context.Context, tx *db.Tx, password string, secret access.Authenticator, code string) error {
	own, err := lockOwn(ctx, tx, password)
	if err != nil {
		return err
	}
	if own.HasAuthenticator {
		return fault.Conflict("has_authenticator", "You already have an authenticator. Remove it first.")
	}
	if own.totpSecret, err = secret.Encrypt(totpKey(tx), own.Login); err != nil {
		return err
	}
	if err := own.useCode(tx, code); err != nil {
		return err
	}
	tx.Audit(AboutStaff(own.Login), "staff.authenticator_added", phrase.Say("Authenticator set up."))
	return saveStaff(ctx, tx, own)
}

// RemoveAuthenticator undoes AddAuthenticator, and ends the actor's sessions.
func RemoveAuthenticator(ctx context.Context, tx *db.Tx, password, code string) error {
	own, err := lockOwn(ctx, tx, password)
	if err != nil {
		return err
	}
	if !own.HasAuthenticator {
		return db.ErrNotFound
	}
	if err := own.useCode(tx, code); err != nil {
		return err
	}
	own.dropAuthenticator(tx)
	return saveAndSignOut(ctx, tx, own)
}

func (r *staffRow) dropAuthenticator(tx *db.Tx) {
	r.totpSecret, r.totpLastStep = nil, 0
	tx.Audit(AboutStaff(r.Login), "staff.authenticator_removed", phrase.Say("Authenticator removed."))
}

// useCode checks a code and marks it used, in a row that is locked and will be saved.
func (r *staffRow) useCode(tx *db.Tx, code string) error {
	if code == "" {
		return fault.Invalid("code_needed", "Enter the code from your authenticator app too.").On("code")
	}
	secret, err := access.DecryptAuthenticator(r.totpSecret, totpKey(tx), r.Login)
	if err != nil {
		return err
	}
	step, ok := secret.Accept(code, tx.Now, r.totpLastStep)
	if !ok {
		return fault.Invalid("wrong_code", "This code is wrong, or has been used. Wait for the next one.").On("code")
	}
	r.totpLastStep = step
	return nil
}
