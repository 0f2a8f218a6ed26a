package payoutdb

import (
	"context"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// leftToOldSystem is the condition, on a transaction t, that it is an approved payout
// which the old system is to pay.
const leftToOldSystem = `exists (select from payouts p where p.id = t.id and p.parallel and p.approved)`

// Unseen returns a bank account's payouts that the bank may have paid and that no
// statement line has shown yet, oldest first. Current has what a line is matched by.
func Unseen(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID) ([]payout.Payout, error) {
	return Where(ctx, tx, `t.bank_account_id = $2 and t.uncleared <> 0 and (exists (
		select from payout_attempts a where a.payout_id = t.id and a.open_sends > 0 and (a.standing <> 'void' or t.state = 'success')
	) or `+leftToOldSystem+`) order by t.no`, bank)
}

// SettleByLine makes a payout succeed because the statement shows its debit, and
// closes what doubted that. The caller posts the ledger.Clear.
func SettleByLine(ctx context.Context, tx *db.Tx, id ref.ID, why phrase.Message) error {
	p, err := Lock(ctx, tx, id)
	if err != nil {
		return err
	}
	if err := Succeed(ctx, tx, &p, why); err != nil {
		return err
	}
	return closeDoubt(ctx, tx, &p, unverified, why)
}

// FailByLine makes a payout in transit fail because the statement shows its return.
// Call it before any ledger.Clear of the payout's debit.
func FailByLine(ctx context.Context, tx *db.Tx, id ref.ID, why phrase.Message) error {
	p, err := Lock(ctx, tx, id)
	if err != nil {
		return err
	}
	if current := p.Current(); current.Number > 0 && p.State.InTransit() {
		current.Standing = payout.Paid // and sent back, so Farm's answer that it was paid is no news
		if err := SaveAttempt(ctx, tx, &p, current); err != nil {
			return err
		}
	}
	return fail(ctx, tx, &p, why) // the proof is the bank's, so it holds even where a seal is broken
}

// Repeats returns recent payouts that p may repeat by mistake: the same amount from
// the same account to the same payee, or any to that payee whose outcome is unknown.
func Repeats(ctx context.Context, tx *db.Tx, p payout.Payout) ([]payout.Payout, error) {
	const most = 3
	return Where(ctx, tx, `t.id in (select id from payouts where institution_id = $1 and to_account = $2)
		and t.account_id = $3 and t.id is distinct from $4 and not `+surelyUnpaid+`
		and (t.state = 'timeout' or t.amount = $5 and t.created_at > $6) order by t.no desc limit $7`,
		p.Payee.Account, p.Account, p.ID, p.Amount, tx.Now.AddDate(0, 0, -payout.RepeatDays), most)
}
