package prisonerdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

// resumeHolds has the holds that ended when a prisoner last left, or was paid what was left, go on.
func resumeHolds(ctx context.Context, tx *db.Tx, account ledger.AccountID) error {
	latestFirst, err := Settlements(ctx, tx, account)
	if err != nil {
		return err
	}
	for _, done := range latestFirst {
		if err := resumeAfter(ctx, tx, done); err != nil || done.Kind != prisoner.Remainder {
			return err
		}
	}
	return nil
}

// resumeAfter has each court order and freeze want what it did, and freezes a reserve whose payment fell through.
// If none did, an order may have been paid elsewhere, so it pays nothing until it is reviewed.
func resumeAfter(ctx context.Context, tx *db.Tx, done prisoner.Settlement) error {
	account, err := ledgerdb.Account(ctx, tx, done.Account)
	if err != nil {
		return err
	}
	failed, err := fellThrough(ctx, tx, done)
	if err != nil {
		return err
	}
	resumed, err := endedBy(ctx, tx, done)
	if err != nil {
		return err
	}
	for _, order := range resumed {
		if order.Hold == ledger.ReserveHold(account.ID) {
			// A group's reserve comes back frozen. Its settlement frees only what a debt takes.
			if order.Amount = min(order.Amount-done.Recovered, account.Labour); !failed || order.Amount <= 0 {
				continue
			}
		}
		if _, err := ledgerdb.PostOne(ctx, tx, order); err != nil {
			return err
		}
	}
	orders, err := ordersWhere(ctx, tx, `o.id = any($2) order by o.no`, db.IDs(db.Map(resumed, func(r ledger.Resume) ref.ID { return r.Hold })))
	if err != nil {
		return err
	}
	for _, order := range orders {
		tx.Audit(ledgerdb.AboutTransaction(order.ID), "court_order.resumed", phrase.Say("Resumed on readmission, with {0} still to collect.", order.Wanted))
		if failed {
			continue
		}
		doubt := phrase.Say("It still wanted {0} when the prisoner left on {1}. If any has been paid since, reject this and enter the rest.", order.Wanted, done.Day)
		if _, err := reviewOrder(ctx, tx, tx.DerivedID("resumed order review", done.ID.String(), order.ID.String()), order, doubt); err != nil {
			return err
		}
	}
	return nil
}

// endedBy returns the orders that undo a settlement's endings of holds, but for those that have lapsed or been lifted since.
func endedBy(ctx context.Context, tx *db.Tx, done prisoner.Settlement) (resumed []ledger.Resume, _ error) {
	holds, err := db.All[struct {
		ID        ref.ID
		Open      bool
		ExpiresOn calendar.Day
	}](ctx, tx, `select id, open, expires_on from holds where account_id = $1 and reason not in ($2, $3) order by opened_at, id`,
		done.Account, ledger.HoldDebt, ledger.HoldPayout)
	if err != nil {
		return nil, err
	}
	releases, err := ledgerdb.TransactionsWhere(ctx, tx, `t.account_id = $2 and t.kind = $3 order by t.no`, done.Account, ledger.KindRelease)
	if err != nil {
		return nil, err
	}
	for _, hold := range holds {
		id := endingID(tx, done, hold.ID)
		at := slices.IndexFunc(releases, func(t ledger.Transaction) bool { return t.ID == id })
		if at < 0 || hold.ExpiresOn != 0 && hold.ExpiresOn < tx.Day {
			continue
		}
		if releases[at].Broken {
			return nil, db.Tampered(phrase.Say("Transaction {0}", id.Short()))
		}
		released := slices.ContainsFunc(releases[at+1:], func(t ledger.Transaction) bool {
			return slices.ContainsFunc(t.Paid, func(part ledger.Part) bool { return part.Hold == hold.ID })
		})
		if hold.Open || !released {
			resumed = append(resumed, ledger.Resume{ID: tx.DerivedID("resumed hold", id.String()), Account: done.Account, Hold: hold.ID, Amount: releases[at].Amount})
		}
	}
	return resumed, nil
}

// fellThrough reports whether a settlement's payment, or its group's, failed or came back.
func fellThrough(ctx context.Context, tx *db.Tx, done prisoner.Settlement) (bool, error) {
	groups, err := groupsWhere(ctx, tx, `not g.incoming and $2 = any(g.accounts)`, done.Account)
	if err != nil {
		return false, err
	}
	for _, g := range groups {
		if handOverID(tx, g.ID, 1, done.Account) == done.ID {
			return g.State == prisoner.GroupOwed || g.State == prisoner.GroupReturned, nil
		}
	}
	payouts, err := ledgerdb.TransactionsByID(ctx, tx, done.Payouts())
	return slices.ContainsFunc(payouts, func(t ledger.Transaction) bool { return t.State == ledger.Failed || t.State == ledger.Reversed }), err
}
