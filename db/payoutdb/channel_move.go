package payoutdb

import (
	"cmp"
	"context"
	"errors"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/payout"
)

// holdChannel returns a channel whose settings stay as they are until the transaction ends.
func holdChannel(ctx context.Context, tx *db.Tx, code string) (payout.Channel, error) {
	if _, err := tx.Exec(ctx, `select from channels where code = $1 for share`, code); err != nil {
		return payout.Channel{}, err
	}
	return Channel(ctx, tx, code)
}

// BeginMove returns what a channel's new address must know, for every institution that uses it.
// No send through the channel starts until the transaction ends.
func BeginMove(ctx context.Context, tx *db.Tx, code string) (move payout.Move, err error) {
	if _, err := tx.Exec(ctx, `select from channels where code = $1 for no key update`, code); err != nil {
		return move, err
	}
	// Books that are behind may have forgotten any send.
	move.UnderWay, err = db.All[payout.Trace](ctx, tx, `
		select t.id, coalesce(a.key, ''), coalesce(a.task_id, '')
		from transactions t join payouts p using (id) join institutions i on i.id = t.institution_id
			left join payout_attempts a on a.payout_id = p.id and a.number = p.attempts
		where `+ledgerdb.UnfinishedSQL+` and p.channel = $1 and not p.parallel
			and (a.standing <> 'void' and (a.open_sends > 0 or a.task_id <> '') or i.behind_since is not null)
		order by t.no`, code)
	if err != nil {
		return move, err
	}
	for i, trace := range move.UnderWay {
		move.UnderWay[i].Key = cmp.Or(trace.Key, payout.AttemptKey(trace.Payout.String(), 1))
	}
	type task struct {
		Order  payout.Order
		TaskID string
	}
	latest, err := db.One[task](ctx, tx, `
		select request, task_id from farm_tasks where channel = $1 and task_id <> '' and purpose <> $2 order by id desc limit 1`, code, payout.Foreign)
	if errors.Is(err, db.ErrNotFound) {
		return move, nil
	}
	if err != nil {
		return move, err
	}
	move.Latest = payout.Trace{Key: latest.Order.Key, TaskID: latest.TaskID}
	return move, nil
}
