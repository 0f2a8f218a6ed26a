package reconcilepages

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
	"bursar/handlers/page"
	"bursar/views/reconcileview"
	"bursar/views/reviewview"
	"bursar/views/ui"
)

// requestRemedy is the form of any remedy. For several discrepancies it makes the same
// choice for each, and a review for each.
func requestRemedy(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	t, err := readTicked(ctx, tx, r)
	if err != nil {
		return page.Form{}, err
	}
	choice := reconcile.Choice{Remedy: reconcile.Remedy(r.Param("remedy"))}
	choiceFor := func(i int) reconcile.Choice {
		one := choice
		one.Discrepancy, one.Version = t.all[i].ID, t.seen[i]
		return one
	}
	for i, d := range t.all {
		if err := choiceFor(i).CheckApplies(d.Discrepancy); err != nil {
			return page.Form{}, err
		}
	}
	form := page.Form{
		Heading: ui.Heading{Title: choice.Remedy.Label(), Lead: phrase.Say(choice.Remedy.Does()), Back: t.back()},
		Confirm: true, Rehearse: true, Submit: "Send for review",
	}
	var line []phrase.Fact
	if len(t.all) == 1 && t.all[0].Line != 0 {
		line = t.all[0].Evidence
	}
	form.Above = reconcileview.Brief(reconcileview.Queue(tx.Now).Of(t.all), line)
	if form.Fields, err = remedyFields(ctx, tx, t, &choice); err != nil {
		return form, err
	}

	form.Summary = func(summary *ui.Summary) error {
		summary.Facts = nil
		for i := range t.all {
			proposal, err := reconciledb.DescribeRemedy(ctx, tx, choiceFor(i))
			if err != nil {
				return err
			}
			summary.Facts, summary.Warnings = append(summary.Facts, ui.Stated(proposal.Facts)...), append(summary.Warnings, proposal.Warnings...)
			if i == len(t.all)-1 {
				summary.Detail = ui.Say(ui.Info, "Nothing moves until a supervisor approves it.")
			}
		}
		return nil
	}
	form.Run = func(key string) (done page.Done, err error) {
		for i := range t.all {
			asked, err := reconciledb.Remedy(ctx, tx, key, choiceFor(i))
			if err != nil {
				return done, err
			}
			done = page.Success(t.back().Href, "Sent for review: {0|remedy|remedies}.", len(t.all)).Link("See the remedy", reviewview.Path(asked))
		}
		return done, nil
	}
	return form, nil
}

func remedyFields(ctx context.Context, tx *db.Tx, t ticked, choice *reconcile.Choice) (fields ui.Fields, err error) {
	first := t.all[0].Discrepancy
	house := ui.SelectField("house", "House account", &choice.House, ui.Options(choice.Remedy.Houses()...))
	prisoner := ui.CodeField("account", "Or a prisoner’s number", &choice.Prisoner).Optional()
	if first.Account != 0 && len(t.all) == 1 {
		payer, err := ledgerdb.Account(ctx, tx, first.Account)
		if err != nil {
			return nil, err
		}
		if payer.Kind == ledger.Handover && choice.Remedy == reconcile.Charge {
			house.Hint("Choose “{0}” to take it back from each prisoner of the group.", payer.Kind)
		}
		if payer.Kind == ledger.Prisoner {
			prisoner.Hint("It concerns {0}, who has {1} available.", payer.Title(), payer.Available())
		}
	}
	switch {
	case choice.Remedy == reconcile.Charge:
		fields = append(fields, house.Optional(), prisoner)
	case len(choice.Remedy.Houses()) > 0:
		fields = append(fields, house)
	}
	var unpaid []ui.Option[ref.ID]
	for _, d := range t.all {
		outstanding, err := reconciledb.MayExplainCount(ctx, tx, d.Discrepancy)
		if err != nil {
			return nil, err
		}
		for _, one := range outstanding {
			unpaid = append(unpaid, ui.Option[ref.ID]{Value: one.Settlement.ID, Label: one.Denial()})
		}
	}
	if len(unpaid) > 0 {
		fields = append(fields, ui.ChecksField("not_handed", "Cash that was not handed over", &choice.NotHanded, unpaid).Optional().
			Hint("Check each against its settlement statement. If one was signed for, record that handover instead."))
	}
	return append(fields, ui.TextField("reason", "Reason", &choice.Reason).MaxLength(ledger.MaxTextLength)), nil
}
