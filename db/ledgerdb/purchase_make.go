package ledgerdb

import (
	"context"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/money"
)

// Purchase is a prisoner's spending at the canteen.
type Purchase struct {
	Key     string // the caller's idempotency key
	Account string // the prisoner's number
	Amount  money.Amount
	Memo    string
}

// MakePurchase moves the price to the canteen's account, within the monthly limit.
func MakePurchase(ctx context.Context, tx *db.Tx, purchase Purchase) (ledger.Result, error) {
	if err := db.CheckKey(purchase.Key); err != nil {
		return ledger.Result{}, err
	}
	buyer, err := Prisoner(ctx, tx, purchase.Account)
	if err != nil {
		return ledger.Result{}, err
	}
	canteen, err := House(ctx, tx, buyer.BankAccount, ledger.Canteen)
	if err != nil {
		return ledger.Result{}, err
	}
	return PostOne(ctx, tx, ledger.Transfer{
		ID: tx.CallerID(purchase.Key), Kind: ledger.KindPurchase, From: buyer.ID, To: canteen, Amount: purchase.Amount,
		Limited: true, Limit: tx.Settings.MonthlyLimit, Details: ledger.Details{Memo: purchase.Memo},
	})
}
