package payoutdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// The audit actions that say when a payout which failed or came back began and ceased to count as paid.
const (
	nowPaid   = "payout.paid_after_all"
	nowUnpaid = "payout.unpaid_again"
)

const (
	// saidPaid selects the payouts that were given back, while the bank says that it paid them or shows a debit that fits.
	saidPaid = `select id from (
		select institution_id, transaction_id as id from discrepancies
		where kind = '` + string(discrepancy.PaidAfterRefund) + `' and closed_at is null and transaction_id is not null
		union all
		select d.institution_id, fits.id from discrepancies d, regexp_matches(d.candidates, '[0-9a-f]{32}', 'g') found, lateral (
			select id from transactions where id = found[1]::uuid and state in ('failed', 'reversed') and uncleared = 0 limit 1) fits
		where d.closed_at is null and d.candidates <> '') said`
	// surelyUnpaid holds of a payout t of institution $1 that failed or came back, unless the bank may have paid it since.
	surelyUnpaid = `(` + ledgerdb.UnpaidSQL + ` and t.id not in (` + saidPaid + ` where institution_id = $1))`
	// ofStanding finds the audit records of whether a payout t counts as paid.
	ofStanding = `from audit_records where subject = 'transaction:' || replace(t.id::text, '-', '') and action in ('` + nowPaid + `', '` + nowUnpaid + `')`
)

// FollowBooking notes the payouts that a step shows to have been paid after all, or no longer does.
// Their states are final, so this is what keeps them from being offered for payment again.
func FollowBooking(ctx context.Context, tx *db.Tx, step match.Step) error {
	for _, undone := range step.Undone {
		err := noteStanding(ctx, tx, nowUnpaid, phrase.Say("Its debit was booked in error and has been undone, so it no longer counts as paid."),
			`update payouts set return_id = null where return_id = $1 returning id`, match.RepaymentID(tx.DerivedID, undone))
		if err != nil {
			return err
		}
		err = letStand(ctx, tx, match.UndoingID(tx.DerivedID, undone), phrase.Say("Its return was booked in error and has been undone, so it counts as paid."),
			`select id from payouts where return_id = $2 union select original_id from transactions where id = $2 and kind = 'return'`, undone)
		if err != nil {
			return err
		}
	}
	for _, borne := range step.Borne {
		err := letStand(ctx, tx, borne.Debit, phrase.Say("The bank paid it after its money had been given back, so it counts as paid."),
			`select id from transactions t where id = $2 and `+ledgerdb.UnpaidSQL, borne.Payout)
		if err != nil {
			return err
		}
	}
	var returns []ref.ID
	for _, order := range step.Orders {
		if credit, ok := order.(ledger.Credit); ok && credit.Kind == ledger.KindReturn {
			returns = append(returns, credit.ID)
		}
	}
	if len(returns) == 0 {
		return nil
	}
	return noteStanding(ctx, tx, nowUnpaid, phrase.Say("The bank sent it back."), `select id from payouts where return_id = any($1)`, db.IDs(returns))
}

// letStand has the payouts that a query picks by an id count as paid, until the bank repays the debit.
func letStand(ctx context.Context, tx *db.Tx, debit ref.ID, why phrase.Message, query string, by ref.ID) error {
	return noteStanding(ctx, tx, nowPaid, why, `update payouts set return_id = $1, notice_dismissed = false where id = any(array(`+query+`)) returning id`,
		match.RepaymentID(tx.DerivedID, debit), by)
}

func noteStanding(ctx context.Context, tx *db.Tx, action string, why phrase.Message, query string, args ...any) error {
	ids, err := db.Values[ref.ID](ctx, tx, query, args...)
	for _, id := range ids {
		tx.Audit(About(id), action, why)
	}
	return err
}

// changedStanding returns those of the payouts that count as paid after all against their audit trail, or the
// other way round. The trail stands in for a seal, since that of a payout cannot come to cover more.
func changedStanding(ctx context.Context, tx *db.Tx, ids []ref.ID) ([]ref.ID, error) {
	return db.Values[ref.ID](ctx, tx, `select t.id from transactions t where t.id = any($1) and t.state in ('failed', 'reversed')
		and `+ledgerdb.UnpaidSQL+` = coalesce((select action = $2 `+ofStanding+` order by id desc limit 1), false)`, db.IDs(ids), nowPaid)
}

// latePayments returns the accounts' payouts that failed or came back, and that the bank has paid or says it has.
func latePayments(ctx context.Context, tx *db.Tx, payers []ledger.AccountID) ([]payout.LatePayment, error) {
	found, err := db.All[struct {
		ID    ref.ID
		Known time.Time
	}](ctx, tx, `select t.id, case when bool_or(unbooked) then $3 else coalesce((select max(at) `+ofStanding+`), $3) end from (
			select id, false as unbooked from (`+ledgerdb.PaidAfterAllSQL+` and p.institution_id = $1) booked
			union all select id, true from (`+saidPaid+` where institution_id = $1) unbooked
		) late join transactions t using (id) where t.from_id = any($2) group by t.id order by min(t.no)`, tx.Institution(), payers, tx.Now)
	if err != nil {
		return nil, err
	}
	late := make([]payout.LatePayment, len(found))
	for i, one := range found {
		late[i].Known = one.Known
		if late[i].Payout, err = Get(ctx, tx, one.ID); err != nil {
			return nil, err
		}
	}
	return late, nil
}
