package settingsdb

import (
	"context"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/settings/field"
)

// Review is the second signature on a change of the settings.
var Review = reviewdb.Kind[[]field.Change]{
	Name: "settings", Label: "Change of settings", Permission: access.ReviewSettings,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, changes []field.Change) error {
		if err := tx.TakeDay(); err != nil {
			return err
		}
		next, err := field.Institution.Apply(tx.Settings, changes)
		if err != nil {
			return err
		}
		return Save(ctx, tx, next)
	},
}

// Request sends changes to review. A group has one request open at a time.
func Request(ctx context.Context, tx *db.Tx, key string, group field.Group, changes []field.Change, reason string) (review.Review, error) {
	next, err := field.Institution.Apply(tx.Settings, changes)
	if err == nil {
		err = next.Check()
	}
	if err != nil {
		return review.Review{}, err
	}
	content := review.Content{
		Title: phrase.Say("Change the settings: {0}", group.Title), Link: "/settings",
		Facts: append(field.Institution.Describe(changes), phrase.Is("Reason", reason)),
	}
	return Review.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: db.About("settings", group.Name), Content: content}, changes)
}
