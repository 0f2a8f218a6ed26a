package staffdb

import (
	"context"
	"regexp"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/password"
	"bursar/domain/phrase"
)

var loginSpelling = regexp.MustCompile(`^[\p{L}\p{N}][\p{L}\p{M}\p{N}._@-]{0,63}$`)

// Add makes a login in the actor's institution. Logins ignore case, and no two
// institutions share one.
func Add(ctx context.Context, tx *db.Tx, login string, role access.Role, secret string) (Member, error) {
	added := row{Member: Member{Institution: tx.Institution(), Login: normalise(login), Role: role, Active: true, Generation: 1}}
	if !loginSpelling.MatchString(added.Login) {
		return Member{}, fault.Invalid("invalid_login", "A login is 1 to 64 letters and digits. It may also have . _ - and @.").On("login")
	}
	// Timelines show a login beside these two, which are nobody.
	if added.Login == access.Operator(0).Name() || added.Login == access.System(0).Name() {
		return Member{}, taken(added.Login)
	}
	_, err := access.ParseRole(string(role))
	if err != nil {
		return Member{}, fault.On("role", err)
	}
	if added.PasswordHash, err = password.Hash(secret); err != nil {
		return Member{}, err
	}
	_, err = tx.Exec(ctx, `
		insert into staff (institution_id, login, role, active, generation, password_hash, seal) values ($1, $2, $3, $4, $5, $6, $7)`,
		added.Institution, added.Login, added.Role, added.Active, added.Generation, added.PasswordHash, tx.Keys.Seal(added.content()))
	if db.IsUniqueViolation(err) {
		return Member{}, taken(added.Login)
	}
	if err != nil {
		return Member{}, err
	}
	tx.Audit(added.Subject(), "staff.added", phrase.Say("Login {0} added, with the role {1}.", added.Login, role))
	return added.Member, nil
}

func taken(login string) error {
	return fault.Conflict("duplicate_login", "The login {0} is taken.", login).On("login")
}
