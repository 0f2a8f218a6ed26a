package sitedb

import (
	"cmp"
	"context"
	"slices"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/payout"
)

// UsableChannels returns the channels that a bank account may be given: every intact one of the installation.
func UsableChannels(ctx context.Context, tx *db.Tx) ([]payout.Channel, error) {
	farms, farmErr := payoutdb.Channels(ctx, tx, payout.ByFarm)
	files, fileErr := payoutdb.Channels(ctx, tx, payout.ByFile)
	return append(farms, files...), cmp.Or(farmErr, fileErr)
}

// Channels returns the intact channels that Codes lists.
func Channels(ctx context.Context, tx *db.Tx) ([]payout.Channel, error) {
	codes, err := ChannelCodes(ctx, tx)
	if err != nil {
		return nil, err
	}
	channels, err := UsableChannels(ctx, tx)
	return slices.DeleteFunc(channels, func(c payout.Channel) bool { return !slices.Contains(codes, c.Code) }), err
}
