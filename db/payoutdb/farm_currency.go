package payoutdb

import (
	"context"

	"bursar/db"
	"bursar/domain/payout"
	"bursar/domain/phrase"
)

// pauseForCurrency stops new tasks on a channel if the currency in which it pays is not that of the books.
// The pause names no device, so no probe is ordered for it.
func pauseForCurrency(ctx context.Context, tx *db.Tx, channel, pays, books string) error {
	if !payout.OtherCurrency(pays, books) {
		return nil
	}
	added, err := tx.Exec(ctx, `
		insert into farm_pauses (channel, device, reason, whole_channel, from_task, since) values ($1, '', $2, true, true, $3)
		on conflict do nothing`, channel, payout.WrongCurrency, tx.Now)
	if err == nil && added.RowsAffected() > 0 {
		tx.Audit(ChannelSubject(channel), "channel.paused", phrase.Say("Channel paused: it pays in {0}, and the books are kept in {1}.", pays, books))
	}
	return err
}

func isPausedForCurrency(ctx context.Context, tx *db.Tx, channel string) (bool, error) {
	return db.Value[bool](ctx, tx, `select exists (select from farm_pauses where channel = $1 and reason = $2)`, channel, payout.WrongCurrency)
}

// applyCurrency pauses or resumes a channel whose settings have changed. What Farm has answered counts until
// someone states the currency anew, or points the channel elsewhere.
func applyCurrency(ctx context.Context, tx *db.Tx, before, channel payout.Channel) error {
	// The first load of a site sets the currency after its transaction has begun.
	books, err := db.Value[string](ctx, tx, `select currency from installation`)
	if err != nil {
		return err
	}
	if payout.OtherCurrency(channel.Currency, books) {
		return pauseForCurrency(ctx, tx, channel.Code, channel.Currency, books)
	}
	if before.Currency == channel.Currency && before.BaseURL == channel.BaseURL {
		return nil
	}
	lifted, err := tx.Exec(ctx, `delete from farm_pauses where channel = $1 and reason = $2`, channel.Code, payout.WrongCurrency)
	if err != nil || lifted.RowsAffected() == 0 {
		return err
	}
	tx.Audit(ChannelSubject(channel.Code), "channel.resumed", phrase.Say("Channel resumed: its currency or address was changed."))
	return wakeLine(ctx, tx, channel.Code)
}
