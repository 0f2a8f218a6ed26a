package payoutpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/handlers/prisonerpages"
	"bursar/views/payoutview"
	"bursar/views/ui"
)

func listInTransit(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	stuck, err := countStuck(ctx, tx)
	if err != nil {
		return nil, err
	}
	var filter payoutdb.Filter
	particulars, err := prisonerpages.ParticularFilters(ctx, tx, &filter.Particulars, true)
	if err != nil {
		return nil, err
	}
	start := payoutview.New("")
	start.Primary = true
	return page.List[payout.Listed]{
		Heading: ui.Heading{Title: "Payouts", Lead: phrase.Say("Money in transit, oldest first."), Actions: []ui.Action{start}},
		Above:   payoutview.Tabs(stuck),
		Filters: append(ui.Fields{
			ui.SelectField("state", "State", &filter.State, ui.Options(ledger.StatesThat(ledger.State.Unfinished)...)),
		}, particulars...),
		Table:  payoutview.InTransit,
		Orders: payoutdb.Orders,
		Read:   func(p db.Page) ([]payout.Listed, error) { return payoutdb.Unfinished(ctx, tx, filter, p) },
		Totals: func() ([]ui.Fact, error) {
			bands, err := payoutdb.ByAge(ctx, tx, filter)
			if err != nil {
				return nil, err
			}
			tiles, err := page.SumTiles(payoutdb.Sum(ctx, tx, filter))
			return append(tiles, payoutview.Ages(bands)...), err
		},
	}.Show(ctx, tx, r)
}

const stuckPerPage = 20

func listStuck(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	troubles, err := payoutdb.CountTroubles(ctx, tx)
	if err != nil {
		return nil, err
	}
	stuck, err := payoutdb.Unfinished(ctx, tx, payoutdb.Filter{Stuck: true}, db.Page{After: r.Query("after"), Limit: stuckPerPage + 1})
	if err != nil {
		return nil, err
	}
	var next string
	if len(stuck) > stuckPerPage {
		stuck = stuck[:stuckPerPage]
		next = ui.Href("/payouts/stuck", "after", payoutdb.Orders.Cursor(db.Sort{}, stuck[stuckPerPage-1]))
	}
	cases := make([]payoutview.Case, len(stuck))
	for i, listed := range stuck {
		if cases[i], err = caseOf(ctx, tx, listed); err != nil {
			return nil, err
		}
	}
	return payoutview.Stuck(cases, troubles, next), nil
}

func countStuck(ctx context.Context, tx *db.Tx) (int, error) {
	troubles, err := payoutdb.CountTroubles(ctx, tx)
	return troubles.Stuck, err
}

func addPayoutsToToday(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	troubles, err := payoutdb.CountTroubles(ctx, tx)
	if err != nil {
		return err
	}
	late, err := payoutdb.Late(ctx, tx)
	if err != nil {
		return err
	}
	payoutview.AddPayoutsToToday(work, tx.Actor, troubles, late.Count, late.Amount)
	return nil
}
