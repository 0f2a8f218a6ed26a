package sitepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/db/sitedb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/site"
	"bursar/handlers/page"
	"bursar/views/siteview"
	"bursar/views/ui"
)

// linkPages serves the settings of the channels and of the bill exchange.
type linkPages struct{ allowed site.AllowList }

func (l linkPages) register(router *page.Router) {
	router.Get(siteview.ChannelsPath+"/:code", access.ReadSettings, showChannelSettings)
	router.Form(siteview.ChannelsPath+"/:code/edit", access.ManageSettings, l.editChannel)
	router.Get(siteview.ExchangePath, access.ReadSettings, showExchange)
	router.Form(siteview.ExchangePath+"/edit", access.ManageSettings, l.editExchange)
}

func showChannelSettings(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	channel, err := sitedb.GetChannel(ctx, tx, r.Param("code"))
	if err != nil {
		return nil, err
	}
	events, err := page.Timeline(ctx, tx, payoutdb.ChannelSubject(channel.Code))
	if err != nil {
		return nil, err
	}
	return siteview.ChannelSettings(channel, events), nil
}

func (l linkPages) editChannel(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	channel, err := sitedb.GetChannel(ctx, tx, r.Param("code"))
	if err != nil {
		return page.Form{}, err
	}
	heading := ui.Heading{Name: phrase.Say("Change the channel {0}", channel.Code), Back: siteview.BackToSetup}
	return settingsForm(tx, heading, site.ChannelFields(channel.Kind), channel.Settings, func(key string, changes []site.FieldChange, reason string) (review.Review, error) {
		return sitedb.RequestChannelEdit(ctx, tx, key, l.allowed, sitedb.ChannelEdit{Channel: channel.Code, Changes: changes}, reason)
	}), nil
}

func showExchange(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	link, err := sitedb.Exchange(ctx, tx)
	if err != nil {
		return nil, err
	}
	events, err := page.Timeline(ctx, tx, sitedb.ExchangeSubject(tx))
	if err != nil {
		return nil, err
	}
	return siteview.ExchangeSettings(link, events), nil
}

func (l linkPages) editExchange(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	link, err := sitedb.Exchange(ctx, tx)
	if err != nil {
		return page.Form{}, err
	}
	heading := ui.Heading{Title: "Change the link to the bill exchange", Back: siteview.BackToSetup}
	edit := settingsForm(tx, heading, site.ExchangeFields, link, func(key string, changes []site.FieldChange, reason string) (review.Review, error) {
		return sitedb.RequestExchange(ctx, tx, key, l.allowed, changes, reason)
	})
	edit.Above = siteview.AllowedAddresses(l.allowed)
	return edit, nil
}
