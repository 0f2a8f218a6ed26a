package sitedb

import (
	"context"
	"reflect"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/settings"
	"bursar/domain/site"
)

// RuleChange puts a rule in, in place of any of its name, or takes it out.
type RuleChange struct {
	Rule   settings.Rule `json:"rule"`
	Remove bool          `json:"remove,omitempty"`
	// Was is the rule that the change starts from, perhaps under another name.
	Was *settings.Rule `json:"was,omitempty"`
}

func (c RuleChange) renames() bool { return c.Was != nil && c.Was.Name != c.Rule.Name }

func (c RuleChange) applyTo(rules settings.Rules) (settings.Rules, error) {
	if c.Was != nil {
		if now, _ := rules.Find(c.Was.Name); !reflect.DeepEqual(now, *c.Was) {
			return nil, site.ErrFieldChanged
		}
	}
	if c.renames() {
		if _, taken := rules.Find(c.Rule.Name); taken {
			return nil, fault.Conflict("duplicate_rule", "Another check has this name.").On("name")
		}
		rules = rules.Without(c.Was.Name)
	}
	if !c.Remove {
		return rules.With(c.Rule)
	}
	if _, found := rules.Find(c.Rule.Name); !found {
		return nil, db.ErrNotFound
	}
	return rules.Without(c.Rule.Name), nil
}

// ruleReview is the second signature on a change of the checks.
var ruleReview = reviewdb.Kind[RuleChange]{
	Name: "rule", Label: "Change of a check", Permission: access.ReviewSettings,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, change RuleChange) (err error) {
		if err := tx.TakeDay(); err != nil {
			return err
		}
		next := tx.Settings
		if next.Rules, err = change.applyTo(next.Rules); err != nil {
			return err
		}
		return admindb.SaveSettings(ctx, tx, next)
	},
}

// RequestRuleChange sends a change to review, with what the rule would have done lately.
func RequestRuleChange(ctx context.Context, tx *db.Tx, key string, change RuleChange) (review.Review, error) {
	if old, found := tx.Settings.Rules.Find(change.Rule.Name); found && change.Was == nil {
		change.Was = &old
	}
	if _, err := change.applyTo(tx.Settings.Rules); err != nil {
		return review.Review{}, err
	}
	r := change.Rule
	content := review.Content{Title: phrase.Say("Remove the check “{0}”", r.Name), Link: "/rules"}
	for _, business := range r.Businesses {
		content.Facts = append(content.Facts, phrase.Is("Applies to", business))
	}
	content.Facts = append(content.Facts, phrase.Is("Goes ahead only if", r.Condition), phrase.Is("Message on refusal", r.Message))
	if !change.Remove {
		trial, err := TryRule(ctx, tx, r)
		if err != nil {
			return review.Review{}, err
		}
		content.Title, content.Facts = phrase.Say("Apply the check “{0}”", r.Name), append(content.Facts, trial.Facts()...)
		if change.renames() {
			content.Facts = append(content.Facts, phrase.Is("Replaces the check", change.Was.Name))
		}
		if change.Was != nil {
			content.Facts = append(content.Facts, phrase.Is("Replaces the condition", change.Was.Condition))
		}
	}
	return ruleReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: db.About("rule", r.Name), Content: content}, change)
}
