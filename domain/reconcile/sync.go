package reconcile

import (
	"slices"
	"strconv"

	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// Sync returns the order that takes from a dedicated account what a reading shows
// to be gone and no line explains: personal, labour, then frozen, all or nothing.
func Sync(bank ledger.BankAccount, figure Figure, owner ledger.AccountID, gone money.Amount, ids match.IDs) ledger.Debit {
	return ledger.Debit{
		ID: ids("sync", bank.Number, strconv.FormatInt(figure.ReadAt.UnixMicro(), 10)), Kind: ledger.KindSync,
		Account: owner, Amount: gone, IntoHolds: true, Provisional: true, Details: ledger.Details{ValueDay: figure.Day},
	}
}

// GiveBack returns the orders that give back up to surplus of the syncs, newest
// first, once gapless lines lead to a balance that still has the money.
func GiveBack(syncs []ledger.Transaction, surplus money.Amount, ids match.IDs) (orders []ledger.Order) {
	for _, sync := range slices.Backward(syncs) {
		part := min(surplus, -sync.Uncleared)
		if part <= 0 {
			break
		}
		surplus -= part
		id := ids("sync given back", sync.ID.String(), sync.Uncleared.String())
		if sync.Debt() == 0 {
			orders = append(orders, ledger.Refund{ID: id, Original: sync.ID, Amount: part})
			continue
		}
		// A debit that left a debt cannot be refunded. A credit pays that debt off first.
		orders = append(orders,
			ledger.Clear{Transaction: sync.ID, Amount: -part, Why: phrase.Say("The bank’s lines do not bear out {0} of it.", part)},
			ledger.Credit{ID: id, Kind: ledger.KindAdjustment, Account: sync.From, Amount: part, Details: ledger.Details{Reference: sync.ID.Short()}})
	}
	return orders
}
