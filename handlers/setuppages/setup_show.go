// Package setuppages lets an administrator build a site in the browser: institutions, channels, bank accounts and holders of bills.
package setuppages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/billgatewaydb"
	"bursar/db/billstockdb"
	"bursar/db/channeldb"
	"bursar/db/institutiondb"
	"bursar/db/ledgerdb"
	"bursar/db/setupdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/handlers/page"
	"bursar/views/setupview"
	"bursar/views/ui"
)

// Register adds the routes.
func Register(router *page.Router) {
	router.Get(setupview.Path, access.ReadSettings, show)
	router.Form(setupview.Path+"/new-channel/farm", access.ManageSettings, addChannel(payout.Farm, router.Links))
	router.Form(setupview.Path+"/new-channel/file", access.ManageSettings, addChannel(payout.File, router.Links))
	router.Form(setupview.Path+"/new-bank-account", access.ManageSettings, addBankAccount)
	router.Form(setupview.Path+"/bank-accounts/:number/channel", access.ManageSettings, reroute)
	router.Form(setupview.Path+"/new-holder", access.ManageSettings, addHolder)
	router.Form(setupview.Path+"/new-institution", access.ManageSettings, addInstitution)
	page.Extend(router, access.ReadReviews, showOwnHalves)
	router.Form(setupview.Dedicated, access.MoveIn, addDedicated)
	router.Today(access.UseOwnLogin, func(ctx context.Context, tx *db.Tx, work *ui.Work) error {
		progress, err := setupdb.ReadProgress(ctx, tx)
		if err == nil && !progress.Prisoner {
			work.Alarms = append(work.Alarms, setupview.FirstSteps(progress.Reviewer, progress.Clerk, progress.Channel))
		}
		return err
	})
}

func show(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	var (
		site setupview.Site
		err  error
	)
	if site.Channels, err = channeldb.List(ctx, tx); err != nil {
		return nil, err
	}
	if site.Holders, err = billstockdb.ListHolders(ctx, tx); err != nil {
		return nil, err
	}
	institutions, err := institutiondb.All(ctx, tx)
	if err != nil {
		return nil, err
	}
	site.Institutions = db.Map(institutions, func(i institutiondb.Institution) setupview.Institution {
		return setupview.Institution{Code: i.Code, Name: i.Name}
	})
	site.Exchange, err = billgatewaydb.Link(ctx, tx)
	if site.ExchangeBroken = fault.Code(err) == "broken_seal"; err != nil && !site.ExchangeBroken {
		return nil, err
	}
	// A site may have a dedicated bank account for every prisoner, so they are the page's list.
	var digits string
	return page.List[ledger.ListedBankAccount]{
		Heading: setupview.Heading,
		Above:   setupview.Links(site),
		Filters: ui.Fields{ui.CodeField("number", "Bank account", &digits)},
		Table:   setupview.BankAccounts,
		Fetch: func(after page.Cursor, limit int) ([]ledger.ListedBankAccount, error) {
			return ledgerdb.ListBankAccounts(ctx, tx, digits, "", string(after), limit)
		},
		Cursor: func(b ledger.ListedBankAccount) page.Cursor { return page.Cursor(b.Number) },
	}.Show(ctx, tx, r)
}
