package reconcilepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/domain/access"
	"bursar/domain/discrepancy"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/handlers/page"
	"bursar/views/reconcileview"
	"bursar/views/ui"
)

func ownerOptions(ctx context.Context, tx *db.Tx) ([]ui.Option[string], error) {
	owners, err := discrepancydb.Owners(ctx, tx)
	if err != nil {
		return nil, err
	}
	options := ui.OptionsOf(owners, func(owner access.Actor) (string, phrase.Message) { return owner.Ref, phrase.Literal(owner.Name()) })
	return append(options, ui.Option[string]{Value: discrepancydb.Nobody, Label: phrase.Say("Nobody")}), nil
}

func listDiscrepancies(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	owners, err := ownerOptions(ctx, tx)
	if err != nil {
		return nil, err
	}
	var (
		filter discrepancydb.Filter
		order  = discrepancy.Gravest
		table  = reconcileview.Queue(tx.Now)
	)
	if r.Actor.May(access.Reconcile) {
		table.Tick = func(d discrepancy.Listed) string {
			if !d.IsOpen() {
				return ""
			}
			return reconcileview.DiscrepancyTick(d.Discrepancy)
		}
	}
	onTicked := func(label phrase.Text, form ...any) ui.Action {
		return ui.Action{Label: label, Href: ui.Path(reconcileview.QueuePath, form...), Needs: access.Reconcile, Submit: true}
	}
	return page.List[discrepancy.Listed]{
		Heading: ui.Heading{Title: "Discrepancies", Lead: phrase.Say("The most serious come first. Each closes by itself once its cause is gone.")},
		Filters: ui.Fields{
			ui.SelectField("kind", "Kind", &filter.Kind, ui.Options(discrepancy.Kinds...)),
			ui.SelectField("owner", "Owner", &filter.Owner, owners),
			ui.CodeField("bank_account", "Bank account", &filter.BankAccount),
			ui.MoneyField("at_least", "Amount of at least", &filter.AtLeast),
			ui.SelectField("order", "Sort by", &order, ui.Options(discrepancy.Gravest, discrepancy.Oldest, discrepancy.Newest, discrepancy.Largest)),
			ui.CheckField("closed", "Resolved", &filter.Closed),
		},
		Table: table,
		Ticked: []ui.Action{
			onTicked("Assign to someone", "assign"), onTicked("Add a comment", "comment"),
			onTicked(reconcile.Charge.Label(), "remedy", reconcile.Charge), onTicked(reconcile.Accept.Label(), "remedy", reconcile.Accept),
		},
		Fetch: func(after page.Cursor, limit int) ([]discrepancy.Listed, error) {
			return discrepancydb.List(ctx, tx, filter, order, discrepancy.ID(after.Int()), limit)
		},
		Cursor: func(d discrepancy.Listed) page.Cursor { return page.IntCursor(d.ID) },
		Totals: func() ([]ui.Fact, error) {
			tally, err := discrepancydb.Count(ctx, tx, filter)
			if err != nil {
				return nil, err
			}
			return reconcileview.Totals(tally), nil
		},
	}.Show(ctx, tx, r)
}
