package sitedb

import (
	"context"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/site"
)

// ExchangeSubject names the institution's link to the bill exchange in the audit trail.
func ExchangeSubject(tx *db.Tx) db.Subject { return db.About("exchange", tx.Institution()) }

// Exchange returns the link to the bill exchange. In portal mode it has the usual settings and no address.
func Exchange(ctx context.Context, tx *db.Tx) (bill.Link, error) {
	link, err := billdb.GetLink(ctx, tx)
	if err != nil {
		return bill.Link{}, err
	}
	if link.Portal() {
		link = bill.DefaultLink()
	}
	return link, nil
}

func changedExchange(ctx context.Context, tx *db.Tx, changes []site.FieldChange) (bill.Link, error) {
	before, err := Exchange(ctx, tx)
	if err != nil {
		return before, err
	}
	link, err := site.ExchangeFields.Apply(before, changes)
	if err != nil {
		return link, err
	}
	if before.Portal() && link.Portal() {
		return link, fault.Invalid("required", "This must be filled in.").On(site.AddressField)
	}
	if !link.Portal() {
		if link.Member, err = site.ParseCode(link.Member); err != nil {
			return link, fault.On(site.MemberField, err)
		}
	}
	if before.Portal() || !site.Redirects(changes) {
		return link, nil
	}
	// Another exchange would never answer what this one was sent.
	busy, err := db.Value[bool](ctx, tx, `
		select exists (select from bill_businesses where institution_id = $1 and state = 'underway' and not by_portal)
			or exists (select from bill_messages where institution_id = $1 and state = 'queued')`, tx.Institution())
	if err == nil && busy {
		err = fault.Conflict("exchange_busy", "Businesses are still under way at the exchange. Wait until they have ended.").On(site.AddressField)
	}
	return link, err
}

// exchangeReview is the second signature on a change of the link to the bill exchange.
var exchangeReview = reviewdb.Kind[[]site.FieldChange]{
	Name: "exchange", Label: "Change of the exchange link", Permission: access.ReviewSettings,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, changes []site.FieldChange) error {
		if err := tx.TakeDay(); err != nil { // so that no business is approved meanwhile
			return err
		}
		link, err := changedExchange(ctx, tx, changes)
		if err != nil {
			return err
		}
		for _, fact := range site.ExchangeFields.Describe(changes) {
			tx.Audit(ExchangeSubject(tx), "exchange.changed", phrase.Say("{0}: {1}", fact.Label, fact.Value))
		}
		if link.Portal() {
			return billdb.Disconnect(ctx, tx)
		}
		_, err = billdb.Connect(ctx, tx, link)
		return err
	},
}

// RequestExchange sends a change of the link to review.
func RequestExchange(ctx context.Context, tx *db.Tx, key string, allowed site.AllowList, changes []site.FieldChange, reason string) (review.Review, error) {
	link, err := changedExchange(ctx, tx, changes)
	if err != nil {
		return review.Review{}, err
	}
	content := review.Content{
		Title: phrase.Say("Change the link to the bill exchange"), Link: "/setup/exchange",
		Facts: append(site.ExchangeFields.Describe(changes), phrase.Is("Reason", reason)),
	}
	if site.Redirects(changes) && !link.Portal() {
		if err := allowed.CheckLink(link.BaseURL, link.APIKeyEnv); err != nil {
			return review.Review{}, err
		}
		content.Warnings = []phrase.Message{redirectWarning}
	}
	return exchangeReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: ExchangeSubject(tx), Content: content}, changes)
}
