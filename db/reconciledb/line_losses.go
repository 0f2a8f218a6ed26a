package reconciledb

import (
	"cmp"
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/ref"
)

// addLosses fills in what accounts have borne for the payouts, and the bank has not sent back.
func (w *work) addLosses(ctx context.Context, payouts []match.Payout) error {
	type borne struct {
		At     int
		Debit  ref.ID
		Amount money.Amount
		Line   int64
		// Settled is what people have ruled on of the payout's short returns.
		Settled money.Amount
	}
	// A payout that came back is a loss to its own account, should its return be undone.
	losses, err := db.All[borne](ctx, w.tx, `
		select given.at - 1, loss.*,
			(select coalesce(-sum(amount), 0)::bigint from discrepancies where transaction_id = given.id and kind = $2 and ruled)
		from unnest($1::uuid[]) with ordinality given (id, at), lateral (
			select t.id, t.amount, (select coalesce(min(line_id), 0) from line_links where transaction_id = t.id)
			from payout_losses s join transactions t on t.id = s.transaction_id where s.payout_id = given.id
			union all
			select p.id, p.amount, 0 from transactions u join transactions p on p.id = u.original_id
			where u.original_id = given.id and u.kind in ('reversal', 'return')) loss
		order by loss.amount desc, loss.id`,
		db.IDs(db.Map(payouts, func(p match.Payout) ref.ID { return p.ID })), discrepancy.ShortReturn)
	if err != nil {
		return err
	}
	repayments, err := w.repayments(ctx, db.Map(losses, func(loss borne) ref.ID { return loss.Debit }))
	if err != nil {
		return err
	}
	reversals, err := ledgerdb.TransactionsWhere(ctx, w.tx, `t.original_id = any($2) and t.kind = 'reversal'`,
		db.IDs(db.Map(losses, func(loss borne) ref.ID { return repayments[loss.Debit].last.ID })))
	if err != nil {
		return err
	}
	// Whoever has paid for a debit's reversal bears it since.
	bearers := make(map[ref.ID]ledger.AccountID, len(reversals))
	for _, reversal := range reversals {
		bearers[reversal.Original] = reversal.From
	}
	for _, borne := range losses {
		p, repayment := &payouts[borne.At], repayments[borne.Debit]
		loss := match.Loss{Repayment: repayment.id, Account: cmp.Or(bearers[repayment.last.ID], repayment.last.From), Amount: borne.Amount, Line: borne.Line, OwnDebit: borne.Debit == p.ID}
		if repayment.undone != nil {
			loss.Amount = max(repayment.undone.Amount, loss.Amount-borne.Settled)
		}
		if debit := repayment.debit; debit.From == loss.Account && !w.tx.Settings.ReturnToPersonal {
			for _, part := range debit.Paid {
				loss.Labour += part.Labour
			}
		}
		if repayment.standing == nil {
			p.Losses = append(p.Losses, loss)
		} else if !loss.OwnDebit {
			p.Lacking += borne.Amount - repayment.standing.Amount
		}
	}
	return nil
}

// repayment is the credit that gives a debit back, or would.
type repayment struct {
	// last is the debit, or the latest undoing of such a credit.
	debit, last ledger.Transaction
	id          ref.ID
	// standing is the credit, if it is posted, and undone the first such, if that was taken back.
	standing, undone *ledger.Transaction
}

// repayments returns that of each debit. Where one was undone, the next repays its undoing.
func (w *work) repayments(ctx context.Context, debits []ref.ID) (map[ref.ID]repayment, error) {
	all := make(map[ref.ID]repayment, len(debits))
	for _, debit := range debits {
		all[debit] = repayment{id: match.RepaymentID(w.tx.DerivedID, debit)}
	}
	for len(debits) > 0 {
		var ids []ref.ID
		for _, debit := range debits {
			ids = append(ids, debit, all[debit].id, match.UndoingID(w.tx.DerivedID, all[debit].id))
		}
		found, err := ledgerdb.TransactionsWhere(ctx, w.tx, `t.id = any($2)`, db.IDs(ids))
		if err != nil {
			return nil, err
		}
		posted := make(map[ref.ID]*ledger.Transaction, len(found))
		for i := range found {
			posted[found[i].ID] = &found[i]
		}
		var again []ref.ID
		for _, debit := range debits {
			one := all[debit]
			if one.debit = *posted[debit]; one.undone == nil {
				one.last = one.debit
			}
			if undoing := posted[match.UndoingID(w.tx.DerivedID, one.id)]; undoing == nil {
				one.standing = posted[one.id]
			} else {
				one.undone, one.last = cmp.Or(one.undone, posted[one.id]), *undoing
				one.id, again = match.RepaymentID(w.tx.DerivedID, undoing.ID), append(again, debit)
			}
			all[debit] = one
		}
		debits = again
	}
	return all, nil
}
