package staffdb

import (
	"context"
	"encoding/base32"
	"errors"
	"net/url"
	"strings"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/review"
)

// Act is something done to a login that gives someone access, and so needs review.
type Act string

// The acts.
const (
	AddLogin   Act = "add"
	ChangeRole Act = "role"
	ResetLogin Act = "reset"
)

// Change is an act with its details.
type Change struct {
	Act               Act         `json:"act"`
	Login             string      `json:"login"`
	Role              access.Role `json:"role,omitempty"`
	DropAuthenticator bool        `json:"drop_authenticator,omitempty"`
	// Generation is the login's when the change was asked for.
	Generation int `json:"generation,omitempty"`
}

// Review is the second signature on a change of a login.
var Review = reviewdb.Kind[Change]{Name: "staff", Label: "Login or role", Permission: access.ReviewSettings, Approve: approve}

// Request sends a change to review.
func Request(ctx context.Context, tx *db.Tx, key string, change Change, reason string) (review.Review, error) {
	if err := fault.RequireText("reason", reason, review.MaxReasonLength); err != nil {
		return review.Review{}, err
	}
	change.Login = normalise(change.Login)
	content, err := change.describe(ctx, tx)
	if err != nil {
		return review.Review{}, err
	}
	content.Facts = append(content.Facts, phrase.Is("Reason", reason))
	return Review.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: db.About("staff", change.Login), Content: content}, change)
}

func (c *Change) describe(ctx context.Context, tx *db.Tx) (review.Content, error) {
	inPerson := []phrase.Message{phrase.Say("After approving, open this request again for your half of the first password. Give it to the login’s owner yourself, and never to whoever asked.")}
	if c.Act == AddLogin {
		return review.Content{
			Title: phrase.Say("Add the login {0}", c.Login), Facts: []phrase.Fact{phrase.Is("Role", c.Role)}, Warnings: inPerson,
		}, checkNew(ctx, tx, c.Login, c.Role)
	}
	member, err := lockOthers(ctx, tx, c.Login)
	if err != nil {
		return review.Content{}, err
	}
	c.Generation = member.Generation
	content := review.Content{Facts: []phrase.Fact{phrase.Is("Current role", member.Role)}}
	if c.Act == ChangeRole {
		content.Title, content.Link = phrase.Say("Change the role of {0}", c.Login), "/staff/logins/"+url.PathEscape(c.Login)
		content.Facts = append(content.Facts, phrase.Is("New role", c.Role))
		if c.Role == member.Role {
			return content, fault.Invalid("same_role", "The login has this role already.").On("role")
		}
		_, err := access.ParseRole(string(c.Role))
		return content, fault.On("role", err)
	}
	content.Title, content.Warnings = phrase.Say("Reset the login {0}", c.Login), inPerson
	if !member.Active {
		content.Warnings = append(content.Warnings, phrase.Say("The login is disabled. This enables it again."))
	}
	if c.DropAuthenticator {
		content.Warnings = append(content.Warnings, phrase.Say("This also removes its authenticator."))
	}
	return content, nil
}

func lockOthers(ctx context.Context, tx *db.Tx, login string) (row, error) {
	member, err := lock(ctx, tx, login)
	if err == nil && member.Actor().Ref == tx.Actor.Ref {
		err = errOwnLogin
	}
	return member, err
}

func approve(ctx context.Context, tx *db.Tx, decided review.Review, change Change) error {
	maker, err := Get(ctx, tx, access.Actor{Ref: decided.Maker}.Name())
	if err != nil && !errors.Is(err, db.ErrNotFound) {
		return err
	}
	if !maker.usable() || !maker.Actor().May(access.ManageStaff) {
		return fault.Conflict("maker_gone", "Whoever asked for this no longer manages staff. Reject the request.")
	}
	issued := half(tx, decided, decided.Maker) + half(tx, decided, decided.Decider)
	if change.Act == AddLogin {
		if _, err := Add(ctx, tx, change.Login, change.Role, issued); err != nil {
			return err
		}
		return Reset(ctx, tx, change.Login, issued, false)
	}
	member, err := lockOthers(ctx, tx, change.Login)
	switch {
	case err != nil:
		return err
	case member.Generation != change.Generation:
		return fault.Conflict("login_changed", "The login has changed since this was asked for. Reject the request.")
	case change.Act == ResetLogin:
		return Reset(ctx, tx, change.Login, issued, change.DropAuthenticator)
	}
	tx.Audit(member.Subject(), "staff.role_changed", phrase.Say("Role changed from {0} to {1}.", member.Role, change.Role))
	member.Role = change.Role
	return saveAndSignOut(ctx, tx, member)
}

// halfSpelling has no two characters that look alike.
var halfSpelling = base32.NewEncoding("abcdefghijkmnpqrstuvwxyz23456789")

// half is one person's part of an issued password. Neither the maker nor the
// reviewer learns the whole, so neither can sign in as a second person.
func half(tx *db.Tx, decided review.Review, holder string) string {
	return halfSpelling.EncodeToString(tx.Keys.Secret("first password/" + decided.ID.String() + "/" + holder)[:5])
}

// OwnHalf returns the actor's half of the password that a review issued, for as
// long as that is the login's password. The maker's half comes first.
func OwnHalf(ctx context.Context, tx *db.Tx, decided review.Review) (string, error) {
	involved := tx.Actor.Ref == decided.Maker || tx.Actor.Ref == decided.Decider
	if decided.Kind != Review.Name || decided.State != review.Approved || decided.Broken || !involved {
		return "", nil
	}
	member, err := Get(ctx, tx, strings.TrimPrefix(decided.Subject, "staff:"))
	if err != nil || !member.IssuedAt.Equal(decided.DecidedAt) {
		return "", err
	}
	return half(tx, decided, tx.Actor.Ref), nil
}
