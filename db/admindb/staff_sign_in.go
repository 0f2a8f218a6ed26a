package admindb

import (
	"context"
	"errors"
	"time"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// Credentials are what someone types to sign in.
type Credentials struct {
	Login, Password string
	Code            string // from their authenticator, if they have one
}

// SignIn checks the credentials, and audits the outcome. It runs its
// own transactions, because a refusal must still be counted and recorded.
func SignIn(ctx context.Context, d *db.DB, given Credentials, address string) (access.Member, error) {
	login := access.NormaliseLogin(given.Login)
	var (
		found    staffRow
		attempts int
	)
	// The attempt is counted first, so that guesses sent together count too.
	err := d.Write(ctx, access.System(0), func(tx *db.Tx) (err error) {
		if attempts, err = countAttempt(ctx, tx, login); err != nil {
			return err
		}
		if found, err = staffByLogin(ctx, tx, login); errors.Is(err, db.ErrNotFound) {
			return nil
		}
		return err
	})
	if err != nil {
		return access.Member{}, err
	}

	if attempts > access.MaxSignInAttempts {
		if attempts > access.MaxSignInAttempts+1 {
			return access.Member{}, errTooManyAttempts // recorded once, so that a flood cannot fill the trail
		}
		return access.Member{}, refuseSignIn(ctx, d, found.Member, errTooManyAttempts, phrase.Say("Sign-in blocked after too many attempts, from {0}.", address))
	}
	if !access.PasswordMatches(found.passwordHash, given.Password) || !found.Usable() {
		return access.Member{}, refuseSignIn(ctx, d, found.Member, errWrongCredentials, phrase.Say("Sign-in refused, from {0}.", address))
	}
	err = d.Write(ctx, found.Actor(), func(tx *db.Tx) error { return finishSignIn(ctx, tx, found.Member, given.Code, address) })
	if refusal, ok := fault.As(err); ok {
		return access.Member{}, refuseSignIn(ctx, d, found.Member, refusal, phrase.Say("Sign-in refused, from {0}: {1}", address, refusal.Message))
	}
	return found.Member, err
}

var (
	errWrongCredentials = fault.Invalid("sign_in_refused", "The login or the password is wrong.")
	errTooManyAttempts  = fault.Unavailable("too_many_attempts", "There were too many attempts. Try again in {0|minute|minutes}.", int(access.SignInWindow/time.Minute))
)

// finishSignIn finishes the sign-in of a member whose password was right. The lock lets
// only one of two sign-ins use a code.
func finishSignIn(ctx context.Context, tx *db.Tx, member access.Member, code, address string) error {
	current, err := lockStaff(ctx, tx, member.Login)
	switch {
	case err != nil:
		return err
	case current.Generation != member.Generation:
		return errWrongCredentials
	case current.PasswordExpired(tx.Now):
		return fault.Invalid("password_expired", "This first password has expired. Ask an administrator for a new one.")
	case current.HasAuthenticator:
		if err := current.useCode(tx, code); err != nil {
			return err
		}
		if err := saveStaff(ctx, tx, current); err != nil {
			return err
		}
	}
	tx.Audit(AboutStaff(member.Login), "staff.signed_in", phrase.Say("Signed in from {0}.", address))
	if err := forgetAttempts(ctx, tx, member.Login); err != nil {
		return err
	}
	return sweepSessions(ctx, tx)
}

func forgetAttempts(ctx context.Context, tx *db.Tx, login string) error {
	_, err := tx.Exec(ctx, `delete from sign_in_attempts where login_key = $1`, tx.Keys.ID("login", login))
	return err
}

func countAttempt(ctx context.Context, tx *db.Tx, login string) (int, error) {
	if _, err := tx.Exec(ctx, `delete from sign_in_attempts where since <= $1`, tx.Now.Add(-access.SignInWindow)); err != nil {
		return 0, err
	}
	return db.Value[int](ctx, tx, `
		insert into sign_in_attempts as a (login_key, attempts, since) values ($1, 1, $2)
		on conflict (login_key) do update set attempts = a.attempts + 1 returning attempts`, tx.Keys.ID("login", login), tx.Now)
}

// refuseSignIn records the refusal and returns it. An unknown login is not written
// down, as it may be a password typed in the wrong box.
func refuseSignIn(ctx context.Context, d *db.DB, member access.Member, refusal error, record phrase.Message) error {
	err := d.Write(ctx, access.System(member.Institution), func(tx *db.Tx) error {
		tx.Audit(AboutStaff(member.Login), "staff.sign_in_refused", record)
		return nil
	})
	if err != nil {
		return err
	}
	return refusal
}
