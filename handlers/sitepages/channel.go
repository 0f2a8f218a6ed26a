package sitepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/payout"
	"bursar/handlers/page"
	"bursar/views/payoutview"
	"bursar/views/ui"
)

func registerChannels(router *page.Router) {
	router.Get("/channels", access.ReadHealth, func(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
		return listChannels(ctx, tx, router.PublicURL)
	})
	router.Post("/channels/:code/probe", access.OperateChannels, probeChannel)
	router.Post("/bank-accounts/:number/pull", access.ImportStatements, pullStatement)
	page.Extend(router, access.ImportStatements, extendBankAccount)
	router.Banners(access.ReadHealth, outageBanners)
}

func listChannels(ctx context.Context, tx *db.Tx, publicURL string) (templ.Component, error) {
	links, err := payoutdb.FarmLinks(ctx, tx)
	if err != nil {
		return nil, err
	}
	callbacks := map[string]string{}
	for _, link := range links {
		if tx.Actor.May(access.ManageSettings) {
			callbacks[link.Code] = publicURL + payout.CallbackPath(tx.Keys, link.Code)
		}
	}
	return payoutview.Channels(links, callbacks), nil
}

func probeChannel(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	channel, err := payoutdb.Channel(ctx, tx, r.Param("code"))
	if err != nil {
		return page.Done{}, err
	}
	return page.Success("/channels", "Bursar is asking Farm. Reload this page for the answer."), payoutdb.ProbeNow(ctx, tx, channel.Code)
}

func outageBanners(ctx context.Context, tx *db.Tx) ([]ui.Notice, error) {
	outages, err := payoutdb.Outages(ctx, tx)
	return db.Map(outages, func(outage payout.Outage) ui.Notice {
		return ui.Notice{Tone: ui.Warn, Title: outage.Say(), Link: ui.Action{Label: "Channels", Href: "/channels"}}
	}), err
}
