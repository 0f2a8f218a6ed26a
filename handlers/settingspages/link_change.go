package settingspages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/channeldb"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/outbound"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/settings/field"
	"bursar/handlers/page"
	"bursar/views/settingsview"
	"bursar/views/setupview"
	"bursar/views/ui"
)

// links serves the settings of the channels and of the bill exchange.
type links struct{ allowed outbound.AllowList }

func (l links) register(router *page.Router) {
	router.Get(setupview.Channels+"/:code", access.ReadSettings, showChannel)
	router.Form(setupview.Channels+"/:code/edit", access.ManageSettings, l.editChannel)
	router.Get(setupview.Exchange, access.ReadSettings, showExchange)
	router.Form(setupview.Exchange+"/edit", access.ManageSettings, l.editExchange)
}

func showChannel(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	channel, err := channeldb.Get(ctx, tx, r.Param("code"))
	if err != nil {
		return nil, err
	}
	events, err := page.Timeline(ctx, tx, payoutdb.ChannelSubject(channel.Code))
	shown := section(phrase.Say(channel.Kind.Label()), field.Channel(channel.Kind), channel.Settings, ui.Path(setupview.Channels, channel.Code, "edit"))
	return settingsview.Page(ui.Heading{Name: phrase.Say("Channel {0}", channel.Code), Back: setupview.Back}, nil, []settingsview.Section{shown}, events), err
}

func (l links) editChannel(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	channel, err := channeldb.Get(ctx, tx, r.Param("code"))
	heading := ui.Heading{Name: phrase.Say("Change the channel {0}", channel.Code), Back: setupview.Back}
	return form(tx, heading, field.Channel(channel.Kind), channel.Settings, func(key string, changes []field.Change, reason string) (review.Review, error) {
		return channeldb.Request(ctx, tx, key, l.allowed, channeldb.Edit{Channel: channel.Code, Changes: changes}, reason)
	}), err
}

func showExchange(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	link, err := channeldb.Exchange(ctx, tx)
	if err != nil {
		return nil, err
	}
	events, err := page.Timeline(ctx, tx, channeldb.ExchangeSubject(tx))
	shown := section(phrase.Say("Details"), field.Exchange, link, setupview.Exchange+"/edit")
	return settingsview.Page(ui.Heading{Title: "Link to the bill exchange", Back: setupview.Back}, nil, []settingsview.Section{shown}, events), err
}

func (l links) editExchange(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	link, err := channeldb.Exchange(ctx, tx)
	heading := ui.Heading{Title: "Change the link to the bill exchange", Back: setupview.Back}
	edit := form(tx, heading, field.Exchange, link, func(key string, changes []field.Change, reason string) (review.Review, error) {
		return channeldb.RequestExchange(ctx, tx, key, l.allowed, changes, reason)
	})
	edit.Above = setupview.Allowed(l.allowed)
	return edit, err
}
