// Package channeldb adds and changes, under review, the links to banks and to the bill exchange.
package channeldb

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/outbound"
	"bursar/domain/payout"
	"bursar/domain/payoutfile"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/settings/field"
)

// Codes lists the channels that the institution's bank accounts pay through, and those that nobody's do yet.
func Codes(ctx context.Context, tx *db.Tx) ([]string, error) {
	return db.Values[string](ctx, tx, `
		select code from channels
		where code in (select channel from bank_accounts where institution_id = $1) or code not in (select channel from bank_accounts)
		order by code`, tx.Institution())
}

// Get returns a channel that Codes lists.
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
	// Agreed are the other institutions that have approved it.
	Agreed []access.InstitutionID `json:"agreed,omitempty"`
}

func (e Edit) apply(ctx context.Context, tx *db.Tx) (payout.Channel, error) {
	if _, err := tx.Exec(ctx, `select from channels where code = $1 for no key update`, e.Channel); err != nil {
		return payout.Channel{}, err
	}
	channel, err := Get(ctx, tx, e.Channel)
	if err != nil {
		return channel, err
	}
	if channel.Settings, err = field.Channel(channel.Kind).Apply(channel.Settings, e.Changes); err != nil {
		return channel, err
	}
	if channel.Kind == payout.File {
		return channel, cmp.Or(channel.FileLayout().Check(), payoutfile.CheckStatuses(channel.FileLayout()))
	}
	if field.Redirects(e.Changes) {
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
		return fault.Conflict("channel_shared", "Other institutions use this channel, so only the site file can change its address or key.").On(field.Address)
	}
	move, err := payoutdb.BeginMove(ctx, tx, code)
	if err == nil && len(move.UnderWay) > 0 {
		err = fault.Conflict("channel_busy",
			"Farm still has {0|payout|payouts} from this channel. Pause the channel and wait for the answers. If the same Farm has moved, change its address in the site file.",
			len(move.UnderWay)).On(field.Address)
	}
	return err
}

func isShared(ctx context.Context, tx *db.Tx, code string) (bool, error) {
	return db.Value[bool](ctx, tx, `select exists (select from bank_accounts where channel = $1 and institution_id <> $2)`, code, tx.Institution())
}

var redirected = phrase.Say("Orders and the key will go to this address. Confirm it with the provider before you approve.")

// Review is the second signature on a change of a channel.
var Review = reviewdb.Kind[Edit]{Name: reviewName, Label: "Change of a channel", Permission: access.ReviewSettings, Approve: approve, Abandon: tellRefusal}

const reviewName = "channel"

func approve(ctx context.Context, tx *db.Tx, approved review.Review, edit Edit) error {
	if err := tx.TakeDay(); err != nil { // so that no payout is sent meanwhile
		return err
	}
	channel, err := edit.apply(ctx, tx)
	if err != nil {
		return err
	}
	if waiting, err := passOn(ctx, tx, approved, edit); err != nil || waiting {
		return err
	}
	_, err = payoutdb.SaveChannel(ctx, tx, channel)
	return err
}

// Request sends an edit to review.
func Request(ctx context.Context, tx *db.Tx, key string, allowed outbound.AllowList, edit Edit, reason string) (review.Review, error) {
	channel, err := edit.apply(ctx, tx)
	if err != nil {
		return review.Review{}, err
	}
	content := review.Content{
		Title: phrase.Say("Change the channel {0}", channel.Code), Link: "/setup/channels/" + url.PathEscape(channel.Code),
		Facts: append(field.Channel(channel.Kind).Describe(edit.Changes), phrase.Is("Reason", reason)),
	}
	if field.Redirects(edit.Changes) {
		if err := allowed.CheckLink(channel.BaseURL, channel.APIKeyEnv); err != nil {
			return review.Review{}, err
		}
		content.Warnings = append(content.Warnings, redirected)
	}
	shared, err := isShared(ctx, tx, channel.Code)
	if err != nil {
		return review.Review{}, err
	}
	if shared {
		content.Warnings = append(content.Warnings, phrase.Say("Other institutions use this channel, so the change takes effect only once each has approved it."))
	}
	return Review.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: payoutdb.ChannelSubject(channel.Code), Content: content}, edit)
}
