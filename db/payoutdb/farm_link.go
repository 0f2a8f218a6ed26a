package payoutdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/domain/payout"
)

// reserveCall takes the channel's next free instant under its rate limit.
func reserveCall(ctx context.Context, tx *db.Tx, channel payout.Channel) (time.Time, error) {
	// A server whose clock ran ahead must not block the channel.
	const longestWait = TaskLease / 2
	return db.Value[time.Time](ctx, tx, `
		insert into farm_links as l (channel, next_call_at) values ($1, $2::timestamptz + $3::interval)
		on conflict (channel) do update set next_call_at = least(greatest(l.next_call_at, $2), $4) + $3::interval
		returning next_call_at - $3::interval`, channel.Code, tx.Now, channel.CallGap(), tx.Now.Add(longestWait))
}

type linkState struct {
	Open            bool // the breaker is, and it is too early to try again
	CallbackRefused bool
}

func readLink(ctx context.Context, tx *db.Tx, channel string) (linkState, error) {
	return db.One[linkState](ctx, tx, `
		select failures >= $2 and retry_at > $3, coalesce(callback_refused_at > $4, false) from farm_links where channel = $1`,
		channel, payout.BreakerFailures, tx.Now, tx.Now.Add(-payout.CallbackRest))
}

// updateBreaker moves the breaker: any real answer closes it.
func updateBreaker(ctx context.Context, tx *db.Tx, channel payout.Channel, answer payout.Answer, reply payout.Reply) error {
	if answer.Down() {
		_, err := tx.Exec(ctx, `update farm_links set failures = failures + 1, retry_at = $2, last_failure = $3 where channel = $1`,
			channel.Code, tx.Now.Add(channel.Backoff), answer.Describe())
		return err
	}
	_, err := tx.Exec(ctx, `
		update farm_links set failures = 0, answered_at = $2, callback_refused_at = case when $3 then $2 else callback_refused_at end
		where channel = $1`, channel.Code, tx.Now, reply == payout.CallbackRefused)
	return err
}
