package daypages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/day"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/dayview"
	"bursar/views/ui"
)

// registerPapers adds the routes, and the buttons that lead to them from accounts, transactions and months.
func registerPapers(router *page.Router) {
	router.Get("/papers", access.ReadWing, func(context.Context, *db.Tx, *page.Request) (templ.Component, error) { return dayview.Papers(), nil })
	router.Get("/papers/statement", access.ReadWing, showStatement)
	router.Get("/papers/certificate", access.ReadBooks, showCertificate)
	router.Get("/papers/wings", access.ReadWing, showWings)
	router.Get("/papers/wing-statements", access.ReadWing, showWingStatements)
	router.Get("/papers/voucher", access.ReadBooks, showVoucher)
	router.Get("/papers/cash-book", access.ReadBooks, showCashBook)
	router.Get("/papers/trial-balance", access.ReadBooks, showTrial)
	router.Get("/papers/journal", access.ReadBooks, showJournal)
	router.Get(dayview.VouchersPath, access.ReadBooks, showVoucherBook)
	router.Form(takenOut.Href, takenOut.Needs, confirmVouchersTakenOut)

	page.Extend(router, access.ReadWing, func(_ context.Context, _ *db.Tx, a ledger.Account, extras *ui.Extras) error {
		extras.Actions = append(extras.Actions,
			ui.Action{Label: "Print a statement", Href: ui.Href("/papers/statement", "account", a.Number), Hidden: a.Kind != ledger.Prisoner})
		return nil
	})
	page.Extend(router, access.ReadBooks, func(_ context.Context, _ *db.Tx, t ledger.Transaction, extras *ui.Extras) error {
		extras.Actions = append(extras.Actions, ui.Action{Label: "Print the voucher", Href: ui.Href("/papers/voucher", "transaction", t.ID.String())})
		return nil
	})
	page.Extend(router, access.ReadBooks, func(_ context.Context, tx *db.Tx, t day.Term, extras *ui.Extras) error {
		extras.Actions = append(extras.Actions, ui.Action{
			Label: "Vouchers for the general accounts", Href: ui.Href(dayview.VouchersPath, "from", t.First.String(), "to", min(t.Last(), tx.Day).String()),
		})
		return nil
	})
}

func heading(title phrase.Text) ui.Heading {
	return ui.Heading{Title: title, Back: ui.Action{Label: "Papers", Href: "/papers"}}
}

// ofPeriod is the page of a paper that is chosen by its own filters and a period.
func ofPeriod(tx *db.Tx, title phrase.Text, period day.Period, own ui.Fields, papers func(dayview.PaperCover) ([]ui.Document, error)) page.Documents {
	return page.Documents{
		Heading: heading(title),
		Filters: append(own, ui.DayField("from", "From", &period.From), ui.DayField("to", "To", &period.To)),
		Make: func() ([]ui.Document, error) {
			return papers(dayview.PaperCover{Period: period, Currency: tx.Currency, ClosedThrough: tx.ClosedThrough})
		},
	}
}
