package sitedb

import (
	"context"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/site"
)

// NewChannel is a channel to be added, with the usual settings.
type NewChannel struct {
	Code string             `json:"code"`
	Kind payout.ChannelKind `json:"kind"`
	// A Farm channel has these too.
	BaseURL   string `json:"base_url,omitempty"`
	APIKeyEnv string `json:"api_key_env,omitempty"`
	Currency  string `json:"currency,omitempty"`
}

// addChannelReview is the second signature on a new channel.
var addChannelReview = reviewdb.Kind[NewChannel]{
	Name: "new_channel", Label: "New channel", Permission: access.ReviewSettings,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, asked NewChannel) error {
		// Channels belong to no one institution, so its lock would not do.
		if _, err := tx.Exec(ctx, `select from installation for no key update`); err != nil {
			return err
		}
		if err := checkChannelCodeFree(ctx, tx, asked.Code); err != nil {
			return err
		}
		channel := payout.Channel{Code: asked.Code, Kind: asked.Kind, Settings: payout.DefaultSettings(asked.Kind)}
		if asked.Kind == payout.ByFarm {
			channel.BaseURL, channel.APIKeyEnv, channel.Currency = asked.BaseURL, asked.APIKeyEnv, asked.Currency
		}
		_, err := payoutdb.SaveChannel(ctx, tx, channel)
		return err
	},
}

// RequestChannel sends a new channel to review.
func RequestChannel(ctx context.Context, tx *db.Tx, key string, allowed site.AllowList, asked NewChannel) (_ review.Review, err error) {
	if asked.Code, err = site.ParseCode(asked.Code); err != nil {
		return review.Review{}, fault.On("code", err)
	}
	if err := checkChannelCodeFree(ctx, tx, asked.Code); err != nil {
		return review.Review{}, err
	}
	content := review.Content{Title: phrase.Say("Add the channel {0}", asked.Code), Link: "/setup", Facts: []phrase.Fact{phrase.Is("Kind", asked.Kind)}}
	if asked.Kind == payout.ByFarm {
		if asked.BaseURL, err = site.ParseBaseURL(asked.BaseURL); err != nil {
			return review.Review{}, fault.On(site.AddressField, err)
		}
		if err := allowed.CheckLink(asked.BaseURL, asked.APIKeyEnv); err != nil {
			return review.Review{}, err
		}
		if asked.Currency, err = site.ParseChannelCurrency(asked.Currency); err != nil {
			return review.Review{}, fault.On("currency", err)
		}
		content.Facts = append(content.Facts, phrase.Is("Farm’s address", asked.BaseURL), phrase.Is("Variable that holds the key", asked.APIKeyEnv),
			phrase.Is("Currency that Farm pays in", asked.Currency))
		content.Warnings = []phrase.Message{redirectWarning}
	}
	return addChannelReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: payoutdb.ChannelSubject(asked.Code), Content: content}, asked)
}

func checkChannelCodeFree(ctx context.Context, tx *db.Tx, code string) error {
	taken, err := db.Value[bool](ctx, tx, `select exists (select from channels where lower(code) = lower($1))`, code)
	if err == nil && taken {
		err = fault.Conflict("duplicate_channel", "Channel {0} already exists.", code).On("code")
	}
	return err
}
