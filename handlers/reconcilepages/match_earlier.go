package reconcilepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/reconciledb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/handlers/page"
	"bursar/views/reconcileview"
	"bursar/views/ui"
)

// statementTabs links the pages about statements.
func statementTabs(ctx context.Context, tx *db.Tx) (templ.Component, error) {
	earlier, err := reconciledb.CountEarlier(ctx, tx)
	if err != nil {
		return nil, err
	}
	return reconcileview.StatementTabs(earlier), nil
}

func addEarlierToToday(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	count, err := reconciledb.CountEarlier(ctx, tx)
	if err != nil {
		return err
	}
	work.Awaiting = append(work.Awaiting, ui.Task{What: phrase.Say("Earlier bookings to check"), Count: count, Href: reconcileview.EarlierPath})
	return nil
}

func listEarlier(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	tabs, err := statementTabs(ctx, tx)
	if err != nil {
		return nil, err
	}
	return page.List[reconcileview.DoubtedLine]{
		Heading: ui.Heading{
			Title: "Earlier bookings to check",
			Lead:  phrase.Say("An earlier release booked these lines on less evidence than is now asked for. Each stays as it is unless you match it again."),
		},
		Above: tabs, Table: reconcileview.EarlierBookings(r.Actor.May(access.Reconcile)),
		Ticked: []ui.Action{{Label: "Rightly booked", Href: reconcileview.EarlierPath + "/confirm", Needs: access.Reconcile}},
		Fetch: func(after page.Cursor, limit int) ([]reconcileview.DoubtedLine, error) {
			earlier, err := reconciledb.ListEarlier(ctx, tx, after.Int(), limit)
			return db.Map(earlier, func(e reconciledb.Earlier) reconcileview.DoubtedLine { return reconcileview.DoubtedLine(e) }), err
		},
		Cursor: func(d reconcileview.DoubtedLine) page.Cursor { return page.IntCursor(d.ID) },
	}.Show(ctx, tx, r)
}

func confirmEarlier(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	var how string
	lines, err := tickedLines(ctx, tx, r)
	if err != nil {
		return page.Form{}, err
	}
	return page.Form{
		Heading: ui.Heading{Title: "Rightly booked", Back: ui.Action{Label: "Earlier bookings to check", Href: reconcileview.EarlierPath}},
		Above:   reconcileview.Lines(true).Of(lines),
		Fields:  ui.Fields{ui.TextField("reason", "How you checked", &how).MaxLength(ledger.MaxTextLength)},
		Submit:  "Take them off the list",
		Run: func(string) (page.Done, error) {
			ids := db.Map(lines, func(line reconcile.LineOutcome) int64 { return line.ID })
			return page.Success(reconcileview.EarlierPath, "Checked: {0|line|lines}.", len(ids)), reconciledb.ConfirmEarlier(ctx, tx, ids, how)
		},
	}, nil
}
