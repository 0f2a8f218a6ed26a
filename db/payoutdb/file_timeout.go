package payoutdb

import (
	"context"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/payout"
)

// awaitsResult holds of a payout t that left in a file, of which the bank has said nothing.
const awaitsResult = `exists (
	select from payout_file_lines l join payout_attempts a using (payout_id) where l.payout_id = t.id and a.standing = 'working')`

// escalateFileLine gives an exported payout that has timed out a discrepancy. No bank link
// will bring more news of it, so from then on two people may rule on it.
func escalateFileLine(ctx context.Context, tx *db.Tx, p *payout.Payout) error {
	attempt := p.Current()
	if p.State != ledger.Timeout || attempt.Standing != payout.Working {
		return nil
	}
	exported, err := db.Value[bool](ctx, tx, `select `+awaitsResult+` from transactions t where id = $1`, p.ID)
	if err != nil || !exported {
		return err
	}
	attempt.Standing = payout.Unclear
	if err := SaveAttempt(ctx, tx, p, attempt); err != nil {
		return err
	}
	return openDoubt(ctx, tx, p, outcomeUnknown, p.Trouble)
}
