package prisonerdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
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

// endedHold is a hold that a settlement ended, with the order that undoes that.
type endedHold struct {
	ledger.Resume
	Reason ledger.HoldReason
	// By is the transaction that ended it.
	By ref.ID
}

// resumeAfter has each hold go on. A court order may have been paid since, so it pays nothing until it is reviewed.
func resumeAfter(ctx context.Context, tx *db.Tx, done prisoner.Settlement) error {
	ended, err := endedBy(ctx, tx, done)
	if err != nil {
		return err
	}
	var resumed []ref.ID
	for _, hold := range ended {
		if hold.Amount, err = stillDue(ctx, tx, done, hold); err != nil {
			return err
		}
		if hold.Amount <= 0 {
			continue
		}
		if _, err := ledgerdb.PostOne(ctx, tx, hold.Resume); err != nil {
			return err
		}
		resumed = append(resumed, hold.Hold)
	}
	orders, err := ordersWhere(ctx, tx, `o.id = any($2) order by o.no`, db.IDs(resumed))
	if err != nil {
		return err
	}
	for _, order := range orders {
		tx.Audit(ledgerdb.AboutTransaction(order.ID), "court_order.resumed", phrase.Say("Resumed on readmission, with {0} still to collect.", order.Wanted))
		doubt := phrase.Say("It resumes with {0} still to collect. If payments since the prisoner left on {1} make that too much, reject this and enter the rest.", order.Wanted, done.Day)
		if _, err := reviewOrder(ctx, tx, tx.DerivedID("resumed order review", done.ID.String(), order.ID.String()), order, doubt); err != nil {
			return err
		}
	}
	return nil
}

// stillDue returns how much of an ended hold goes on.
func stillDue(ctx context.Context, tx *db.Tx, done prisoner.Settlement, hold endedHold) (money.Amount, error) {
	switch hold.Reason {
	case ledger.HoldReserve:
		// A group's reserve comes back frozen. Its settlement frees only what a debt takes.
		return reserveLeft(ctx, tx, done, hold.Amount-done.Recovered)
	case ledger.HoldJudgment:
		paid, err := paidElsewhere(ctx, tx, hold)
		return hold.Amount - paid, err
	case ledger.HoldDebt:
		// Whatever has been paid into the shortfall account since may have been for this debt.
		madeGood, err := db.Value[bool](ctx, tx, `
			select exists (select from accounts a join accounts house on house.bank_account_id = a.bank_account_id and house.kind = $2
				join entries e on e.account_id = house.id and e.book > 0 join transactions t on t.id = e.transaction_id
				where a.id = $1 and t.no > (select no from transactions where id = $3)
				and t.kind <> $4 and t.state = $5)`,
			done.Account, ledger.Shortfall, hold.By, ledger.KindCollection, ledger.Success)
		if err != nil || madeGood {
			return 0, err
		}
	}
	return hold.Amount, nil
}

// reserveLeft returns the part of a freed reserve that never left the account, or has come back to it.
func reserveLeft(ctx context.Context, tx *db.Tx, done prisoner.Settlement, freed money.Amount) (money.Amount, error) {
	account, err := ledgerdb.Account(ctx, tx, done.Account)
	if err != nil || freed <= 0 {
		return 0, err
	}
	if account.InTransit > 0 { // it would come back free to spend
		return 0, fault.Conflict("reserve_in_transit", "{0} is in transit. Wait for the outcome, or cancel the payout.", account.InTransit)
	}
	payouts, err := ledgerdb.TransactionsByID(ctx, tx, done.Payouts())
	if err != nil {
		return 0, err
	}
	handed, err := Handovers(ctx, tx, []prisoner.Settlement{done})
	failed := slices.ContainsFunc(payouts, ledger.Transaction.Unpaid)
	if failed || done.Unclaimed || done.Cash > handed[done.ID].Stands(ledger.KindCashOut) {
		return min(freed, account.Labour), err
	}
	return 0, err
}

// endedBy returns the holds that a settlement ended, but for those that have lapsed or been lifted since.
func endedBy(ctx context.Context, tx *db.Tx, done prisoner.Settlement) (ended []endedHold, _ error) {
	holds, err := db.All[struct {
		ID        ref.ID
		Reason    ledger.HoldReason
		Open      bool
		ExpiresOn calendar.Day
	}](ctx, tx, `select id, reason, open, expires_on from holds where account_id = $1 and reason <> $2 order by opened_at, id`,
		done.Account, ledger.HoldPayout)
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
			order := ledger.Resume{ID: tx.DerivedID("resumed hold", id.String()), Account: done.Account, Hold: hold.ID, Amount: releases[at].Amount}
			ended = append(ended, endedHold{Resume: order, Reason: hold.Reason, By: id})
		}
	}
	return ended, nil
}
