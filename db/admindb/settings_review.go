package admindb

import (
	"context"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/site"
)

// settingsReview is the second signature on a change of the settings.
var settingsReview = reviewdb.Kind[[]site.FieldChange]{
	Name: "settings", Label: "Change of settings", Permission: access.ReviewSettings,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, changes []site.FieldChange) error {
		if err := tx.TakeDay(); err != nil {
			return err
		}
		next, err := site.InstitutionFields.Apply(tx.Settings, changes)
		if err != nil {
			return err
		}
		return SaveSettings(ctx, tx, next)
	},
}

// RequestSettings sends changes to review. A group has one request open at a time.
func RequestSettings(ctx context.Context, tx *db.Tx, key string, group site.FieldGroup, changes []site.FieldChange, reason string) (review.Review, error) {
	next, err := site.InstitutionFields.Apply(tx.Settings, changes)
	if err != nil {
		return review.Review{}, err
	}
	if err := next.Check(); err != nil {
		return review.Review{}, err
	}
	content := review.Content{
		Title: phrase.Say("Change the settings: {0}", group.Title), Link: "/settings",
		Facts: append(site.InstitutionFields.Describe(changes), phrase.Is("Reason", reason)),
	}
	return settingsReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: db.About("settings", group.Name), Content: content}, changes)
}
