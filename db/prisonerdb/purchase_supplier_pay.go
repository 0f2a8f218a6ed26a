package prisonerdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/settings"
)

// Takings returns what was sold and given back in the period, by category.
func Takings(ctx context.Context, tx *db.Tx, period prisoner.SupplierPeriod) ([]settings.Takings, error) {
	if err := period.Check(); err != nil {
		return nil, err
	}
	return db.All[settings.Takings](ctx, tx, `
		select category, count(*) filter (where sold > 0), sum(sold)::bigint, sum(back)::bigint from (
			select category, amount as sold, 0 as back from transactions
			where institution_id = $1 and day between $3 and $4 and to_id = $2 and kind in ('purchase', 'charge') and state in ('success', 'reversed')
			union all
			select sale.category, 0, t.amount from transactions t join transactions sale on sale.id = t.original_id
			where t.institution_id = $1 and t.day between $3 and $4 and t.from_id = $2 and sale.kind in ('purchase', 'charge')
			union all
			select refund.category, 0, -t.amount from transactions t join transactions refund on refund.id = t.original_id
			where t.institution_id = $1 and t.day between $3 and $4 and t.to_id = $2 and t.kind = 'reversal' and refund.kind = 'refund'
		) moves group by category order by sum(sold) desc, category`, tx.Institution(), period.Canteen, period.From, period.Through)
}

// PaySupplier makes an ordinary payout from an account of takings, and notes the
// period that it settles. A supervisor must accept a second one to a supplier for any day.
func PaySupplier(ctx context.Context, tx *db.Tx, key string, order prisoner.SupplierOrder) (payout.Payout, error) {
	if err := order.Check(); err != nil {
		return payout.Payout{}, err
	}
	overlaps, err := lockOverlaps(ctx, tx, tx.CallerID(key), order)
	if err != nil {
		return payout.Payout{}, err
	}
	made, _, err := payoutdb.Create(ctx, tx, payoutdb.Request{
		ID: tx.CallerID(key), Account: order.Canteen, Amount: order.Amount, Payee: order.Payee, Overlaps: overlaps,
		Details: ledger.Details{Memo: order.Memo, Reference: order.From.String() + " – " + order.Through.String()},
	})
	if err != nil {
		return made, err
	}
	_, err = tx.Exec(ctx, `insert into supplier_payments values ($1, $2, $3, $4) on conflict do nothing`, made.ID, tx.Institution(), order.From, order.Through)
	return made, err
}

// lockOverlaps holds the bank account, so that of two payments at once the second sees the first.
func lockOverlaps(ctx context.Context, tx *db.Tx, id ref.ID, order prisoner.SupplierOrder) ([]phrase.Message, error) {
	from, err := ledgerdb.Account(ctx, tx, order.Canteen)
	if err != nil {
		return nil, err
	}
	if _, err := ledgerdb.LockBankAccount(ctx, tx, from.BankAccount); err != nil {
		return nil, err
	}
	earlier, err := supplierPaymentsWhere(ctx, tx, `t.from_id = $2 and p.to_account = $3 and s.through_day >= $4 order by t.no`,
		order.Canteen, payout.PlainNumber(order.Payee.Account), order.From)
	if err != nil || slices.ContainsFunc(earlier, func(p prisoner.SupplierPayment) bool { return p.ID == id }) { // a replay
		return nil, err
	}
	return order.Overlaps(earlier)
}

// SupplierPayments returns the newest payments whose periods overlap this one.
func SupplierPayments(ctx context.Context, tx *db.Tx, period prisoner.SupplierPeriod) ([]prisoner.SupplierPayment, error) {
	return supplierPaymentsWhere(ctx, tx, `t.from_id = $2 and s.through_day >= $3 and s.from_day <= $4 order by t.no desc limit 500`,
		period.Canteen, period.From, period.Through)
}

// SupplierPaymentOf returns what a payout settles, or db.ErrNotFound if it is no supplier's.
func SupplierPaymentOf(ctx context.Context, tx *db.Tx, id ref.ID) (prisoner.SupplierPayment, error) {
	return db.Only(supplierPaymentsWhere(ctx, tx, `s.payout_id = $2`, id))
}

func supplierPaymentsWhere(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]prisoner.SupplierPayment, error) {
	return db.All[prisoner.SupplierPayment](ctx, tx, `
		select t.id, t.from_id, s.from_day, s.through_day, t.party, p.to_account, t.amount, `+ledgerdb.OutcomeSQL+`, t.day
		from supplier_payments s join transactions t on t.id = s.payout_id join payouts p on p.id = t.id
		where s.institution_id = $1 and `+condition, append([]any{tx.Institution()}, args...)...)
}
