// Package channeldb changes a channel's clocks and limits under review.
package channeldb

import (
	"context"
	"net/url"
	"slices"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/settings/field"
)

// Codes lists the channels that the institution's bank accounts pay through.
func Codes(ctx context.Context, tx *db.Tx) ([]string, error) {
	return db.Values[string](ctx, tx, `
		select code from channels where code in (select channel from bank_accounts where institution_id = $1) order by code`, tx.Institution())
}

// Get returns a channel that the institution uses.
func Get(ctx context.Context, tx *db.Tx, code string) (payout.Channel, error) {
	codes, err := Codes(ctx, tx)
	if err != nil {
		return payout.Channel{}, err
	}
	if !slices.Contains(codes, code) {
		return payout.Channel{}, db.ErrNotFound
	}
	return payoutdb.Channel(ctx, tx, code)
}

// Edit is some changes to one channel.
type Edit struct {
	Channel string         `json:"channel"`
	Changes []field.Change `json:"changes"`
}

func (e Edit) apply(ctx context.Context, tx *db.Tx) (payout.Channel, error) {
	if _, err := tx.Exec(ctx, `select from channels where code = $1 for no key update`, e.Channel); err != nil {
		return payout.Channel{}, err
	}
	channel, err := Get(ctx, tx, e.Channel)
	if err == nil {
		channel.Settings, err = field.Channel(channel.Kind).Apply(channel.Settings, e.Changes)
	}
	return channel, err
}

// Review is the second signature on a change of a channel.
var Review = reviewdb.Kind[Edit]{
	Name: "channel", Label: "Change of a channel", Permission: access.ReviewSettings,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, edit Edit) error {
		channel, err := edit.apply(ctx, tx)
		if err != nil {
			return err
		}
		for _, fact := range field.Channel(channel.Kind).Describe(edit.Changes) {
			tx.Audit(payoutdb.ChannelSubject(channel.Code), "channel.changed", phrase.Say("{0}: {1}", fact.Label, fact.Value))
		}
		_, err = payoutdb.SaveChannel(ctx, tx, channel)
		return err
	},
}

// Request sends an edit to review.
func Request(ctx context.Context, tx *db.Tx, key string, edit Edit, reason string) (review.Review, error) {
	channel, err := edit.apply(ctx, tx)
	if err != nil {
		return review.Review{}, err
	}
	content := review.Content{
		Title: phrase.Say("Change the channel {0}", channel.Code), Link: "/settings/channels/" + url.PathEscape(channel.Code),
		Facts: append(field.Channel(channel.Kind).Describe(edit.Changes), phrase.Is("Reason", reason)),
	}
	shared, err := db.Value[bool](ctx, tx, `select exists (select from bank_accounts where channel = $1 and institution_id <> $2)`, channel.Code, tx.Institution())
	if err != nil {
		return review.Review{}, err
	}
	if shared {
		content.Warnings = append(content.Warnings, phrase.Say("Other institutions use this channel, and the change applies to them too."))
	}
	return Review.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: payoutdb.ChannelSubject(channel.Code), Content: content}, edit)
}
