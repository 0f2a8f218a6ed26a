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

// A login gets MaxAttempts tries at its password in each AttemptWindow.
const (
	MaxSignInAttempts = 10
	SignInWindow      = 10 * time.Minute
)

// Credentials are what someone types to sign in.
type Credentials struct {
	Login, Password string
	Code            string // from their authenticator, if they have one
}

// SignIn checks the credentials, and audits the outcome. It runs its
// own transactions, because a refusal must still be counted and recorded.
func SignIn(ctx context.Context, d *db.DB, given Credentials, address string) (Member, error) {
	login := NormaliseLogin(given.Login)
	var (
		found    row
		attempts int
	)
	// The attempt is counted first, so that guesses sent together count too.
	err := d.Write(ctx, access.System(0), func(tx *db.Tx) (err error) {
		if attempts, err = countAttempt(ctx, tx, login); err != nil {
			return err
		}
		if found, err = byLogin(ctx, tx, login); errors.Is(err, db.ErrNotFound) {
			return nil
		}
		return err
	})
	if err != nil {
		return Member{}, err
	}

	if attempts > MaxSignInAttempts {
		if attempts > MaxSignInAttempts+1 {
			return Member{}, errTooManyAttempts // recorded once, so that a flood cannot fill the trail
		}
		return Member{}, refuse(ctx, d, found.Member, errTooManyAttempts, phrase.Say("Sign-in blocked after too many attempts, from {0}.", address))
	}
	if !access.PasswordMatches(found.passwordHash, given.Password) || !found.usable() {
		return Member{}, refuse(ctx, d, found.Member, errWrong, phrase.Say("Sign-in refused, from {0}.", address))
	}
	err = d.Write(ctx, found.Actor(), func(tx *db.Tx) error { return admit(ctx, tx, found.Member, given.Code, address) })
	if refusal, ok := fault.As(err); ok {
		return Member{}, refuse(ctx, d, found.Member, refusal, phrase.Say("Sign-in refused, from {0}: {1}", address, refusal.Message))
	}
	return found.Member, err
}

var (
	errWrong           = fault.Invalid("sign_in_refused", "The login or the password is wrong.")
	errTooManyAttempts = fault.Unavailable("too_many_attempts", "There were too many attempts. Try again in {0|minute|minutes}.", int(SignInWindow/time.Minute))
)

// admit finishes the sign-in of a member whose password was right. The lock lets
// only one of two sign-ins use a code.
func admit(ctx context.Context, tx *db.Tx, member Member, code, address string) error {
	current, err := lockStaff(ctx, tx, member.Login)
	switch {
	case err != nil:
		return err
	case current.Generation != member.Generation:
		return errWrong
	case current.MustChangePassword() && tx.Now.Sub(current.IssuedAt) > IssuedPasswordLife:
		return fault.Invalid("password_expired", "This first password has expired. Ask an administrator for a new one.")
	case current.HasAuthenticator:
		if err := current.useCode(tx, code); err != nil {
			return err
		}
		if err := saveStaff(ctx, tx, current); err != nil {
			return err
		}
	}
	tx.Audit(member.Subject(), "staff.signed_in", phrase.Say("Signed in from {0}.", address))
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
	if _, err := tx.Exec(ctx, `delete from sign_in_attempts where since <= $1`, tx.Now.Add(-SignInWindow)); err != nil {
		return 0, err
	}
	return db.Value[int](ctx, tx, `
		insert into sign_in_attempts as a (login_key, attempts, since) values ($1, 1, $2)
		on conflict (login_key) do update set attempts = a.attempts + 1 returning attempts`, tx.Keys.ID("login", login), tx.Now)
}

// refuse records the refusal and returns it. An unknown login is not written
// down, as it may be a password typed in the wrong box.
func refuse(ctx context.Context, d *db.DB, member Member, refusal error, record phrase.Message) error {
	err := d.Write(ctx, access.System(member.Institution), func(tx *db.Tx) error {
		tx.Audit(member.Subject(), "staff.sign_in_refused", record)
		return nil
	})
	if err != nil {
		return err
	}
	return refusal
}
