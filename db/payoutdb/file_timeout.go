package payoutdb

import (
	"context"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/payout"
)

const escalateLimit = 200

// EscalateFileLines gives each exported payout that has timed out a discrepancy. No bank link
// will bring more news of it, so from then on two people may rule on it.
func EscalateFileLines(ctx context.Context, tx *db.Tx) error {
	late, err := Where(ctx, tx, `t.state = 'timeout' and exists (
		select from payout_file_lines l join payout_attempts a using (payout_id) where l.payout_id = t.id and a.standing = 'working'
	) order by t.id limit $2`, escalateLimit)
	if err != nil {
		return err
	}
	for _, found := range late {
		p, err := Lock(ctx, tx, found.ID)
		if err != nil {
			return err
		}
		attempt := p.Current()
		if p.State != ledger.Timeout || attempt.Standing != payout.Working {
			continue
		}
		attempt.Standing = payout.Unclear
		if err := SaveAttempt(ctx, tx, &p, attempt); err != nil {
			return err
		}
		if err := openDoubt(ctx, tx, &p, outcomeUnknown, p.Trouble); err != nil {
			return err
		}
	}
	return nil
}
