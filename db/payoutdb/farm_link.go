package payoutdb

import (
	"context"

	"bursar/db"
	"bursar/domain/payout"
)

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
func updateBreaker(ctx context.Context, tx *db.Tx, channel payout.Channel, answer payout.Answer, callbackRefused bool) error {
	if answer.Down() {
		_, err := tx.Exec(ctx, `update farm_links set failures = failures + 1, retry_at = $2, last_failure = $3 where channel = $1`,
			channel.Code, tx.Now.Add(channel.Backoff), answer.Describe())
		return err
	}
	wasOpen, err := db.Value[bool](ctx, tx, `
		update farm_links l set failures = 0, answered_at = $2, callback_refused_at = case when $3 then $2 else l.callback_refused_at end
		from farm_links was where l.channel = $1 and was.channel = $1 returning was.failures >= $4`,
		channel.Code, tx.Now, callbackRefused, payout.BreakerFailures)
	if err != nil || !wasOpen {
		return err
	}
	return wakeLine(ctx, tx, channel.Code)
}
