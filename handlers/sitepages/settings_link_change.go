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

// links serves the settings of the channels and of the bill exchange.
type links struct{ allowed site.AllowList }

func (l links) register(router *page.Router) {
	router.Get(siteview.Channels+"/:code", access.ReadSettings, showChannelSettings)
	router.Form(siteview.Channels+"/:code/edit", access.ManageSettings, l.editChannel)
	router.Get(siteview.Exchange, access.ReadSettings, showExchange)
	router.Form(siteview.Exchange+"/edit", access.ManageSettings, l.editExchange)
}

func showChannelSettings(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	channel, err := sitedb.GetChannel(ctx, tx, r.Param("code"))
	if err != nil {
		return nil, err
	}
	events, err := page.Timeline(ctx, tx, payoutdb.ChannelSubject(channel.Code))
	shown := section(phrase.Say(channel.Kind.Label()), site.ChannelFields(channel.Kind), channel.Settings, ui.Path(siteview.Channels, channel.Code, "edit"))
	return siteview.SettingsPage(ui.Heading{Name: phrase.Say("Channel {0}", channel.Code), Back: siteview.BackToSetup}, nil, []siteview.SettingsSection{shown}, events), err
}

func (l links) editChannel(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	channel, err := sitedb.GetChannel(ctx, tx, r.Param("code"))
	heading := ui.Heading{Name: phrase.Say("Change the channel {0}", channel.Code), Back: siteview.BackToSetup}
	return form(tx, heading, site.ChannelFields(channel.Kind), channel.Settings, func(key string, changes []site.FieldChange, reason string) (review.Review, error) {
		return sitedb.RequestChannelEdit(ctx, tx, key, l.allowed, sitedb.ChannelEdit{Channel: channel.Code, Changes: changes}, reason)
	}), err
}

func showExchange(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	link, err := sitedb.Exchange(ctx, tx)
	if err != nil {
		return nil, err
	}
	events, err := page.Timeline(ctx, tx, sitedb.ExchangeSubject(tx))
	shown := section(phrase.Say("Details"), site.ExchangeFields, link, siteview.Exchange+"/edit")
	return siteview.SettingsPage(ui.Heading{Title: "Link to the bill exchange", Back: siteview.BackToSetup}, nil, []siteview.SettingsSection{shown}, events), err
}

func (l links) editExchange(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	link, err := sitedb.Exchange(ctx, tx)
	heading := ui.Heading{Title: "Change the link to the bill exchange", Back: siteview.BackToSetup}
	edit := form(tx, heading, site.ExchangeFields, link, func(key string, changes []site.FieldChange, reason string) (review.Review, error) {
		return sitedb.RequestExchange(ctx, tx, key, l.allowed, changes, reason)
	})
	edit.Above = siteview.AllowedAddresses(l.allowed)
	return edit, err
}
