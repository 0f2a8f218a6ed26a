package prisonerpages

import (
	"context"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/review"
	"bursar/handlers/page"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

func listApplications(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	wings, err := ledgerdb.Wings(ctx, tx)
	if err != nil {
		return nil, err
	}
	staff, err := page.StaffOptions(ctx, tx)
	if err != nil {
		return nil, err
	}
	var (
		filter prisonerdb.ApplicationFilter
		state  prisoner.ApplicationState
	)
	chosen := func() prisonerdb.ApplicationFilter {
		if state != "" {
			filter.States = []prisoner.ApplicationState{state}
		}
		return filter
	}
	enter := prisonerview.NewApplication("")
	enter.Primary = true
	return page.List[prisoner.Application]{
		Heading: ui.Heading{Title: "Applications", Actions: []ui.Action{enter}},
		Filters: append(ui.Fields{
			ui.TextField("q", "Application or prisoner", &filter.Search), ui.SelectField("state", "State", &state, ui.Options(prisoner.ApplicationStates...)),
			ui.SelectField("kind", "Applied for", &filter.Kind, ui.Options(prisoner.ApplicationKinds...)), prisonerview.WingField(wings, &filter.Wing),
			ui.SelectField("maker", "Entered by", &filter.Maker, staff).Rare(), ui.SelectField("approver", "Approved by", &filter.Approver, staff).Rare(),
		}, page.AmountFilters(&filter.Amounts)...),
		Table:  prisonerview.Applications(true),
		Orders: prisonerdb.ApplicationOrders,
		Read: func(part db.Page) ([]prisoner.Application, error) {
			return prisonerdb.Applications(ctx, tx, chosen(), part)
		},
		Totals: func() ([]ui.Fact, error) {
			count, sum, err := prisonerdb.TotalApplications(ctx, tx, chosen())
			return []ui.Fact{ui.Count("Applications", count), ui.Money("Amount applied for", sum)}, err
		},
	}.Show(ctx, tx, r)
}

func showApplication(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	a, err := prisonerdb.GetApplication(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	events, err := page.Timeline(ctx, tx, prisonerdb.AboutApplication(a.ID), ledgerdb.AboutTransaction(a.ID))
	if err != nil {
		return nil, err
	}
	if tx.Actor.KeptToWings() {
		events = eventsForWing(events)
	}
	shown := prisonerview.ApplicationCase{Application: a, Reader: tx.Actor, Categories: tx.Settings.Categories, Events: events}
	if shown.SeesReview, err = prisonerdb.SeesReviewOf(ctx, tx, a); err != nil {
		return nil, err
	}
	if shown.SeesReview { // without which its documents do not open
		if shown.Documents, err = page.Attachments(ctx, tx, db.Subject(a.Review.Subject)); err != nil {
			return nil, err
		}
	}
	return prisonerview.ApplicationPage(shown), nil
}

// eventsForWing keeps an application's own review and the states of its money. The rest is the finance office's work on
// the transaction, which names bank lines, payout files and later requests, with reasons that may be about anyone.
func eventsForWing(events []ui.Event) (kept []ui.Event) {
	decided := false
	for _, event := range events {
		area, what, _ := strings.Cut(event.Action, ".")
		switch state := ledger.State(what); {
		case area == "application":
		case !decided && (area == "review" || area == "document"):
			decided = slices.Contains([]review.State{review.Approved, review.Rejected, review.Withdrawn}, review.State(what))
		case slices.Contains(ledger.States, state):
			event.What = phrase.Say(state.Label())
		default:
			continue
		}
		kept = append(kept, event)
	}
	return kept
}

func printApplication(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	a, err := prisonerdb.GetApplication(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	return page.Documents{
		Heading: ui.Heading{Title: "Application to use money", Back: prisonerview.BackToApplication(a)},
		Make: func() ([]ui.Document, error) {
			return []ui.Document{prisonerview.ApplicationPaper(a, tx.Currency, tx.Settings.Categories)}, nil
		},
	}.Show(ctx, tx, r)
}
