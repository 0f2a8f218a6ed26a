package prisonerpages

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/settings"
	"bursar/handlers/page"
	"bursar/views/payoutview"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

// periodFields starts the period on this month of the fullest canteen account, and asks which only if there are several.
func periodFields(ctx context.Context, tx *db.Tx, period *prisoner.SupplierPeriod) (ui.Fields, error) {
	canteens, err := ledgerdb.TakingAccounts(ctx, tx)
	if err != nil {
		return nil, err
	}
	fullest, err := db.Only(canteens, nil)
	if err != nil {
		return nil, err
	}
	*period = prisoner.SupplierPeriod{Canteen: fullest.ID, From: tx.Day.MonthStart(), Through: tx.Day}
	fields := ui.Fields{ui.DayField("from", "From", &period.From), ui.DayField("through", "To", &period.Through)}
	if len(canteens) > 1 {
		fields = append(fields, ui.SelectField("canteen", "House account", &period.Canteen,
			ui.OptionsOf(canteens, func(a ledger.Account) (ledger.AccountID, phrase.Message) {
				return a.ID, prisonerview.HouseName(a)
			})))
	}
	return fields, nil
}

func showTakings(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	var period prisoner.SupplierPeriod
	filters, err := periodFields(ctx, tx, &period)
	if errors.Is(err, db.ErrNotFound) {
		none := ui.Table[settings.Takings]{Empty: "The canteen’s account comes with the first bank account. An administrator adds that under Site set-up."}
		return ui.ListPage(ui.ListParts{Heading: ui.Heading{Title: "Canteen"}, Grid: none.Of(nil)}), nil
	} else if err != nil {
		return nil, err
	}
	filters.Fill(r.Echo.QueryParams())
	paid, err := prisonerdb.SupplierPayments(ctx, tx, period)
	if err != nil {
		return nil, err
	}
	pay := ui.Href("/canteen/pay", "from", period.From.String(), "through", period.Through.String(), "canteen", strconv.FormatInt(int64(period.Canteen), 10))
	return page.List[settings.Takings]{
		Heading: ui.Heading{Title: "Canteen", Actions: []ui.Action{
			{Label: "Pay a supplier", Href: pay, Needs: access.PayOut, Primary: true},
			{Label: "New purchase", Href: "/purchases/new", Needs: access.Purchase}, {Label: prisonerview.Headroom.Title, Href: "/canteen/limits"},
		}},
		Filters: filters, Table: prisonerview.Takings(tx.Settings.Categories), Below: ui.CardOf(prisonerview.SupplierPayments.Title, prisonerview.SupplierPayments.Of(paid)),
		Fetch: func(page.Cursor, int) ([]settings.Takings, error) { return prisonerdb.Takings(ctx, tx, period) },
		Totals: func() ([]ui.Fact, error) {
			account, err := ledgerdb.Account(ctx, tx, period.Canteen)
			if err != nil {
				return nil, err
			}
			return []ui.Fact{ui.Money("In the house account now", account.Available())}, nil
		},
	}.Show(ctx, tx, r)
}

func paySupplier(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	var order prisoner.SupplierOrder
	fields, err := periodFields(ctx, tx, &order.SupplierPeriod)
	if err != nil {
		return page.Form{}, err
	}
	return page.Form{
		Heading: ui.Heading{
			Title: "Pay a supplier", Lead: phrase.Say("Give the days of the takings that this payment is for."), Back: ui.Action{Label: "Canteen", Href: "/canteen"},
		},
		Fields: slices.Concat(fields, ui.Fields{ui.MoneyField("amount", "Amount", &order.Amount)},
			payoutview.PayeeFields(&order.Payee), ui.Fields{
				ui.TextField("memo", "Memo", &order.Memo).Optional(),
				ui.TextField("again", "Why, if this supplier is paid again for these days", &order.Again).Optional(),
			}),
		Confirm: true, Rehearse: true, Submit: "Enter the payout",
		Summary: func(summary *ui.Summary) error { return summariseSupplierOrder(ctx, tx, order, summary) },
		Run: func(key string) (page.Done, error) {
			made, err := prisonerdb.PaySupplier(ctx, tx, key, order)
			if err != nil {
				return page.Done{}, err
			}
			return page.Success(prisonerview.TransactionPath(made.ID), "The payment of {0} to the supplier is entered.", order.Amount), nil
		},
	}, nil
}

// summariseSupplierOrder puts the period's takings beside a payment, and warns of one that they do not bear out.
func summariseSupplierOrder(ctx context.Context, tx *db.Tx, order prisoner.SupplierOrder, summary *ui.Summary) error {
	takings, err := prisonerdb.Takings(ctx, tx, order.SupplierPeriod)
	if err != nil {
		return err
	}
	earlier, err := prisonerdb.SupplierPayments(ctx, tx, order.SupplierPeriod)
	if err != nil {
		return err
	}
	overlaps, err := order.Overlaps(earlier)
	if err != nil {
		return err
	}
	summary.Warnings = slices.Concat(summary.Warnings, overlaps, order.Warnings(takings, earlier))
	summary.Detail = prisonerview.Takings(tx.Settings.Categories).Of(takings)
	return nil
}
