package staffdb

import (
	"cmp"
	"context"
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
	Name              string      `json:"name,omitempty"`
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
	change.Login, change.Name = Normalise(change.Login), strings.TrimSpace(change.Name)
	content, err := change.describe(ctx, tx)
	if err != nil {
		return review.Review{}, err
	}
	content.Facts = append(content.Facts, phrase.Is("Reason", reason))
	return Review.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: db.About("staff", change.Login), Content: content}, change)
}

func (c *Change) describe(ctx context.Context, tx *db.Tx) (review.Content, error) {
	inPerson := []phrase.Message{InPerson}
	if c.Act == AddLogin {
		return review.Content{
			Title: phrase.Say("Add the login {0}", c.Login), Facts: []phrase.Fact{phrase.Is("Real name", c.Name), phrase.Is("Role", c.Role)}, Warnings: inPerson,
		}, cmp.Or(CheckNew(ctx, tx, c.Login, c.Role), fault.CheckText("name", c.Name, MaxNameLength))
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
	if err := CheckMaker(ctx, tx, decided); err != nil {
		return err
	}
	if change.Act == AddLogin {
		if err := AddApproved(ctx, tx, decided, change.Login, change.Role); err != nil || change.Name == "" {
			return err
		}
		return Rename(ctx, tx, change.Login, change.Name)
	}
	member, err := lockOthers(ctx, tx, change.Login)
	switch {
	case err != nil:
		return err
	case member.Generation != change.Generation:
		return fault.Conflict("login_changed", "The login has changed since this was asked for. Reject the request.")
	case change.Act == ResetLogin:
		return Reset(ctx, tx, change.Login, firstPassword(tx, decided, change.Login), change.DropAuthenticator)
	}
	tx.Audit(member.Subject(), "staff.role_changed", phrase.Say("Role changed from {0} to {1}.", member.Role, change.Role))
	member.Role = change.Role
	return saveAndSignOut(ctx, tx, member)
}

// CheckMaker refuses a request for access whose maker no longer manages staff.
func CheckMaker(ctx context.Context, tx *db.Tx, decided review.Review) error {
	maker, err := Get(ctx, tx, access.Actor{Ref: decided.Maker}.Name())
	if err != nil && !errors.Is(err, db.ErrNotFound) {
		return err
	}
	if !maker.usable() || !maker.Actor().May(access.ManageStaff) {
		return fault.Conflict("maker_gone", "Whoever asked for this no longer manages staff. Reject the request.")
	}
	return nil
}
