package sitedb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/payout"
)

// ChannelCodes lists the channels that the institution's bank accounts pay through, and those that nobody's do yet.
func ChannelCodes(ctx context.Context, tx *db.Tx) ([]string, error) {
	return db.Values[string](ctx, tx, `
		select code from channels
		where code in (select channel from bank_accounts where institution_id = $1) or code not in (select channel from bank_accounts)
		order by code`, tx.Institution())
}

// GetChannel returns a channel that ChannelCodes lists.
func GetChannel(ctx context.Context, tx *db.Tx, code string) (payout.Channel, error) {
	codes, err := ChannelCodes(ctx, tx)
	if err != nil {
		return payout.Channel{}, err
	}
	if !slices.Contains(codes, code) {
		return payout.Channel{}, db.ErrNotFound
	}
	return payoutdb.Channel(ctx, tx, code)
}

// UsableChannels returns the channels that a bank account may be given: every intact one of the installation.
func UsableChannels(ctx context.Context, tx *db.Tx) ([]payout.Channel, error) {
	farms, err := payoutdb.Channels(ctx, tx, payout.ByFarm)
	if err != nil {
		return nil, err
	}
	files, err := payoutdb.Channels(ctx, tx, payout.ByFile)
	if err != nil {
		return nil, err
	}
	return append(farms, files...), nil
}

// Channels returns the intact channels that ChannelCodes lists.
func Channels(ctx context.Context, tx *db.Tx) ([]payout.Channel, error) {
	codes, err := ChannelCodes(ctx, tx)
	if err != nil {
		return nil, err
	}
	channels, err := UsableChannels(ctx, tx)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(channels, func(c payout.Channel) bool { return !slices.Contains(codes, c.Code) }), nil
}
