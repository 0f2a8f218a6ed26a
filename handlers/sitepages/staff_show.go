package sitepages

import (
	"context"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/review"
	"bursar/handlers/page"
	"bursar/views/siteview"
	"bursar/views/ui"
)

func registerStaff(router *page.Router) {
	router.Get("/staff", access.ReadSettings, listStaff)
	router.Get("/staff/roles", access.ReadSettings, showRoles)
	router.Form("/staff/new", access.ManageStaff, addLogin)
	router.Get(siteview.LoginsPath+"/:login", access.ReadSettings, showStaff)
	router.Form(siteview.LoginsPath+"/:login/name", access.ManageStaff, renameLogin)
	router.Form(siteview.LoginsPath+"/:login/role", access.ManageStaff, changeRole)
	router.Form(siteview.LoginsPath+"/:login/reset", access.ManageStaff, resetLogin)
	router.Form(siteview.LoginsPath+"/:login/disable", access.ManageStaff, disableLogin).Always()
	page.Extend(router, access.ReadReviews, showOwnHalf)
}

func listStaff(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	return page.List[access.Member]{
		Heading: siteview.StaffHeading, Above: siteview.StaffTabs(), Table: siteview.Staff,
		Fetch: func(page.Cursor, int) ([]access.Member, error) { return admindb.ListStaff(ctx, tx) },
	}.Show(ctx, tx, r)
}

func showRoles(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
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
	events, err := page.Timeline(ctx, tx, admindb.AboutStaff(member.Login))
	if err != nil {
		return nil, err
	}
	if !tx.Actor.May(access.ReadAudit) {
		// What a member did may name a prisoner; what was done to the login does not.
		events = slices.DeleteFunc(events, func(event ui.Event) bool { return event.Who == member.Actor().Ref })
	}
	return siteview.Login(member, tx.Actor, events), nil
}

func showOwnHalf(ctx context.Context, tx *db.Tx, decided review.Review, extras *ui.Extras) error {
	if decided.Kind != admindb.StaffReview.Name {
		return nil
	}
	half, err := admindb.OwnPasswordHalf(ctx, tx, decided, strings.TrimPrefix(decided.Subject, "staff:"))
	if err != nil {
		return err
	}
	if half != "" {
		extras.Notices = append(extras.Notices, siteview.PasswordHalf(half, tx.Actor.Ref == decided.Maker))
	}
	return nil
}
