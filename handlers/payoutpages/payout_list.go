package payoutpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/handlers/page"
	"bursar/views/payoutview"
	"bursar/views/ui"
)

func listInTransit(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	stuck, err := countStuck(ctx, tx)
	if err != nil {
		return nil, err
	}
	var filter payoutdb.Filter
	start := payoutview.New("")
	start.Primary = true
	return page.List[payout.Listed]{
		Heading: ui.Heading{Title: "Payouts", Lead: phrase.Say("Money in transit, oldest first."), Actions: []ui.Action{start}},
		Above:   payoutview.Tabs(stuck),
		Filters: ui.Fields{
			ui.SelectField("state", "State", &filter.State, ui.Options(ledger.StatesThat(ledger.State.Unfinished)...)),
		},
		Table: payoutview.InTransit,
		Fetch: func(after page.Cursor, limit int) ([]payout.Listed, error) {
			return payoutdb.Unfinished(ctx, tx, filter, idOf(string(after)), limit)
		},
		Cursor: func(p payout.Listed) page.Cursor { return page.Cursor(p.ID.String()) },
		Totals: func() ([]ui.Fact, error) {
			bands, err := payoutdb.ByAge(ctx, tx)
			if err != nil {
				return nil, err
			}
			return payoutview.Ages(bands), nil
		},
	}.Show(ctx, tx, r)
}

// idOf reads a cursor. One that names nothing is the start of the list.
func idOf(cursor string) ref.ID {
	id, _ := ref.Parse(cursor)
	return id
}

const stuckPerPage = 20

func listStuck(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	troubles, err := payoutdb.CountTroubles(ctx, tx)
	if err != nil {
		return nil, err
	}
	stuck, err := payoutdb.Unfinished(ctx, tx, payoutdb.Filter{Stuck: true}, idOf(r.Query("after")), stuckPerPage+1)
	if err != nil {
		return nil, err
	}
	var next string
	if len(stuck) > stuckPerPage {
		stuck = stuck[:stuckPerPage]
		next = ui.Href("/payouts/stuck", "after", stuck[stuckPerPage-1].ID.String())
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
	bands, err := payoutdb.ByAge(ctx, tx)
	if err != nil {
		return err
	}
	payoutview.AddPayoutsToToday(work, tx.Actor, troubles, bands)
	return nil
}
