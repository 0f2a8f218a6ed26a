package channeldb

import (
	"cmp"
	"context"
	"slices"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/payout"
)

// Usable returns the channels that a bank account may be given: every intact one of the installation.
func Usable(ctx context.Context, tx *db.Tx) ([]payout.Channel, error) {
	farms, farmErr := payoutdb.Channels(ctx, tx, payout.Farm)
	files, fileErr := payoutdb.Channels(ctx, tx, payout.File)
	return append(farms, files...), cmp.Or(farmErr, fileErr)
}

// List returns the intact channels that Codes lists.
func List(ctx context.Context, tx *db.Tx) ([]payout.Channel, error) {
	codes, err := Codes(ctx, tx)
	if err != nil {
		return nil, err
	}
	channels, err := Usable(ctx, tx)
	return slices.DeleteFunc(channels, func(c payout.Channel) bool { return !slices.Contains(codes, c.Code) }), err
}
