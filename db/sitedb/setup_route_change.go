package sitedb

import (
	"context"
	"errors"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/site"
)

// Route is how a bank account's payouts reach its bank. Without a channel it makes none.
type Route struct {
	Channel string `json:"channel"`
	Device  string `json:"device"`
}

func routeOf(bank ledger.BankAccount) Route { return Route{bank.Channel, bank.DeviceCode} }

func (r Route) say() phrase.Message {
	switch {
	case r.Channel == "":
		return phrase.Say("No channel")
	case r.Device == "":
		return phrase.Literal(r.Channel)
	default:
		return phrase.Say("{0}, device {1}", r.Channel, r.Device)
	}
}

func (r Route) check(ctx context.Context, tx *db.Tx) error {
	if r.Channel == "" {
		return nil
	}
	channel, err := payoutdb.Channel(ctx, tx, r.Channel)
	if errors.Is(err, db.ErrNotFound) {
		return fault.Invalid("unknown_channel", "There is no channel {0}.", r.Channel).On("channel")
	}
	if err != nil || channel.Kind != payout.ByFarm {
		return err
	}
	if r.Device == "" {
		return fault.Invalid("missing_device", "A bank account that Farm operates needs its device.").On("device")
	}
	// A device is signed in to its owner's bank, so only the site file may let institutions share one.
	foreign, err := db.Value[bool](ctx, tx, `
		select coalesce(bool_and(institution_id <> $1), false) from bank_accounts where channel = $2 and lower(device_code) = lower($3)`,
		tx.Institution(), r.Channel, r.Device)
	if err != nil {
		return err
	}
	if foreign {
		return fault.Conflict("foreign_device", "Device {0} operates another institution’s bank account.", r.Device).On("device")
	}
	return nil
}

// Reroute gives a bank account another channel or device.
type Reroute struct {
	BankAccount string `json:"bank_account"`
	From        Route  `json:"from"`
	To          Route  `json:"to"`
}

// check refuses while a payout is unfinished, since each is sealed with its channel and looked up at its device.
func (r Reroute) check(ctx context.Context, tx *db.Tx) (ledger.BankAccount, error) {
	bank, err := ledgerdb.BankAccountByNumber(ctx, tx, r.BankAccount)
	switch {
	case err != nil:
		return bank, err
	case routeOf(bank) != r.From:
		return bank, site.ErrFieldChanged
	case r.To == r.From:
		return bank, fault.Invalid("no_change", "These are the values in force. Change at least one.")
	}
	count, err := db.Value[int](ctx, tx, `
		select count(*) from transactions t join payouts p using (id)
		where t.institution_id = $1 and `+ledgerdb.UnfinishedSQL+` and p.bank_account_id = $2`,
		tx.Institution(), bank.ID)
	if err != nil {
		return bank, err
	}
	if count > 0 {
		return bank, fault.Conflict("bank_account_busy", "This bank account has {0|unfinished payout|unfinished payouts}. Each must end or be cancelled first.", count)
	}
	return bank, r.To.check(ctx, tx)
}

// routeReview is the second signature on a Reroute.
var routeReview = reviewdb.Kind[Reroute]{
	Name: "route", Label: "Change of a bank account’s channel", Permission: access.ReviewSettings,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, asked Reroute) error {
		if err := tx.TakeDay(); err != nil { // so that no payout is entered meanwhile
			return err
		}
		bank, err := asked.check(ctx, tx)
		if err != nil {
			return err
		}
		tx.Audit(ledgerdb.AboutBankAccount(bank.ID), "bank_account.rerouted", phrase.Say("Now pays through: {0}", asked.To.say()))
		return ledgerdb.SetChannel(ctx, tx, bank.ID, asked.To.Channel, asked.To.Device)
	},
}

// RequestRoute sends a Reroute to review.
func RequestRoute(ctx context.Context, tx *db.Tx, key string, asked Reroute, reason string) (review.Review, error) {
	bank, err := asked.check(ctx, tx)
	if err != nil {
		return review.Review{}, err
	}
	content := review.Content{
		Title: phrase.Say("Change the channel of {0}", bank.Number), Link: "/setup",
		Facts: []phrase.Fact{phrase.Is("Pays through", phrase.Say("was {0}, becomes {1}", asked.From.say(), asked.To.say())), phrase.Is("Reason", reason)},
	}
	return routeReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: ledgerdb.AboutBankAccount(bank.ID), Content: content}, asked)
}
