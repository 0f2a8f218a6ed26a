package ledgerdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

const maxPreviewFacts = 50

// Preview says what Post would do to each account, or how it would refuse, and
// writes nothing. It takes Post's locks, so it needs a transaction that can write.
func Preview(ctx context.Context, tx *db.Tx, orders ...ledger.Order) ([]phrase.Fact, error) {
	_, book, err := decide(ctx, tx, orders, true)
	if err != nil || len(orders) == 0 {
		return nil, err
	}
	changes := book.Changes()
	net := map[ledger.AccountID]ledger.Balances{}
	for _, entry := range changes.Entries {
		net[entry.Account] = net[entry.Account].Plus(entry.Balances)
	}

	var facts []phrase.Fact
	for _, account := range changes.Accounts {
		facts = append(facts, describeChange(account, net[account.ID])...)
	}
	for _, hold := range changes.Holds {
		if hold.Reason != ledger.HoldDebt || !slices.ContainsFunc(changes.Made, func(t ledger.Transaction) bool { return t.ID == hold.ID }) {
			facts = append(facts, phrase.Is("Afterwards", phrase.Say("{0} {1}: holds {2}, and wants {3} more", hold.Reason, hold.Reference, hold.Held(), hold.Wanted)))
		}
	}
	for _, made := range changes.Made {
		if debt := made.Debt(); debt > 0 {
			facts = append(facts, phrase.Is("Left as a debt", debt))
		}
	}
	if len(facts) > maxPreviewFacts {
		facts = append(facts[:maxPreviewFacts], phrase.Is("Posts", phrase.Say("and {0} more", len(facts)-maxPreviewFacts)))
	}
	return facts, nil
}

func describeChange(account ledger.Account, change ledger.Balances) (facts []phrase.Fact) {
	for _, bucket := range []struct {
		label  phrase.Text
		amount money.Amount
	}{{"Personal", change.Personal}, {"Labour", change.Labour}, {"Frozen", change.Frozen}, {"In transit", change.InTransit}} {
		if bucket.amount == 0 {
			continue
		}
		where, signed := phrase.Say("{0}, {1}", account.Title(), bucket.label), bucket.amount.Grouped()
		if account.Kind != ledger.Prisoner && bucket.label == "Personal" {
			where = account.Title()
		}
		if bucket.amount > 0 {
			signed = "+" + signed
		}
		facts = append(facts, phrase.Is("Posts", phrase.Say("{0}: {1}", where, signed)))
	}
	return facts
}
