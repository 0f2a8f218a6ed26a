package reconcilepages

import (
	"context"
	"strconv"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/reconciledb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/handlers/page"
	"bursar/views/reconcileview"
	"bursar/views/ui"
)

func withTwins(ctx context.Context, tx *db.Tx, held []reconcile.LineOutcome) ([]reconcileview.Pair, error) {
	twins, err := statementdb.Outcomes(ctx, tx, db.Map(held, func(o reconcile.LineOutcome) int64 { return o.Twin })...)
	if err != nil {
		return nil, err
	}
	byID := map[int64]reconcile.LineOutcome{}
	for _, twin := range twins {
		byID[twin.ID] = twin
	}
	return db.Map(held, func(o reconcile.LineOutcome) reconcileview.Pair {
		return reconcileview.Pair{Held: o, Twin: byID[o.Twin]}
	}), nil
}

func listHeld(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	var tick func(reconcileview.Pair) string
	if r.Actor.May(access.Reconcile) {
		tick = func(p reconcileview.Pair) string { return strconv.FormatInt(p.Held.ID, 10) }
	}
	tabs, err := statementTabs(ctx, tx)
	if err != nil {
		return nil, err
	}
	return page.List[reconcileview.Pair]{
		Heading: ui.Heading{Title: "Possible duplicates", Lead: phrase.Say("Each of these is like a line that we have, but not the same in everything. Nothing is posted for it until you decide.")},
		Above:   tabs,
		Table:   reconcileview.Pairs(tick),
		Ticked:  []ui.Action{{Label: "Decide", Href: "/statements/held/decide", Needs: access.Reconcile}},
		Fetch: func(after page.Cursor, limit int) ([]reconcileview.Pair, error) {
			held, err := statementdb.Held(ctx, tx, after.Int(), limit)
			if err != nil {
				return nil, err
			}
			return withTwins(ctx, tx, held)
		},
		Cursor: func(p reconcileview.Pair) page.Cursor { return page.IntCursor(p.Held.ID) },
	}.Show(ctx, tx, r)
}

func decideHeld(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	ticked, err := r.Ticked()
	if err != nil {
		return page.Form{}, err
	}
	ids := db.Map(ticked, func(id string) int64 { return page.Cursor(id).Int() })
	held, err := statementdb.HeldAmong(ctx, tx, ids)
	if err != nil {
		return page.Form{}, err
	}
	pairs, err := withTwins(ctx, tx, held)
	if err != nil {
		return page.Form{}, err
	}
	var answer, reason string
	return page.Form{
		Heading: ui.Heading{Title: "Is it the same movement?", Back: ui.Action{Label: "Possible duplicates", Href: "/statements/held"}},
		Above:   reconcileview.Pairs(nil).Of(pairs),
		Fields: ui.Fields{
			ui.RadioField("answer", "Your answer", &answer, []ui.Option[string]{
				{Value: "same", Label: phrase.Say("The same movement: post nothing")},
				{Value: "separate", Label: phrase.Say("A separate movement: post it")},
			}),
			ui.TextField("reason", "Reason", &reason).Hint("Say how you know, such as what the bank’s own page shows."),
		},
		Confirm: true, Rehearse: true, Submit: "Record the answer",
		Run: func(string) (page.Done, error) {
			return page.Success("/statements/held", "Decided: {0|line|lines}.", len(ids)), reconciledb.DecideHeld(ctx, tx, ids, answer == "same", reason)
		},
	}, nil
}
