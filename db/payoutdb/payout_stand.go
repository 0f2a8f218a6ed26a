package payoutdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/discrepancy"
	"bursar/domain/match"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// surelyUnpaid holds of a payout t that failed or came back, unless the bank has since said that it paid.
const surelyUnpaid = `(` + ledgerdb.UnpaidSQL + ` and not exists (
	select from discrepancies where transaction_id = t.id and kind = '` + string(discrepancy.PaidAfterRefund) + `' and closed_at is null))`

// FollowBooking notes the payouts that a step shows to have been paid after all, or no longer does.
// Their states are final, so this is what keeps them from being offered for payment again.
func FollowBooking(ctx context.Context, tx *db.Tx, step match.Step) error {
	for _, undone := range step.Undone {
		if _, err := tx.Exec(ctx, `update payouts set return_id = null where return_id = $1`, match.RepaymentID(tx.DerivedID, undone)); err != nil {
			return err
		}
		err := letStand(ctx, tx, match.UndoingID(tx.DerivedID, undone), phrase.Say("Its return was booked in error and has been undone, so it counts as paid."),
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
	return nil
}

// letStand has the payouts that a query picks by an id count as paid, until the bank repays the debit.
func letStand(ctx context.Context, tx *db.Tx, debit ref.ID, why phrase.Message, query string, by ref.ID) error {
	ids, err := db.Values[ref.ID](ctx, tx, `update payouts set return_id = $1, notice_dismissed = false where id = any(array(`+query+`)) returning id`,
		match.RepaymentID(tx.DerivedID, debit), by)
	for _, id := range ids {
		tx.Audit(About(id), "payout.paid_after_all", why)
	}
	return err
}
