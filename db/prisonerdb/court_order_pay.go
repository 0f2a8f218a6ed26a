package prisonerdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

// PayCreditor sends the creditor money that an order holds, as an ordinary payout. If that
// fails or comes back, the money returns to the hold. An empty payee is the order's
// creditor, and any other is always reviewed.
func PayCreditor(ctx context.Context, tx *db.Tx, key string, id ref.ID, amount money.Amount, payee payout.Payee) (payout.Payout, error) {
	order, err := lockOrder(ctx, tx, id)
	if err != nil {
		return payout.Payout{}, err
	}
	if order.Broken {
		return payout.Payout{}, prisoner.ErrOrderTampered
	}
	if err := checkOrderApproved(ctx, tx, order); err != nil {
		return payout.Payout{}, err
	}
	if err := checkCollectedOnlyHere(ctx, tx, order); err != nil {
		return payout.Payout{}, err
	}
	if payee == (payout.Payee{}) {
		payee = order.Creditor
	}
	if payee, err = payout.ParsePayee(payee.Bank, payee.Account, payee.Name); err != nil {
		return payout.Payout{}, err
	}
	made, replayed, err := payoutdb.Create(ctx, tx, payoutdb.Request{
		ID: tx.CallerID(key), Account: order.Prisoner.ID, Amount: amount, Payee: payee, AlwaysReview: payee != order.Creditor,
		Source:  ledger.Source{Hold: id, Compelled: true},
		Details: ledger.Details{Reference: order.Reference, Memo: order.Prisoner.Name + " " + order.Reference},
	})
	if fault.Code(err) == ledger.CodeInsufficientFunds {
		return made, fault.Invalid(ledger.CodeInsufficientFunds, "This hold has only {0}.", order.Held).On("amount")
	}
	if err != nil || replayed {
		return made, err
	}
	tx.Audit(ledgerdb.AboutTransaction(id), "court_order.paying", phrase.Say("Payout of {0} entered.", amount))
	_, err = tx.Exec(ctx, `insert into court_payments values ($1, $2)`, made.ID, id)
	return made, err
}
