package staffdb

import (
	"context"
	"errors"
	"time"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/password"
	"bursar/domain/phrase"
)

// A login gets MaxAttempts tries at its password in each AttemptWindow.
const (
	MaxAttempts   = 10
	AttemptWindow = 10 * time.Minute
)

// SignIn checks a login and its password, and audits the outcome. It runs its
// own transactions, because a refusal must still be counted and recorded.
func SignIn(ctx context.Context, d *db.DB, login, secret, address string) (Member, error) {
	login = normalise(login)
	var (
		found    row
		attempts int
		usable   bool
	)
	// The attempt is counted first, so that guesses sent together count too.
	err := d.Write(ctx, access.System(0), func(tx *db.Tx) (err error) {
		if attempts, err = countAttempt(ctx, tx, login); err != nil {
			return err
		}
		if found, err = byLogin(ctx, tx, login); errors.Is(err, db.ErrNotFound) {
			return nil
		}
		usable = found.usable(tx)
		return err
	})
	if err != nil {
		return Member{}, err
	}

	if attempts > MaxAttempts {
		refusal := fault.Unavailable("too_many_attempts", "There were too many attempts. Try again in {0|minute|minutes}.", int(AttemptWindow/time.Minute))
		if attempts > MaxAttempts+1 {
			return Member{}, refusal // recorded once, so that a flood cannot fill the trail
		}
		return Member{}, refuse(ctx, d, found.Member, refusal, phrase.Say("Sign-in blocked after too many attempts, from {0}.", address))
	}
	if !password.Matches(found.PasswordHash, secret) || !usable {
		refusal := fault.Invalid("sign_in_refused", "The login or the password is wrong.")
		return Member{}, refuse(ctx, d, found.Member, refusal, phrase.Say("Sign-in refused, from {0}.", address))
	}
	return found.Member, d.Write(ctx, found.Actor(), func(tx *db.Tx) error {
		tx.Audit(found.Subject(), "staff.signed_in", phrase.Say("Signed in from {0}.", address))
		if _, err := tx.Exec(ctx, `delete from sign_in_attempts where login_key = $1`, tx.Keys.ID("login", login)); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `delete from sessions where expiry < now()`)
		return err
	})
}

func countAttempt(ctx context.Context, tx *db.Tx, login string) (int, error) {
	if _, err := tx.Exec(ctx, `delete from sign_in_attempts where since <= $1`, tx.Now.Add(-AttemptWindow)); err != nil {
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
