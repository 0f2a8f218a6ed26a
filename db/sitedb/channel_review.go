package sitedb

import (
	"cmp"
	"context"
	"net/url"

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

// ChannelEdit is some changes to one channel.
type ChannelEdit struct {
	Channel string             `json:"channel"`
	Changes []site.FieldChange `json:"changes"`
	// Agreed are the other institutions that have approved it.
	Agreed []access.InstitutionID `json:"agreed,omitempty"`
}

func (e ChannelEdit) apply(ctx context.Context, tx *db.Tx) (payout.Channel, error) {
	if _, err := tx.Exec(ctx, `select from channels where code = $1 for no key update`, e.Channel); err != nil {
		return payout.Channel{}, err
	}
	channel, err := GetChannel(ctx, tx, e.Channel)
	if err != nil {
		return channel, err
	}
	if channel.Settings, err = site.ChannelFields(channel.Kind).Apply(channel.Settings, e.Changes); err != nil {
		return channel, err
	}
	if channel.Kind == payout.ByFile {
		return channel, cmp.Or(channel.FileLayout().Check(), payout.CheckStatuses(channel.FileLayout()))
	}
	if site.Redirects(e.Changes) {
		return channel, checkMovable(ctx, tx, channel.Code)
	}
	return channel, nil
}

// checkMovable refuses to point a channel elsewhere with payouts under way: another Farm would not know their
// keys, and could pay them again. Only a load of the site file asks the new address whether it does.
func checkMovable(ctx context.Context, tx *db.Tx, code string) error {
	shared, err := isShared(ctx, tx, code)
	if err != nil {
		return err
	}
	if shared {
		return fault.Conflict("channel_shared", "Other institutions use this channel, so only the site file can change its address or key.").On(site.AddressField)
	}
	move, err := payoutdb.BeginMove(ctx, tx, code)
	if err == nil && len(move.UnderWay) > 0 {
		err = fault.Conflict("channel_busy",
			"Farm still has {0|payout|payouts} from this channel. Pause the channel and wait for the answers. If the same Farm has moved, change its address in the site file.",
			len(move.UnderWay)).On(site.AddressField)
	}
	return err
}

func isShared(ctx context.Context, tx *db.Tx, code string) (bool, error) {
	return db.Value[bool](ctx, tx, `select exists (select from bank_accounts where channel = $1 and institution_id <> $2)`, code, tx.Institution())
}

var redirectWarning = phrase.Say("Orders and the key will go to this address. Confirm it with the provider before you approve.")

// ChannelReview is the second signature on a change of a channel.
var ChannelReview = reviewdb.Kind[ChannelEdit]{Name: channelReviewName, Label: "Change of a channel", Permission: access.ReviewSettings, Approve: approveChannelEdit, Abandon: tellRefusal}

const channelReviewName = "channel"

func approveChannelEdit(ctx context.Context, tx *db.Tx, approved review.Review, edit ChannelEdit) error {
	if err := tx.TakeDay(); err != nil { // so that no payout is sent meanwhile
		return err
	}
	channel, err := edit.apply(ctx, tx)
	if err != nil {
		return err
	}
	if waiting, err := askNextInstitution(ctx, tx, approved, edit); err != nil || waiting {
		return err
	}
	_, err = payoutdb.SaveChannel(ctx, tx, channel)
	return err
}

// RequestChannelEdit sends an edit to review.
func RequestChannelEdit(ctx context.Context, tx *db.Tx, key string, allowed site.AllowList, edit ChannelEdit, reason string) (review.Review, error) {
	channel, err := edit.apply(ctx, tx)
	if err != nil {
		return review.Review{}, err
	}
	content := review.Content{
		Title: phrase.Say("Change the channel {0}", channel.Code), Link: "/setup/channels/" + url.PathEscape(channel.Code),
		Facts: append(site.ChannelFields(channel.Kind).Describe(edit.Changes), phrase.Is("Reason", reason)),
	}
	if site.Redirects(edit.Changes) {
		if err := allowed.CheckLink(channel.BaseURL, channel.APIKeyEnv); err != nil {
			return review.Review{}, err
		}
		content.Warnings = append(content.Warnings, redirectWarning)
	}
	shared, err := isShared(ctx, tx, channel.Code)
	if err != nil {
		return review.Review{}, err
	}
	if shared {
		content.Warnings = append(content.Warnings, phrase.Say("Other institutions use this channel, so the change takes effect only once each has approved it."))
	}
	return ChannelReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: payoutdb.ChannelSubject(channel.Code), Content: content}, edit)
}
