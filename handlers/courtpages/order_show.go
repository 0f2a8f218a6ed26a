package courtpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/courtdb"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/court"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/handlers/ledgerpages"
	"bursar/handlers/page"
	"bursar/views/accountview"
	"bursar/views/courtview"
	"bursar/views/ui"
)

func orders(ctx context.Context, tx *db.Tx, filter *courtdb.Filter) page.List[court.Order] {
	return page.List[court.Order]{
		Table: courtview.Orders(filter.Account == 0),
		Fetch: func(after page.Cursor, limit int) ([]court.Order, error) {
			return courtdb.List(ctx, tx, *filter, after.Int(), limit)
		},
		Cursor: func(o court.Order) page.Cursor { return page.IntCursor(o.No) },
	}
}

func list(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	var filter courtdb.Filter
	all := orders(ctx, tx, &filter)
	all.Heading = ui.Heading{Title: "Court orders"}
	all.Filters = ui.Fields{
		ui.SelectField("kind", "What is owed", &filter.Kind, ui.Options(court.Kinds...)),
		ui.CheckField("open", "Only unfinished orders", &filter.Open), ui.CheckField("payable", "With money for the creditor", &filter.Payable),
	}
	return all.Show(ctx, tx, r)
}

func listOfAccount(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	frame, err := ledgerpages.AccountFrame(ctx, tx, r)
	if err != nil {
		return nil, err
	}
	own := orders(ctx, tx, &courtdb.Filter{Account: frame.Account.ID})
	own.Heading = frame.Heading()
	own.Above = templ.Join(frame.Top(), ui.Actions(ui.Action{
		Label: "Enter a court order", Href: accountview.Path(frame.Account, "court-orders", "new"), Needs: access.ManageHolds,
		Hidden: frame.Account.Status == ledger.Closed || frame.Account.Kind != ledger.Prisoner,
	}))
	return own.Show(ctx, tx, r)
}

func show(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	order, err := courtdb.Get(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	payments, err := courtdb.Payments(ctx, tx, order.ID)
	if err != nil {
		return nil, err
	}
	events, err := page.Timeline(ctx, tx, ledgerdb.AboutTransaction(order.ID))
	// The trail begins with the success of the order's freeze, which would read as if the money had been collected.
	if len(events) > 0 && events[0].Tone == ui.Good {
		events[0].What, events[0].Tone = phrase.Say("{0} of {1} entered under {2}.", order.Kind, order.Total, order.Reference), ui.Info
	}
	return courtview.Page(order, payments, events), err
}

func extendAccount(_ context.Context, _ *db.Tx, account ledger.Account, extras *ui.Extras) error {
	if account.Kind != ledger.Prisoner {
		return nil
	}
	tab := ui.Tab{Label: "Court orders", Href: accountview.Path(account, "court-orders")}
	for _, hold := range account.Holds {
		if hold.Reason == ledger.HoldJudgment {
			tab.Count++
		}
	}
	extras.Tabs = append(extras.Tabs, tab)
	return nil
}

func addToToday(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	count, held, err := courtdb.Payable(ctx, tx)
	work.Awaiting = append(work.Awaiting, ui.Task{
		What: phrase.Say("Court orders with money for the creditor"), Count: count, Amount: held, Href: "/court-orders?payable=true",
	})
	return err
}
