// Package rulepages lets an administrator write a site's own checks.
package rulepages

import (
	"context"
	"slices"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/ruledb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/rule"
	"bursar/handlers/page"
	"bursar/views/reviewview"
	"bursar/views/ruleview"
	"bursar/views/ui"
)

// Register adds the pages.
func Register(router *page.Router) {
	router.Get(ruleview.Path, access.ReadSettings, func(_ context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
		return ruleview.Rules(tx.Settings.Rules), nil
	})
	router.Form(ruleview.Path+"/edit", access.ManageSettings, edit)
	router.Form(ruleview.Path+"/remove", access.ManageSettings, remove)
}

func edit(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	var change ruledb.Change
	was, found := tx.Settings.Rules.Find(r.Echo.QueryParam("rule"))
	if found {
		change.Rule, change.Was = was, &was
		change.Rule.Businesses = slices.Clone(was.Businesses)
	}
	return page.Form{
		Heading: ui.Heading{Title: "Write a check", Back: ruleview.Back},
		Above:   ruleview.Help(),
		Fields: ui.Fields{
			ui.TextField("name", "Name of the check", &change.Rule.Name).Hint("A new check replaces any of the same name."),
			ui.ChecksField("businesses", "Applies to", &change.Rule.Businesses, ui.Options(rule.Businesses...)),
			ui.TextArea("condition", "Goes ahead only if", &change.Rule.Condition).MaxLength(rule.MaxConditionLength),
			ui.TextField("message", "Message on refusal", &change.Rule.Message),
		},
		Confirm: true,
		Summary: func(summary *ui.Summary) error {
			trial, err := ruledb.Try(ctx, tx, change.Rule)
			summary.Facts = append(summary.Facts, ui.Stated(trial.Facts())...)
			return err
		},
		Submit: "Send for review",
		Run:    request(ctx, tx, &change),
	}.From(tx, was.Name, was.Say().String()), nil
}

func remove(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	found, ok := tx.Settings.Rules.Find(r.Echo.QueryParam("rule"))
	if !ok {
		return page.Form{}, db.ErrNotFound
	}
	return page.Form{
		Heading: ui.Heading{Name: phrase.Say("Remove the check “{0}”", found.Name), Back: ruleview.Back},
		Above:   ui.Facts(ruleview.Facts(found)...),
		Submit:  "Send for review",
		Run:     request(ctx, tx, &ruledb.Change{Rule: found, Remove: true}),
	}.From(tx, found.Name, found.Say().String()), nil
}

func request(ctx context.Context, tx *db.Tx, change *ruledb.Change) func(string) (page.Done, error) {
	return func(key string) (page.Done, error) {
		asked, err := ruledb.Request(ctx, tx, key, *change)
		return page.Success(reviewview.Path(asked), "Sent for review: {0}", asked.Title), err
	}
}
