package prisonerdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/review"
)

// approveSettlement frees the reserve, ends what is still wanted, pays out the rest and closes
// the account.
func approveSettlement(ctx context.Context, tx *db.Tx, decided review.Review, asked settlementRequest) error {
	account, err := lockSettleable(ctx, tx, asked.SettlementTerms)
	if err != nil {
		return err
	}
	if now := prisoner.FiguresOf(account); now != asked.SettlementFigures {
		return fault.Conflict("stale", "The account has changed since this was asked, and would now pay out {0}. Reject this request, and have it made again.", now.Payable())
	}
	orders, err := Orders(ctx, tx, OrderFilter{Account: account.ID, Open: true}, db.Page{Limit: ledger.MaxOpenHolds})
	if err != nil {
		return err
	}
	returned, err := ReturnedShares(ctx, tx, account.ID)
	if err != nil {
		return err
	}
	done := prisoner.Settlement{
		ID: tx.DerivedID("settlement", decided.ID.String()), SettlementTerms: asked.SettlementTerms, SettlementFigures: asked.SettlementFigures, CameBack: returned.PaidAgainBy(asked.SettlementTerms).IDs(),
		Name: account.Name, Wing: account.Wing, SettledOn: tx.Day, Maker: decided.Maker, Reviewer: tx.Actor.Ref,
		Owing: db.Map(orders, func(o prisoner.Order) prisoner.OwingOrder {
			return prisoner.OwingOrder{Reference: o.Reference, Creditor: o.Creditor.Name, Amount: o.Wanted}
		}),
	}
	// Freeing the reserve collects debts from it, so it goes before they are ended.
	if account, err = endHolds(ctx, tx, done, account, func(h ledger.Hold) bool { return h.Reason == ledger.HoldReserve }); err != nil {
		return err
	}
	if account, err = endHolds(ctx, tx, done, account, ledger.Hold.IsOpen); err != nil {
		return err
	}
	if account.Book != done.Payable() {
		return fault.Conflict("not_settleable", "The debt could not be collected from the reserve. Check the shortfall account.")
	}
	if err := promiseCash(ctx, tx, &done, account); err != nil {
		return err
	}
	for _, other := range done.Others {
		done.OtherPayouts = append(done.OtherPayouts, tx.DerivedID("settlement share", done.ID.String(), other.Payee.Account))
	}
	for i, share := range done.Shares(done.Payable()) {
		_, _, err = payoutdb.Create(ctx, tx, payoutdb.Request{
			ID: done.Payouts()[i], Account: account.ID, Amount: share.Amount, Payee: share.Payee, Approved: true, Source: ledger.Source{Compelled: true},
			Details: ledger.Details{Reference: done.Reference, Memo: remittance(done.Payouts()[i]) + " " + account.Name},
		})
		if err != nil {
			return err
		}
	}
	if _, err := ledgerdb.PostOne(ctx, tx, closingOf(done)); err != nil {
		return err
	}
	if err := payoutdb.EndStandingOrdersOf(ctx, tx, account.ID); err != nil {
		return err
	}
	if done.Destination != "" {
		if err := transferAccount(ctx, tx, done, account, orders); err != nil {
			return err
		}
	}
	return saveSettlement(ctx, tx, done)
}

// remittance is how the payout's memo names the settlement to whoever receives it.
func remittance(id ref.ID) string { return "JS" + id.Short() }

// endHolds ends the holds that are chosen, and returns the account as that leaves it.
func endHolds(ctx context.Context, tx *db.Tx, done prisoner.Settlement, account ledger.Account, chosen func(ledger.Hold) bool) (ledger.Account, error) {
	var orders []ledger.Order
	for _, hold := range account.Holds {
		if chosen(hold) {
			orders = append(orders, endingOf(tx, done, hold))
		}
	}
	if _, err := ledgerdb.Post(ctx, tx, orders...); err != nil {
		return account, err
	}
	account, err := ledgerdb.Account(ctx, tx, account.ID)
	if err != nil {
		return account, err
	}
	return ledgerdb.WithHolds(ctx, tx, account)
}

// endingOf returns the order that ends a hold, and notes the end of a court order on its timeline.
func endingOf(tx *db.Tx, done prisoner.Settlement, hold ledger.Hold) ledger.Release {
	if hold.Reason == ledger.HoldJudgment {
		tx.Audit(ledgerdb.AboutTransaction(hold.ID), "court_order.ended", phrase.Say("Ended early: {0}", done.Kind))
	}
	return ledger.Release{
		ID: endingID(tx, done, hold.ID), Account: done.Account, Hold: hold.ID, Waive: true,
		Details: ledger.Details{Reference: done.Reference},
	}
}

func endingID(tx *db.Tx, done prisoner.Settlement, hold ref.ID) ref.ID {
	return tx.DerivedID("settled hold", done.ID.String(), hold.String())
}

func closingOf(done prisoner.Settlement) ledger.Order {
	return ledger.Amend{
		Account: done.Account, Status: ledger.Closed, Action: "account.closed",
		Why: phrase.Say("Account closed: {0} on {1}, under {2}.", done.Kind, done.Day, done.Reference),
	}
}
