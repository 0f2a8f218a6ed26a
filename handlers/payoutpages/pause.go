package payoutpages

import (
	"context"
	"slices"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/sitedb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/settings"
	"bursar/handlers/page"
	"bursar/views/siteview"
	"bursar/views/ui"
)

var back = ui.Action{Label: "Pauses", Href: "/pauses"}

// registerPauses adds the routes and the banners.
func registerPauses(router *page.Router) {
	router.Get("/pauses", access.ReadHealth, showPauses)
	router.Form("/pauses/on", access.OperateChannels, turn(true, "Switch on")).Always()
	router.Form("/pauses/off", access.OperateChannels, turn(false, "Switch off")).Always()
	router.Banners(access.UseOwnLogin, func(_ context.Context, tx *db.Tx) ([]ui.Notice, error) {
		return db.Map(tx.Settings.Pauses, func(p settings.Pause) ui.Notice {
			return ui.Notice{Tone: ui.Warn, Title: p.Scope.Effect(), Detail: p.Why(), Link: back}
		}), nil
	})
}

func scopes(ctx context.Context, tx *db.Tx) ([]settings.Scope, error) {
	codes, err := sitedb.ChannelCodes(ctx, tx)
	return append(db.Map(codes, settings.ChannelScope), settings.AllPayouts, settings.ReadOnly), err
}

func showPauses(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	all, err := scopes(ctx, tx)
	if err != nil {
		return nil, err
	}
	sections := db.Map(all, func(scope settings.Scope) siteview.SettingsSection {
		action := ui.Action{Label: "Switch on", Href: ui.Href("/pauses/on", "scope", string(scope)), Needs: access.OperateChannels}
		facts := []ui.Fact{ui.State("State", "Switched off", ui.Plain)}
		if pause, on := tx.Settings.Pauses.Find(scope); on {
			action.Label, action.Href = "Switch off", ui.Href("/pauses/off", "scope", string(scope))
			facts = []ui.Fact{ui.State("State", "Switched on", ui.Warn), ui.Message("Reason", pause.Why()), ui.Who("Switched by", pause.By), ui.Time("Time", pause.Since)}
		}
		return siteview.SettingsSection{Title: scope.Name(), Action: action, Facts: append(facts, ui.Message("While it is on", scope.Effect()))}
	})
	events, err := page.Timeline(ctx, tx, admindb.AboutPauses(tx))
	heading := ui.Heading{Title: "Pauses", Lead: phrase.Say("Whatever is paused, Bursar goes on recording what the bank has already done.")}
	return siteview.SettingsPage(heading, nil, sections, events), err
}

func turn(on bool, button phrase.Text) page.FormBuilder {
	return func(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
		all, err := scopes(ctx, tx)
		if err != nil {
			return page.Form{}, err
		}
		scope := settings.Scope(r.Query("scope"))
		if !slices.Contains(all, scope) {
			return page.Form{}, db.ErrNotFound
		}
		var reason string
		return page.Form{
			Heading: ui.Heading{Name: phrase.Say("{0}: {1}", button, scope.Name()), Back: back},
			Above:   ui.Facts(ui.Message("While it is on", scope.Effect())),
			Fields:  ui.Fields{ui.TextField("reason", "Reason", &reason).MaxLength(review.MaxReasonLength).Hint("All staff can read it.")},
			Submit:  button,
			Run: func(string) (page.Done, error) {
				return page.Success(back.Href, "The switch has been changed."), admindb.SetPause(ctx, tx, scope, on, reason)
			},
		}, nil
	}
}
