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
	"bursar/views/payoutview"
	"bursar/views/ui"
)

// registerPauses adds the routes and the banners.
func registerPauses(router *page.Router) {
	router.Get("/pauses", access.ReadHealth, showPauses)
	router.Form("/pauses/on", access.OperateChannels, switchPause(true, "Switch on")).Always()
	router.Form("/pauses/off", access.OperateChannels, switchPause(false, "Switch off")).Always()
	router.Banners(access.UseOwnLogin, func(_ context.Context, tx *db.Tx) ([]ui.Notice, error) {
		return db.Map(tx.Settings.Pauses, payoutview.PauseBanner), nil
	})
}

func pauseScopes(ctx context.Context, tx *db.Tx) ([]settings.Scope, error) {
	codes, err := sitedb.ChannelCodes(ctx, tx)
	if err != nil {
		return nil, err
	}
	return append(db.Map(codes, settings.ChannelScope), settings.AllPayouts, settings.ReadOnly), nil
}

func showPauses(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	all, err := pauseScopes(ctx, tx)
	if err != nil {
		return nil, err
	}
	events, err := page.Timeline(ctx, tx, admindb.AboutPauses(tx))
	if err != nil {
		return nil, err
	}
	return payoutview.Pauses(all, tx.Settings.Pauses, events), nil
}

func switchPause(on bool, button phrase.Text) page.FormBuilder {
	return func(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
		all, err := pauseScopes(ctx, tx)
		if err != nil {
			return page.Form{}, err
		}
		scope := settings.Scope(r.Query("scope"))
		if !slices.Contains(all, scope) {
			return page.Form{}, db.ErrNotFound
		}
		var reason string
		return page.Form{
			Heading: ui.Heading{Name: phrase.Say("{0}: {1}", button, scope.Name()), Back: payoutview.BackToPauses},
			Above:   ui.Facts(ui.Message("While it is on", scope.Effect())),
			Fields:  ui.Fields{ui.TextField("reason", "Reason", &reason).MaxLength(review.MaxReasonLength).Hint("All staff can read it.")},
			Submit:  button,
			Run: func(string) (page.Done, error) {
				return page.Success(payoutview.BackToPauses.Href, "The switch has been changed."), admindb.SetPause(ctx, tx, scope, on, reason)
			},
		}, nil
	}
}
