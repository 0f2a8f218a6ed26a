package sitepages

import (
	"context"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/handlers/page"
	"bursar/views/siteview"
	"bursar/views/ui"
)

const logins = "/staff/logins"

var backToStaff = ui.Action{Label: "Staff", Href: "/staff"}

func registerStaff(router *page.Router) {
	router.Get("/staff", access.ReadSettings, list)
	router.Get("/staff/roles", access.ReadSettings, matrix)
	router.Form("/staff/new", access.ManageStaff, add)
	router.Get(logins+"/:login", access.ReadSettings, showStaff)
	router.Form(logins+"/:login/name", access.ManageStaff, rename)
	router.Form(logins+"/:login/role", access.ManageStaff, changeRole)
	router.Form(logins+"/:login/reset", access.ManageStaff, reset)
	router.Form(logins+"/:login/disable", access.ManageStaff, disable).Always()
	page.Extend(router, access.ReadReviews, showOwnHalf)
}

func facts(m access.Member) []ui.Fact {
	state := ui.State("State", "Enabled", ui.Good)
	switch {
	case m.Broken:
		state = ui.State("State", "Changed outside Bursar", ui.Bad)
	case !m.Active:
		state = ui.State("State", "Disabled", ui.Plain)
	case m.MustChangePassword():
		state = ui.State("State", "Has a first password", ui.Warn)
	}
	return append(slices.Insert(siteview.LoginFacts(m.Login, m.Role, m.HasAuthenticator), 1, ui.Text("Real name", m.Name)), state)
}

func list(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	return page.List[access.Member]{
		Heading: ui.Heading{Title: "Staff", Actions: []ui.Action{{Label: "Add a login", Href: "/staff/new", Needs: access.ManageStaff, Primary: true}}},
		Above:   siteview.StaffTabs(),
		Table: ui.Table[access.Member]{Title: "Staff logins", Columns: func(m access.Member) []ui.Fact {
			cells := facts(m)
			cells[0] = cells[0].Link(ui.Path(logins, m.Login))
			return cells
		}},
		Fetch: func(page.Cursor, int) ([]access.Member, error) { return admindb.ListStaff(ctx, tx) },
	}.Show(ctx, tx, r)
}

func matrix(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	return page.List[access.Grant]{
		Heading: ui.Heading{Title: "Staff"}, Above: siteview.StaffTabs(), Table: siteview.RoleMatrix,
		Fetch: func(page.Cursor, int) ([]access.Grant, error) { return access.Grants, nil },
	}.Show(ctx, tx, r)
}

func showStaff(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	member, err := admindb.GetStaff(ctx, tx, r.Param("login"))
	if err != nil {
		return nil, err
	}
	action := func(label phrase.Text, verb string, offered bool) ui.Action {
		return ui.Action{
			Label: label, Href: ui.Path(logins, member.Login, verb), Needs: access.ManageStaff, Danger: verb == "disable",
			Hidden: !offered || member.Broken || member.Login == tx.Actor.Name(),
		}
	}
	heading := ui.Heading{Name: phrase.Literal(member.Login), Back: backToStaff, Actions: []ui.Action{
		{Label: "Change the real name", Href: ui.Path(logins, member.Login, "name"), Needs: access.ManageStaff, Hidden: member.Broken},
		action("Change the role", "role", true),
		action("Reset the login", "reset", member.Active),
		action("Enable the login", "reset", !member.Active),
		action("Disable the login", "disable", member.Active),
	}}
	events, err := page.Timeline(ctx, tx, admindb.AboutStaff(member.Login))
	if !tx.Actor.May(access.ReadAudit) {
		// What a member did may name a prisoner; what was done to the login does not.
		events = slices.DeleteFunc(events, func(event ui.Event) bool { return event.Who == member.Actor().Ref })
	}
	return siteview.LoginPage(heading, facts(member), events), err
}

func showOwnHalf(ctx context.Context, tx *db.Tx, decided review.Review, extras *ui.Extras) error {
	if decided.Kind != admindb.StaffReview.Name {
		return nil
	}
	half, err := admindb.OwnPasswordHalf(ctx, tx, decided, strings.TrimPrefix(decided.Subject, "staff:"))
	if half != "" {
		extras.Notices = append(extras.Notices, siteview.PasswordHalf(half, tx.Actor.Ref == decided.Maker))
	}
	return err
}
