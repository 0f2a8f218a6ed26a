package reconcile

import (
	"cmp"
	"slices"
	"strconv"

	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// TakeDebits returns a step for each debit on a dedicated account that is none of
// ours. A line takes the place of earlier balance syncs, oldest first, and only what
// is left of it is deducted. Unless all is set, a line that no sync covers is left
// for the rules of fees.
func TakeDebits(lines []statement.Stored, syncs []ledger.Transaction, owner ledger.AccountID, ids IDs, all bool) (steps []Step, rest []statement.Stored) {
	syncs = slices.Clone(syncs)
	for _, stored := range lines {
		if stored.Amount > 0 || !all && len(syncs) == 0 {
			rest = append(rest, stored)
			continue
		}
		var step Step
		syncs = step.takeDebit(&Line{Stored: stored}, syncs, ledger.Debit{Account: owner, IntoHolds: true}, ids)
		steps = append(steps, step)
	}
	return steps, rest
}

// takeDebit explains a debit by syncs, and what they leave by the order, which it
// completes. It returns the syncs that are still not borne out.
func (s *Step) takeDebit(line *Line, syncs []ledger.Transaction, order ledger.Debit, ids IDs) []ledger.Transaction {
	as := statement.AsBankDebit
	if len(syncs) > 0 {
		as = statement.AsSync
	} else if order.Kind == ledger.KindFee {
		as = statement.AsFee
	}
	s.explain(line, as)
	left := line.Amount
	for left < 0 && len(syncs) > 0 {
		part := max(left, syncs[0].Uncleared)
		s.clear(line, syncs[0].ID, part)
		if left, syncs[0].Uncleared = left-part, syncs[0].Uncleared-part; syncs[0].Uncleared == 0 {
			syncs = syncs[1:]
		}
	}
	if left < 0 {
		order.ID, order.Kind, order.Amount, order.Details = lineID(ids, line), cmp.Or(order.Kind, ledger.KindBankDebit), -left, line.Details()
		s.Orders = append(s.Orders, order)
		s.link(order.ID, left)
	}
	return syncs
}

// Sync returns the order that takes from a dedicated account what a reading shows
// to be gone and no line explains: personal, labour, then frozen, all or nothing.
func Sync(bank ledger.BankAccount, figure Figure, owner ledger.AccountID, gone money.Amount, ids IDs) ledger.Debit {
	return ledger.Debit{
		ID: ids("sync", bank.Number, strconv.FormatInt(figure.ReadAt.UnixMicro(), 10)), Kind: ledger.KindSync,
		Account: owner, Amount: gone, IntoHolds: true, Provisional: true, Details: ledger.Details{ValueDay: figure.Day},
	}
}

// GiveBack returns the orders that give back up to surplus of the syncs, newest
// first, once gapless lines lead to a balance that still has the money.
func GiveBack(syncs []ledger.Transaction, surplus money.Amount, ids IDs) (orders []ledger.Order) {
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
