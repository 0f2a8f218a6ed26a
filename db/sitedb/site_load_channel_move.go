package sitedb

import (
	"context"
	"fmt"

	"bursar/db/payoutdb"
	"bursar/domain/payout"
	"bursar/domain/site"
)

// Shown holds what channels' new addresses have answered.
type Shown map[Address]payout.Shown

// Address is where a channel's calls go, and with which key.
type Address struct{ BaseURL, APIKeyEnv string }

// AddressOf returns a channel's address.
func AddressOf(channel payout.Channel) Address { return Address{channel.BaseURL, channel.APIKeyEnv} }

// UnaskedError stops a load that moves a channel with payouts under way. The caller looks
// the keys up at the new address, outside the transaction, and loads again.
type UnaskedError struct {
	Channel payout.Channel
	Keys    []string
}

func (e UnaskedError) Error() string {
	return fmt.Sprintf("payouts keep starting on channel %s, so its address was not changed. Pause it, and load the file again", e.Channel.Code)
}

func (l *loader) checkMove(ctx context.Context, listed site.Channel, to payout.Channel) error {
	move, err := payoutdb.BeginMove(ctx, l.tx, to.Code)
	if err != nil {
		return err
	}
	shown := l.shown[AddressOf(to)]
	if keys := move.Unasked(shown); len(keys) > 0 {
		return UnaskedError{Channel: to, Keys: keys}
	}
	if err := move.Check(shown); err != nil {
		return site.Problems{listed.Problem("base_url", "%s %s.", to.BaseURL, err)}
	}
	return nil
}
