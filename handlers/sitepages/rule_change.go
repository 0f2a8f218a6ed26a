package sitepages

import (
	"context"
	"slices"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/sitedb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/settings"
	"bursar/handlers/page"
	"bursar/views/siteview"
	"bursar/views/ui"
)

func registerRules(router *page.Router) {
	router.Get(siteview.RulesPath, access.ReadSettings, func(_ context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
		return siteview.Rules(tx.Settings.Rules), nil
	})
	router.Form(siteview.RulesPath+"/edit", access.ManageSettings, editRule)
	router.Form(siteview.RulesPath+"/remove", access.ManageSettings, removeRule)
}

func editRule(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	var change sitedb.RuleChange
	was, found := tx.Settings.Rules.Find(r.Echo.QueryParam("rule"))
	if found {
		change.Rule, change.Was = was, &was
		change.Rule.Businesses = slices.Clone(was.Businesses)
	}
	return page.Form{
		Heading: ui.Heading{Title: "Write a check", Back: siteview.BackToRules},
		Above:   siteview.RuleHelp(),
		Fields: ui.Fields{
			ui.TextField("name", "Name of the check", &change.Rule.Name).Hint("A new check replaces any of the same name."),
			ui.ChecksField("businesses", "Applies to", &change.Rule.Businesses, ui.Options(settings.Businesses...)),
			ui.TextArea("condition", "Goes ahead only if", &change.Rule.Condition).MaxLength(settings.MaxConditionLength),
			ui.TextField("message", "Message on refusal", &change.Rule.Message),
		},
		Confirm: true,
		Summary: func(summary *ui.Summary) error {
			trial, err := sitedb.TryRule(ctx, tx, change.Rule)
			if err != nil {
				return err
			}
			summary.Facts = append(summary.Facts, ui.Stated(trial.Facts())...)
			return nil
		},
		Submit: "Send for review",
		Run:    requestRule(ctx, tx, &change),
	}.From(tx, was.Name, was.Say().String()), nil
}

func removeRule(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	found, ok := tx.Settings.Rules.Find(r.Echo.QueryParam("rule"))
	if !ok {
		return page.Form{}, db.ErrNotFound
	}
	return page.Form{
		Heading: ui.Heading{Name: phrase.Say("Remove the check “{0}”", found.Name), Back: siteview.BackToRules},
		Above:   ui.Facts(siteview.RuleFacts(found)...),
		Submit:  "Send for review",
		Run:     requestRule(ctx, tx, &sitedb.RuleChange{Rule: found, Remove: true}),
	}.From(tx, found.Name, found.Say().String()), nil
}

func requestRule(ctx context.Context, tx *db.Tx, change *sitedb.RuleChange) func(string) (page.Done, error) {
	return func(key string) (page.Done, error) {
		return page.SentForReview(sitedb.RequestRuleChange(ctx, tx, key, *change))
	}
}
